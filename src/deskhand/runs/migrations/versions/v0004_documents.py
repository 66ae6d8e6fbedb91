"""Collections of documents: their files, the passages of each, and the uploads."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _text(*names: str, nullable: bool = False) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=nullable) for name in names]


def upgrade() -> None:
    op.create_table(
        "deskhand_documents",
        *_text("collection", "file", "stamp"),
        *_text("digest", "problem", "vectors", nullable=True),
        sa.Column("pages", sa.Integer),
        sa.Column("passages", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("collection", "file"),
    )
    op.create_table(
        "deskhand_passages",
        *_text("collection", "file"),
        sa.Column("position", sa.Integer, nullable=False),
        *_text("key", "terms", "text"),
        sa.Column("trail", sa.JSON, nullable=False),
        sa.Column("page", sa.Integer),
        sa.PrimaryKeyConstraint("collection", "file", "position"),
    )
    op.create_table(
        "deskhand_document_uploads",
        *_text("collection", "file", "digest"),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("collection", "file"),
    )
