"""Finds work that is alike, for a person to look at. It never changes a grade."""
