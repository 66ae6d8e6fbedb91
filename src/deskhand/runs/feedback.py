"""What people thought of their runs: a thumb up or down, and perhaps a comment."""

from typing import Any, Literal

import sqlalchemy as sa

from deskhand.core.errors import Refused
from deskhand.core.principal import Principal
from deskhand.core.values import Json
from deskhand.runs.inbox import Inbox
from deskhand.runs.paging import Page
from deskhand.runs.state import State, metadata, timestamp
from deskhand.runs.tables import runs

Thumb = Literal["up", "down"]
MAX_COMMENT = 5_000
_MESSAGE_SHOWN = 300

feedback = sa.Table(
    "deskhand_feedback",
    metadata,
    sa.Column("run", sa.Text, primary_key=True),
    sa.Column("thumb", sa.Text, nullable=False),
    sa.Column("comment", sa.Text, nullable=False),
    sa.Column("given_at", sa.Text, nullable=False),
    sa.Index("deskhand_feedback_by_time", "given_at"),
)


class Feedback:
    """A comment may quote the answer, so it is read by whoever may read the run's values."""

    def __init__(self, state: State, user: Principal) -> None:
        self._state, self._user = state, user

    def give(self, run: str, thumb: Thumb, comment: str) -> None:
        self._insist_on_own(run)
        given = {"thumb": thumb, "comment": comment, "given_at": timestamp()}
        with self._state.transaction() as connection:
            connection.execute(self._state.insert_once(feedback), given | {"run": run})
            connection.execute(feedback.update().filter_by(run=run), given)

    def withdraw(self, run: str) -> None:
        self._insist_on_own(run)
        with self._state.transaction() as connection:
            connection.execute(feedback.delete().filter_by(run=run))

    def own(self, run: str) -> Json | None:
        query = sa.select(feedback.c.thumb, feedback.c.comment).where(feedback.c.run == run)
        query = query.where(runs.c.id == feedback.c.run, runs.c.user_name == self._user.name)
        with self._state.reading() as connection:
            found = connection.execute(query).first()
        return found._asdict() if found else None

    def page(self, page: Page, run: str | None, thumb: Thumb | None) -> Json:
        query = sa.select(feedback, runs.c.user_name, runs.c.action, runs.c.input)
        query = query.join_from(feedback, runs, runs.c.id == feedback.c.run)
        if not (self._user.may("read_traces") or self._user.may("read_trace_data")):
            query = query.where(runs.c.user_name == self._user.name)
        if run is not None:
            query = query.where(feedback.c.run == run if run.isprintable() else sa.false())
        if thumb is not None:
            query = query.where(feedback.c.thumb == thumb)
        order = (feedback.c.given_at, feedback.c.run)
        return page.newest_first(self._state, query, order, self._shown)

    def _shown(self, row: Any) -> Json:
        sees_values = row.user_name == self._user.name or self._user.may("read_trace_data")
        message = row.input.get("message") if isinstance(row.input, dict) else None
        return {name: getattr(row, name) for name in ("run", "action", "thumb", "given_at")} | {
            "user": row.user_name,
            "message": str(message)[:_MESSAGE_SHOWN] if message and sees_values else None,
            "comment": row.comment if sees_values or not row.comment else None,
        }

    def _insist_on_own(self, run: str) -> None:
        user = Inbox(self._state, self._user).request(run).user_name
        if user != self._user.name:
            raise Refused(f"Only {user} may give feedback on the run {run}.")
