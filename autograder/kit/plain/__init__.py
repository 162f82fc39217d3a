"""Runs plain tests: ordinary pytest tests, which decide for themselves whether they pass."""
