"""A workspace: the whole course in one folder, for a learner who has no instructor."""
