"""Agents' artifacts."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    texts = ("id", "run", "user_name", "name", "made_at")
    op.create_table(
        "deskhand_artifacts",
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        sa.Column("content", sa.JSON),
        sa.PrimaryKeyConstraint("id"),
    )
