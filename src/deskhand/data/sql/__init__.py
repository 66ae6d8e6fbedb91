"""Reads SQL, resolves its names and writes it again."""
