"""Runs a test on one implementation, and writes down what came out."""
