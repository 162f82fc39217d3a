"""Puts a verdict into words and pictures."""
