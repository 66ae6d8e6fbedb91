"""The `form` kind, and any action as a form."""
