"""The kinds that read and write records."""
