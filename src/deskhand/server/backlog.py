"""Refuses a background run where the queue would only grow."""

import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio

from deskhand.core.context import Visitor
from deskhand.core.errors import Refused
from deskhand.runs.lanes import ATTENDED
from deskhand.runs.log import RunLog
from deskhand.server.settings import Server

_TAKEN_IN_AT_ONCE = 8
_SECONDS_A_COUNT_HOLDS = 1.0


class Backlog:
    def __init__(self) -> None:
        self._intake = anyio.CapacityLimiter(_TAKEN_IN_AT_ONCE)
        self._in_line: Counter[str] = Counter()
        self._counted: dict[str, tuple[int, float]] = {}
        """By lane: how many runs were unfinished, and when."""

    @asynccontextmanager
    async def turn_of(self, asker: Visitor, lane: str) -> AsyncIterator[None]:
        """Whoever would find the queue full at the end of the line is refused at its start."""
        unfinished, counted_at = self._counted.get(lane, (0, 0.0))
        is_recent = time.monotonic() - counted_at < _SECONDS_A_COUNT_HOLDS
        if self._in_line[lane] + unfinished * is_recent >= _limit(asker, lane):
            raise _full(asker, lane)
        self._in_line[lane] += 1
        try:
            async with self._intake:
                yield
        finally:
            self._in_line[lane] -= 1

    def insist_on_room(self, asker: Visitor, lane: str) -> None:
        user, most = asker.principal.name, Server.of(asker.workspace).queued_runs
        of_the_user, in_the_lane = asker.services[RunLog].backlog(user, lane)
        self._counted[lane] = in_the_lane, time.monotonic()
        if of_the_user >= most:
            cause = f"{user} has {most:,} unfinished runs already. Try again when one has ended."
            raise Refused(cause, code="too_many_runs")
        if in_the_lane >= _limit(asker, lane):
            raise _full(asker, lane)


def _limit(asker: Visitor, lane: str) -> int:
    server = Server.of(asker.workspace)
    return server.queued_chats if lane == ATTENDED else server.queued_jobs


def _full(asker: Visitor, lane: str) -> Refused:
    what, key = ("messages", "queued_chats") if lane == ATTENDED else ("jobs", "queued_jobs")
    return Refused(
        f"Deskhand is busy with {_limit(asker, lane):,} {what}, the most that `{key}` allows. "
        "Try again in a moment.",
        code="too_many_runs",
    )
