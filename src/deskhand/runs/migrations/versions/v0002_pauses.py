"""Pauses, and what a run needs in order to go on after one."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("deskhand_runs", sa.Column("segment", sa.Text))
    op.add_column("deskhand_runs", sa.Column("texts", sa.JSON))
    op.create_table(
        "deskhand_pauses",
        *(sa.Column(name, sa.Text, nullable=False) for name in ("run", "path", "id", "asked_at")),
        *(
            sa.Column(name, sa.Text)
            for name in ("subject", "table_name", "answered_by", "answered_at", "segment")
        ),
        *(sa.Column(name, sa.JSON) for name in ("waiting", "answer")),
        sa.PrimaryKeyConstraint("run", "path"),
    )
