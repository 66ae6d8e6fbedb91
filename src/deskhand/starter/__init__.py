"""Writes a first workspace."""
