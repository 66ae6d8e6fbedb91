"""Refuses a background run where the queue would only grow."""

import time

import anyio

from deskhand.core.context import Visitor
from deskhand.core.errors import Refused
from deskhand.runs.lanes import ATTENDED
from deskhand.runs.log import RunLog
from deskhand.server.settings import Server

TAKEN_IN_AT_ONCE = 32
"""These have all counted before any has begun, so a burst can pass a limit by as many."""
_SECONDS_TAKEN_AS_FULL = 1.0


class Backlog:
    def __init__(self) -> None:
        self.intake = anyio.CapacityLimiter(TAKEN_IN_AT_ONCE)
        self._found_full: dict[str, tuple[int, float]] = {}
        """By lane: at which limit, and when."""

    def refuse_if_just_found_full(self, asker: Visitor, lane: str) -> None:
        """It does not ask the state, so a flood takes little from the runs that were let in."""
        most, found_at = self._found_full.get(lane, (None, 0.0))
        if most == _limit(asker, lane) and time.monotonic() - found_at < _SECONDS_TAKEN_AS_FULL:
            raise _full(asker, lane)

    def insist_on_room(self, asker: Visitor, lane: str) -> None:
        user, most = asker.principal.name, Server.of(asker.workspace).queued_runs
        of_the_user, in_the_lane = asker.services[RunLog].backlog(user, lane)
        if of_the_user >= most:
            cause = f"{user} has {most:,} unfinished runs already. Try again when one has ended."
            raise Refused(cause, code="too_many_runs")
        if in_the_lane >= _limit(asker, lane):
            self._found_full[lane] = _limit(asker, lane), time.monotonic()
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
