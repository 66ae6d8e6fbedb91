"""Ranks names by meaning and spelling together."""
