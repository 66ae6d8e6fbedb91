"""The state tables of vectors."""

import sqlalchemy as sa

from deskhand.runs.state import metadata

collections = sa.Table(
    "deskhand_collections",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, unique=True),
    sa.Column("store", sa.Text, nullable=False),
    # Each change raises this, and holds the row until it commits. So versions commit in order.
    sa.Column("version", sa.BigInteger, nullable=False),
    # The version at which removed entries were last swept away, and their number since.
    sa.Column("swept", sa.BigInteger, nullable=False),
    sa.Column("removed", sa.BigInteger, nullable=False),
    sqlite_autoincrement=True,
)

# A removed entry keeps its row for a while, with no digest or vector, for other processes to see.
vectors = sa.Table(
    "deskhand_vectors",
    metadata,
    sa.Column("collection", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("version", sa.BigInteger, nullable=False),
    sa.Column("digest", sa.Text),
    sa.Column("vector", sa.LargeBinary),
    sa.Index("deskhand_vectors_by_version", "collection", "version"),
    sa.Index("deskhand_vectors_by_digest", "collection", "digest", "key"),
)
