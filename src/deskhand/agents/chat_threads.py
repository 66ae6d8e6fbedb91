"""Remembers where a chat stands. The protocol names no conversation: it sends the history again."""

import uuid
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from deskhand.core.values import Json
from deskhand.runs.request_keys import digest
from deskhand.runs.state import State, metadata, timestamp

SECONDS_FOR_A_RETRY = 900

threads = sa.Table(
    "deskhand_chat_threads",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("user_name", sa.Text, nullable=False),
    sa.Column("made_at", sa.Text, nullable=False),
    sa.Column("place", sa.JSON),
)

Said = tuple[str, str]
"""A role, and its text."""


class Threads:
    def __init__(self, state: State, user: str, agent: str) -> None:
        self._state, self._user, self._agent = state, user, agent

    def place_after(self, history: Sequence[Said]) -> Json:
        """The `conversation`, the `run` and what was `waiting`, where this server said that."""
        return self._find(["pause", _words(history[-1:])]) or self._find(_words(history)) or {}

    def note(self, history: Sequence[Said], place: Json) -> None:
        """A pause's message names the pause, so it is known also where a client cuts the rest."""
        is_pause = place["waiting"] is not None
        self._keep(["pause", _words(history[-1:])] if is_pause else _words(history), place)

    def key_for(self, history: Sequence[Said], *, is_retry: bool) -> str:
        """An idempotency key. OpenAI's libraries send none, and repeat a request that timed out."""
        request = ["request", history]
        first = self._find(request, since=timestamp(-SECONDS_FOR_A_RETRY)) if is_retry else None
        self._keep(request, attempt := first or {"key": uuid.uuid4().hex})
        return str(attempt["key"])

    def _find(self, what: Any, since: str = "") -> Json | None:
        query = sa.select(threads.c.place).filter_by(id=self._id(what))
        with self._state.transaction() as connection:
            found: Json | None = connection.scalar(query.where(threads.c.made_at > since))
        return found

    def _keep(self, what: Any, place: Json) -> None:
        latest = {"made_at": timestamp(), "place": place}
        row = {"id": self._id(what), "user_name": self._user}
        with self._state.transaction() as connection:
            connection.execute(self._state.insert_once(threads), row | latest)
            connection.execute(threads.update().filter_by(**row).values(latest))

    def _id(self, what: Any) -> str:
        return digest([self._user, self._agent, what])


def _words(history: Sequence[Said]) -> list[Said]:
    """Clients trim messages, and change their line ends."""
    return [(role, " ".join(text.split())) for role, text in history]
