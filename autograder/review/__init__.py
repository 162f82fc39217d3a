"""`autograder review`: a page on this machine, on which people mark and decide."""
