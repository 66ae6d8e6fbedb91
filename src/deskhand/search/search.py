"""The `search` kind."""

from deskhand.core.definition import ActionDefinition


class Search(ActionDefinition):
    """Finds records by name."""
