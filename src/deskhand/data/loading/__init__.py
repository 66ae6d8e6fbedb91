"""Loads a table from a file into a database, for `import` and for datasets."""
