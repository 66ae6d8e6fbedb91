"""The one reader of tables in files. `reader.read_table` is its entry point."""
