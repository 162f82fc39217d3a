"""What people read after grading: two kinds of page, a spreadsheet and the terminal."""
