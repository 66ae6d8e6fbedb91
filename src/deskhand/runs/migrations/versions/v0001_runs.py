"""Runs and their journal, conversations, and the changes that writes made."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _text(*names: str, nullable: bool = False) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=nullable) for name in names]


def _json(*names: str) -> list[sa.Column[object]]:
    return [sa.Column(name, sa.JSON) for name in names]


def upgrade() -> None:
    _create_run_tables()
    _create_conversation_tables()
    op.create_table(
        "deskhand_changes",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        *_text("run", "path"),
        sa.Column("position", sa.Integer, nullable=False),
        *_text("table_name", "operation"),
        *_json("key", "before", "after"),
        sa.UniqueConstraint("run", "path", "position"),
        sqlite_autoincrement=True,
    )


def _create_run_tables() -> None:
    op.create_table(
        "deskhand_snapshots", *_text("hash"), *_json("documents"), sa.PrimaryKeyConstraint("hash")
    )
    op.create_table("deskhand_workers", *_text("id", "seen_at"), sa.PrimaryKeyConstraint("id"))
    op.create_table(
        "deskhand_runs",
        *_text("id", "action", "user_name", "snapshot", "status", "started_at"),
        *_text("conversation", "ended_at", nullable=True),
        *_json("input", "output", "error"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("deskhand_runs_by_start", "deskhand_runs", ["started_at"])
    op.create_index("deskhand_runs_by_user", "deskhand_runs", ["user_name", "started_at"])
    op.create_table(
        "deskhand_steps",
        *_text("run", "path", "kind", "name", "status", "started_at"),
        *_json("input", "output", "error"),
        sa.Column("seconds", sa.Float),
        sa.Column("input_tokens", sa.Integer),
        sa.Column("output_tokens", sa.Integer),
        sa.PrimaryKeyConstraint("run", "path"),
    )


def _create_conversation_tables() -> None:
    op.create_table(
        "deskhand_conversations",
        *_text("id", "user_name", "agent", "name", "started_at", "used_at"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "deskhand_conversations_by_user", "deskhand_conversations", ["user_name", "used_at"]
    )
    op.create_table(
        "deskhand_exchanges",
        *_text("conversation", "run", "path", "agent", "ended_at"),
        *_json("messages"),
        sa.PrimaryKeyConstraint("conversation", "run", "path"),
    )
