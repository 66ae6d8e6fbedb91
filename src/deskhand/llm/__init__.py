"""Language models: aliases, providers and the embedded engine."""
