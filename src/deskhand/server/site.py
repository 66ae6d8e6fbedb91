"""What all requests to one server share, and how a route gets it."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, TypeVar

import anyio.to_thread
from fastapi import Depends, Request

from deskhand.app import Deskhand, visitor_of
from deskhand.core.context import Visitor
from deskhand.core.errors import Refused
from deskhand.core.principal import ADMIN
from deskhand.runs.glances import Glances
from deskhand.runs.state import State
from deskhand.server.backlog import Backlog
from deskhand.server.settings import Server

T = TypeVar("T")

MOST_AT_ONCE = 256
"""Of runs that are waited for, and of streams, for all users together."""
_SECONDS_BETWEEN_GLANCES = 0.05


class Seats:
    """Counts what is under way. It refuses where a queue would only grow."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._taken: Counter[str] = Counter()

    @contextmanager
    def taken_by(self, asker: Visitor) -> Iterator[None]:
        user, most = asker.principal.name, Server.of(asker.workspace).runs_at_once
        if self._taken[user] >= most:
            raise self._full(f"{user} has {most:,}")
        if self._taken.total() >= MOST_AT_ONCE:
            raise self._full(f"The server has {MOST_AT_ONCE:,}")
        self._taken += {user: 1}
        try:
            yield
        finally:
            self._taken -= {user: 1}

    def _full(self, who: str) -> Refused:
        cause = f"{who} {self._what} already. Try again when one has ended."
        return Refused(cause, code="too_many_runs")


class Site:
    def __init__(
        self, desk: Deskhand, address: str, stopping: threading.Event | None = None
    ) -> None:
        self.desk, self._address = desk, address
        self.services = visitor_of(desk, ADMIN).services
        self.stopping = stopping or threading.Event()
        self.runs, self.streams = Seats("runs under way"), Seats("streams open")
        self.backlog = Backlog()
        self.glances = Glances(self.services[State], _SECONDS_BETWEEN_GLANCES)
        # Apart from the threads of other requests, which long runs would otherwise use up. There
        # is one for each seat, of a run or of a stream.
        self._threads = anyio.CapacityLimiter(2 * MOST_AT_ONCE)

    def visitor(self, user: str = ADMIN) -> Visitor:
        """With today's definitions and rights. It blocks."""
        return visitor_of(self.desk, user)

    def url(self) -> str:
        """Where people reach the server. It never comes from a request's Host header."""
        return Server.of(self.visitor().workspace).address() or self._address

    async def running(self, asker: Visitor, work: Callable[[], T]) -> T:
        """Wait for a run, within the limit on runs in flight."""
        with self.runs.taken_by(asker):
            return await self.in_a_thread(work)

    async def in_a_thread(self, work: Callable[[], T]) -> T:
        return await anyio.to_thread.run_sync(work, limiter=self._threads)


async def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def asker_of(request: Request) -> Visitor:
    visitor: Visitor = request.state.asker
    return visitor


TheSite = Annotated[Site, Depends(site_of)]
Asker = Annotated[Visitor, Depends(asker_of)]
"""Whoever has signed in. The guard lets nobody else reach a route, but for its open ones."""
