"""Fills in the files that Canvas and Moodle take."""
