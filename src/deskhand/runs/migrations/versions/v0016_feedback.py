"""What people thought of their runs."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "deskhand_feedback",
        sa.Column("run", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("thumb", "comment", "given_at")),
        sa.Index("deskhand_feedback_by_time", "given_at"),
    )
