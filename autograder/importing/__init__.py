"""Adds to a course: an empty assignment, an instructor's own, or what the bundled course gained."""
