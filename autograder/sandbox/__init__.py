"""Runs student code in confined processes, and brings back records."""
