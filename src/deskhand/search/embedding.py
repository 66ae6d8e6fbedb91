"""The `embedding` kind."""

from deskhand.core.definition import Definition


class Embedding(Definition):
    """Vectors of a table's records."""

    namespace = "embedding"
