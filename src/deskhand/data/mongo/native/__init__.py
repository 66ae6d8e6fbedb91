"""Checks and binds a pipeline that a developer wrote, and puts the rules into it."""
