"""`autograder term`: one total for each student over all assignments."""
