"""Readers of files: tables and documents. They know nothing of runs or rights."""
