"""Turns a submission into scores and messages, outside the process that runs it."""
