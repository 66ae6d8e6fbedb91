"""The `image` kind."""
