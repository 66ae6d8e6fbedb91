"""Vectors, and the state of each embedding."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
