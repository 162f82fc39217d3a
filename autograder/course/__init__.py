"""What an instructor writes: course.yaml, solutions, known mistakes and translations."""
