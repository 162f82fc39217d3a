"""Finds the faulty line of an exercise, by tracing its values and by trying small changes."""
