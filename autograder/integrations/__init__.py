"""What talks to an outside system after the release: an LMS, nbgrader and Gradescope."""
