"""The `dataset` kind."""

from deskhand.core.definition import Definition


class Dataset(Definition):
    """A file that is queried as a table."""

    namespace = "table"
