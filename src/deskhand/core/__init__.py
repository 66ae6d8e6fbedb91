"""What every other package shares: actions, types, templates, errors and the workspace."""
