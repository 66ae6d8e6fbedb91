"""Looks over an installation and its workspace, and changes nothing."""
