"""The `openapi` kind."""
