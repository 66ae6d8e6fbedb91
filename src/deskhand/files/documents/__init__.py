"""Reads PDF, Word, Markdown, HTML and text into passages. `reader` is the way in."""
