"""The state tables of documents."""

import sqlalchemy as sa

from deskhand.runs.state import metadata

documents = sa.Table(
    "deskhand_documents",
    metadata,
    sa.Column("collection", sa.Text, primary_key=True),
    sa.Column("file", sa.Text, primary_key=True),
    # While the stamp is the same, the file is not opened. While the digest is, it is not read.
    sa.Column("stamp", sa.Text, nullable=False),
    sa.Column("digest", sa.Text),
    sa.Column("problem", sa.Text),
    # The collection of vectors that holds all of its passages, once one does.
    sa.Column("vectors", sa.Text),
    sa.Column("pages", sa.Integer),
    sa.Column("passages", sa.Integer, nullable=False),
)

passages = sa.Table(
    "deskhand_passages",
    metadata,
    sa.Column("collection", sa.Text, primary_key=True),
    sa.Column("file", sa.Text, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    # A digest of what is embedded, so a vector can never stand for a text that has changed.
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("terms", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("trail", sa.JSON, nullable=False),
    sa.Column("page", sa.Integer),
)

uploads = sa.Table(
    "deskhand_document_uploads",
    metadata,
    sa.Column("collection", sa.Text, primary_key=True),
    sa.Column("file", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
