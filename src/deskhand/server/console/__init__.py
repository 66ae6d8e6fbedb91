"""Serves the web console, which is built from `console/`."""
