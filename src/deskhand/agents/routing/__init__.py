"""Picks the scenario that a message belongs to."""
