"""Uploaded files."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    texts = ("id", "user_name", "name", "uploaded_at")
    op.create_table(
        "deskhand_uploads",
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
