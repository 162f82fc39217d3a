"""Grades our assignments under the stock `nbgrader autograde`."""
