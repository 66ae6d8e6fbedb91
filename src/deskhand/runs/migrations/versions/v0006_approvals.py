"""Who may approve, when a wait expires, and shared values."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("deskhand_runs", sa.Column("expires", sa.Float))
    op.add_column("deskhand_runs", sa.Column("expires_at", sa.Text))
    op.create_index("deskhand_runs_by_status", "deskhand_runs", ["status", "expires_at"])
    op.add_column("deskhand_pauses", sa.Column("approvers", sa.JSON))
    op.add_column("deskhand_pauses", sa.Column("expires_at", sa.Text))
    op.add_column("deskhand_pauses", sa.Column("asked_in", sa.Text))
    op.execute(
        "UPDATE deskhand_pauses SET asked_in = "
        "(SELECT segment FROM deskhand_runs WHERE deskhand_runs.id = deskhand_pauses.run)"
    )
    op.create_table(
        "deskhand_shared",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("run", "path", "name")),
        *(sa.Column(name, sa.Text) for name in ("conversation", "trouble")),
        sa.Column("shared", sa.JSON),
        sa.UniqueConstraint("run", "name", "path"),
        sqlite_autoincrement=True,
    )
    op.create_index("deskhand_shared_by_conversation", "deskhand_shared", ["conversation", "name"])
