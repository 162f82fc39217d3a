"""An assignment as one notebook, and the parts that every notebook of ours shares."""
