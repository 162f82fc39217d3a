"""The results folder: what is stored for each student, and how the policy makes it a grade."""
