"""Writes an assignment for its students: as a folder, a notebook, for nbgrader or Gradescope."""
