"""The state tables of cases."""

import sqlalchemy as sa

from deskhand.runs.state import metadata

cases = sa.Table(
    "deskhand_cases",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("definition", sa.Text, nullable=False),
    sa.Column("snapshot", sa.Text, nullable=False),
    sa.Column("user_name", sa.Text, nullable=False),
    sa.Column("opened_at", sa.Text, nullable=False),
    sa.Column("closed_at", sa.Text),
    sa.Column("last_place", sa.Integer, nullable=False),
    sa.Column("variables", sa.JSON),
    sa.Column("progress", sa.JSON),
    sa.Index("deskhand_cases_by_definition", "definition", "opened_at"),
)

case_events = sa.Table(
    "deskhand_case_events",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("case_id", sa.Text, nullable=False),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("user_name", sa.Text, nullable=False),
    sa.Column("run", sa.Text, nullable=False),
    sa.Column("path", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("sent_at", sa.Text, nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("place", sa.Integer, nullable=False),
    sa.Column("data", sa.JSON),
    sa.Column("outcome", sa.JSON),
    sa.Index("deskhand_case_events_by_case", "case_id", "place"),
    sa.Index("deskhand_case_events_by_run", "run"),
    sa.Index("deskhand_case_events_by_status", "status", "case_id"),
)

case_work = sa.Table(
    "deskhand_case_work",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("case_id", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("user_name", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("made_at", sa.Text, nullable=False),
    sa.Column("due", sa.Text),
    sa.Column("given", sa.JSON),
    sa.Column("origin", sa.JSON),
    sa.Index("deskhand_case_work_by_case", "case_id"),
    sa.Index("deskhand_case_work_by_due", "due"),
)
