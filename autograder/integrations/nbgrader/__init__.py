"""Releases into an nbgrader course, and grades there under the stock `nbgrader autograde`."""
