"""Embeddings of tables, searches over them, and knowledge bases."""
