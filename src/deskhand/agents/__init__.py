"""The agent kind and its loop."""
