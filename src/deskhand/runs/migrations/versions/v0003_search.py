"""Vectors, and the state of each embedding."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _create_vector_tables()
    op.create_table(
        "deskhand_indexes",
        sa.Column("embedding", sa.Text, primary_key=True),
        sa.Column("identity", sa.Text, primary_key=True),
        sa.Column("collection", sa.Text, nullable=False),
        sa.Column("recipe", sa.JSON, nullable=False),
        sa.Column("begun_at", sa.Text, nullable=False),
        sa.Column("compared_at", sa.Text),
        sa.Column("compared_with", sa.Text),
        sa.Column("records", sa.BigInteger),
        sa.Column("feed_cursor", sa.BigInteger),
        sa.Column("changed_since", sa.JSON),
    )


def _create_vector_tables() -> None:
    op.create_table(
        "deskhand_collections",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("store", sa.Text, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("swept", sa.BigInteger, nullable=False),
        sa.Column("removed", sa.BigInteger, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "deskhand_vectors",
        sa.Column("collection", sa.Integer, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("digest", sa.Text),
        sa.Column("vector", sa.LargeBinary),
    )
    op.create_index("deskhand_vectors_by_version", "deskhand_vectors", ["collection", "version"])
    op.create_index(
        "deskhand_vectors_by_digest", "deskhand_vectors", ["collection", "digest", "key"]
    )
