"""The state tables of triggers."""

import uuid

import sqlalchemy as sa

from deskhand.runs.state import metadata

standings = sa.Table(
    "deskhand_triggers",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("trouble", sa.Text),
    sa.Column("stopped", sa.Text),
    sa.Column("resumed_at", sa.Text),
    sa.Column("seed", sa.Text, default=lambda: uuid.uuid4().hex),
)

watches = sa.Table(
    "deskhand_trigger_watches",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("version", sa.Text, nullable=False),
    sa.Column("cursor", sa.Text),
    sa.Column("left_at", sa.Text),
)

watched_rows = sa.Table(
    "deskhand_trigger_rows",
    metadata,
    sa.Column("watch", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("balance", sa.Integer, nullable=False),
    sa.Column("row", sa.JSON),
)

deliveries = sa.Table(
    "deskhand_trigger_files",
    metadata,
    sa.Column("watch", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("stamp", sa.Text, primary_key=True),
    sa.Column("firing", sa.Text, nullable=False),
    sa.Column("reason", sa.Text),
)

firings = sa.Table(
    "deskhand_firings",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("trigger_name", sa.Text, nullable=False),
    sa.Column("run", sa.Text, nullable=False),
    sa.Column("about", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("found_at", sa.Text, nullable=False),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("data", sa.JSON),
    sa.Column("origin", sa.JSON),
    sa.Index("deskhand_firings_by_status", "trigger_name", "status", "found_at", "position"),
    sa.Index("deskhand_firings_by_time", "trigger_name", "found_at", "position"),
)
