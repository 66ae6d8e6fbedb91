"""Vectors in the state database, and the search for the nearest."""
