"""Writes a Gradescope autograder, and is the program that runs inside it."""
