"""The `rest` kind."""
