"""The `documents` kind."""

from deskhand.core.definition import ActionDefinition


class Documents(ActionDefinition):
    """A collection of documents."""
