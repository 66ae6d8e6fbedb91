"""The state tables of runs."""

import sqlalchemy as sa

from deskhand.runs.state import metadata

snapshots = sa.Table(
    "deskhand_snapshots",
    metadata,
    sa.Column("hash", sa.Text, primary_key=True),
    sa.Column("documents", sa.JSON),
)

workers = sa.Table(
    "deskhand_workers",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("seen_at", sa.Text, nullable=False),
)

runs = sa.Table(
    "deskhand_runs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("user_name", sa.Text, nullable=False),
    sa.Column("snapshot", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("started_at", sa.Text, nullable=False),
    sa.Column("conversation", sa.Text),
    sa.Column("ended_at", sa.Text),
    sa.Column("input", sa.JSON),
    sa.Column("output", sa.JSON),
    sa.Column("error", sa.JSON),
    sa.Column("segment", sa.Text),
    sa.Column("texts", sa.JSON),
    sa.Column("expires", sa.Float),
    sa.Column("expires_at", sa.Text),
    sa.Column("events", sa.Integer),
    sa.Column("origin", sa.JSON),
    sa.Column("claim", sa.Text),
    sa.Index("deskhand_runs_by_action", "action", "started_at"),
    sa.Index("deskhand_runs_by_conversation", "conversation", "started_at"),
    sa.Index("deskhand_runs_by_status", "status", "expires_at"),
    sa.Index("deskhand_runs_by_start", "started_at"),
    sa.Index("deskhand_runs_by_user", "user_name", "started_at"),
)

steps = sa.Table(
    "deskhand_steps",
    metadata,
    sa.Column("run", sa.Text, primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("started_at", sa.Text, nullable=False),
    sa.Column("input", sa.JSON),
    sa.Column("output", sa.JSON),
    sa.Column("error", sa.JSON),
    sa.Column("seconds", sa.Float),
    sa.Column("input_tokens", sa.Integer),
    sa.Column("output_tokens", sa.Integer),
    sa.Column("begun", sa.Integer),
    sa.Column("ended", sa.Integer),
    sa.Column("acts", sa.Boolean),
    sa.Column("tries", sa.Integer),
    sa.Column("tried_at", sa.Text),
)

pauses = sa.Table(
    "deskhand_pauses",
    metadata,
    sa.Column("run", sa.Text, primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("asked_at", sa.Text, nullable=False),
    sa.Column("subject", sa.Text),
    sa.Column("table_name", sa.Text),
    sa.Column("waiting", sa.JSON),
    sa.Column("answer", sa.JSON),
    sa.Column("answered_by", sa.Text),
    sa.Column("answered_at", sa.Text),
    sa.Column("segment", sa.Text),
    sa.Column("approvers", sa.JSON),
    sa.Column("expires_at", sa.Text),
    sa.Column("asked_in", sa.Text),
    sa.Column("wake_at", sa.Text),
    sa.Column("topic", sa.Text),
    sa.Column("event", sa.Text),
    # When a worker is to wake the run: at `wake_at`, or now that its event has come.
    sa.Column("due_at", sa.Text),
    sa.Index("deskhand_pauses_by_time", "due_at"),
    sa.Index("deskhand_pauses_by_topic", "topic", "answered_at"),
)

# A replay may pass a pause by: another's answer settles it, or its branch now fails earlier.
IS_OPEN = sa.and_(
    pauses.c.run == runs.c.id, pauses.c.asked_in == runs.c.segment, pauses.c.answered_at.is_(None)
)

waiting_list = sa.Table(
    "deskhand_waiting_list",
    metadata,
    sa.Column("run", sa.Text, primary_key=True),
    sa.Column("pause", sa.Text, primary_key=True),
    sa.Column("recipient", sa.Text, primary_key=True),
    sa.Column("since", sa.Text, nullable=False),
    # Empty for one who only sees the pause.
    sa.Column("asked_until", sa.Text),
    sa.Column("not_for", sa.Text),
    sa.Index(
        "deskhand_waiting_list_by_recipient", "recipient", "since", "run", "asked_until", "not_for"
    ),
)

events = sa.Table(
    "deskhand_events",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("topic", sa.Text, nullable=False),
    sa.Column("sent_by", sa.Text, nullable=False),
    sa.Column("sent_at", sa.Text, nullable=False),
    sa.Column("data", sa.JSON),
    sa.Index("deskhand_events_by_topic", "topic", "sent_at"),
)

shared = sa.Table(
    "deskhand_shared",
    metadata,
    sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("run", sa.Text, nullable=False),
    sa.Column("path", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("conversation", sa.Text),
    sa.Column("trouble", sa.Text),
    sa.Column("shared", sa.JSON),
    sa.UniqueConstraint("run", "name", "path"),
    sa.Index("deskhand_shared_by_conversation", "conversation", "name"),
    sqlite_autoincrement=True,
)
