"""What a notifier has yet to send. Several workers share it."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from deskhand.core.values import Json
from deskhand.runs.notifications import LINK, notifications
from deskhand.runs.state import State, metadata, timestamp

OLDEST_SECONDS = 86_400
MOST_TRIES = 10
_FIRST_DELAY_SECONDS = 60

deliveries = sa.Table(
    "deskhand_deliveries",
    metadata,
    sa.Column("notifier", sa.Text, primary_key=True),
    sa.Column("notification", sa.Text, primary_key=True),
    sa.Column("address", sa.Text, primary_key=True),
    sa.Column("message", sa.JSON, nullable=False),
    sa.Column("tries", sa.Integer, nullable=False),
    sa.Column("due_at", sa.Text),
    sa.Column("error", sa.Text),
    sa.Index("deskhand_deliveries_by_time", "notifier", "due_at"),
)


class Declined(Exception):
    """A failure whose receiver has said when to try again: after `wait` seconds, or never."""

    def __init__(self, cause: str, wait: float = math.inf) -> None:
        super().__init__(cause)
        self.wait = wait


class Outbox:
    def __init__(self, state: State, notifier: str) -> None:
        self._state, self._notifier = state, notifier
        self._own = deliveries.c.notifier == notifier

    def fill(
        self, types: Sequence[str], addresses: Callable[[Json], list[str]], seconds_back: float
    ) -> None:
        """A notification with no address gets a row too, so that it is looked at once."""
        is_seen = sa.exists().where(self._own, deliveries.c.notification == notifications.c.id)
        query = sa.select(notifications, LINK).where(
            notifications.c.made_at > timestamp(-seconds_back),
            notifications.c.type.in_(types) if types else sa.true(),
            ~is_seen,
        )
        with self._state.transaction() as connection:
            found = connection.execute(query.order_by(notifications.c.id)).all()
        for key, alike in groupby(found, lambda row: row.id):
            message = _message(list(alike))
            row = {"notifier": self._notifier, "notification": key, "message": message, "tries": 0}
            rows = [
                row | {"address": to, "due_at": message["made_at"]} for to in addresses(message)
            ]
            with self._state.transaction() as connection:
                nobody = [row | {"address": "", "due_at": None}]
                connection.execute(self._state.insert_once(deliveries), rows or nobody)

    def take(self) -> Any:
        """The next that is due, or None. Its next try is set now, in case this worker dies."""
        due = deliveries.select().where(self._own, deliveries.c.due_at <= timestamp())
        while True:
            with self._state.transaction() as connection:
                row = connection.execute(due.order_by(deliveries.c.due_at).limit(1)).first()
            if row is None:
                return None
            again = timestamp(_FIRST_DELAY_SECONDS * 2**row.tries)
            claim = {
                "tries": row.tries + 1,
                "due_at": again if row.tries + 1 < MOST_TRIES else None,
            }
            if self._change(row, claim, deliveries.c.tries == row.tries):
                return row

    def note(self, row: Any, error: str | None, wait: float = 0) -> None:
        """`wait` can put the next try off, and never brings it forward."""
        is_over = error is None or wait == math.inf
        self._change(row, {"error": error} | ({"due_at": None} if is_over else {}))
        if wait and not is_over:
            later = timestamp(min(wait, OLDEST_SECONDS))
            self._change(row, {"due_at": later}, deliveries.c.due_at < later)

    def _change(self, row: Any, values: Json, *tests: sa.ColumnElement[bool]) -> bool:
        own = deliveries.update().filter_by(notification=row.notification, address=row.address)
        with self._state.transaction() as connection:
            return bool(connection.execute(own.where(self._own, *tests), values).rowcount)


def _message(rows: list[Any]) -> Json:
    """Of the rows of one notification, one for each recipient."""
    named = [row.recipient.split(" ", 1) for row in rows]
    shown = ("id", "type", "text", "run", "link", "made_at", "not_for")
    return {name: getattr(rows[0], name) for name in shown} | {
        "users": sorted(name for sort, name in named if sort == "user"),
        "roles": sorted(name for sort, name in named if sort == "role"),
    }
