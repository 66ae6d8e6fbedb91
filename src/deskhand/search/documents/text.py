"""The `text` kind."""

from deskhand.core.definition import ActionDefinition


class Text(ActionDefinition):
    """A fixed text."""
