"""Adds an assignment to a course: an empty one, or one made from an instructor's own tests."""
