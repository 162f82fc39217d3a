"""An automatically graded course: the grader. It knows nothing about what is taught."""
