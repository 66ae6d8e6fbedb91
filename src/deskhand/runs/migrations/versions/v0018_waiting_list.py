"""What keeps a worker's round and a user's inbox from reading every waiting run."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

_OPEN_PAUSES = sa.text(
    """
    SELECT p.run, p.id, p.waiting, p.approvers, p.wake_at, r.user_name, r.expires_at,
        min(p.asked_at) OVER (PARTITION BY p.run) AS since
    FROM deskhand_pauses p JOIN deskhand_runs r ON r.id = p.run AND r.segment = p.asked_in
    WHERE r.status = 'waiting' AND p.answered_at IS NULL
    """
).columns(waiting=sa.JSON, approvers=sa.JSON)


def upgrade() -> None:
    _mark_what_is_due()
    _create_the_waiting_list()
    op.create_index("deskhand_runs_by_action", "deskhand_runs", ["action", "started_at"])
    op.create_index("deskhand_case_events_by_run", "deskhand_case_events", ["run"])
    op.create_index("deskhand_notifications_by_run", "deskhand_notifications", ["run"])
    op.create_index(
        "deskhand_notifications_by_type", "deskhand_notifications", ["recipient", "type"]
    )


def _mark_what_is_due() -> None:
    """A run that is woken for an event which is not its own goes back to waiting."""
    op.drop_index("deskhand_pauses_by_time", "deskhand_pauses")
    op.drop_index("deskhand_pauses_by_topic", "deskhand_pauses")
    op.add_column("deskhand_pauses", sa.Column("due_at", sa.Text))
    op.execute(
        """
        UPDATE deskhand_pauses SET due_at = CASE
            WHEN topic IN (SELECT topic FROM deskhand_events) THEN asked_at ELSE wake_at END
        WHERE answered_at IS NULL
            AND run IN (SELECT id FROM deskhand_runs WHERE status IN ('waiting', 'running'))
        """
    )
    op.create_index("deskhand_pauses_by_time", "deskhand_pauses", ["due_at"])
    op.create_index("deskhand_pauses_by_topic", "deskhand_pauses", ["topic", "answered_at"])


def _create_the_waiting_list() -> None:
    table = op.create_table(
        "deskhand_waiting_list",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("run", "pause", "recipient")),
        sa.Column("since", sa.Text, nullable=False),
        *(sa.Column(name, sa.Text) for name in ("asked_until", "not_for")),
        sa.Index(
            "deskhand_waiting_list_by_recipient",
            *("recipient", "since", "run", "asked_until", "not_for"),
        ),
    )
    for pauses in op.get_bind().execute(_OPEN_PAUSES).partitions(1_000):
        op.get_bind().execute(table.insert(), [row for each in pauses for row in _rows_for(each)])


def _rows_for(pause: Any) -> Iterator[dict[str, Any]]:
    owner, approvers = pause.user_name, pause.approvers or {}
    users, roles = approvers.get("users", []), approvers.get("roles", [])
    barred = None if approvers.get("requester_may", True) else owner
    asked = {owner} if pause.waiting["type"] not in ("time", "event") else set()
    if approvers:
        asked = {"admin", *(users if users or roles else [owner])} - {barred}
    until = min(filter(None, [pause.wake_at, pause.expires_at, "9999"]))
    row = {"run": pause.run, "pause": pause.id, "since": pause.since, "not_for": None}
    for user in {owner, "admin", *users}:
        yield row | {"recipient": f"user {user}", "asked_until": until if user in asked else None}
    for role in set(roles):
        yield row | {"recipient": f"role {role}", "asked_until": until, "not_for": barred}
