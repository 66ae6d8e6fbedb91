"""Copies of business databases, for evals to write to."""
