"""Compares records and gives a verdict. It runs no code under test."""
