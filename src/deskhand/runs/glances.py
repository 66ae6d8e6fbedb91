"""Where runs stand, for those who keep asking. One query answers all who wait at that moment."""

import asyncio
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa

from deskhand.runs.state import State
from deskhand.runs.tables import runs

# A crowd is answered less often, so that the looks take a bounded share of the processor.
_SECONDS_MORE_FOR_EACH = 0.001

_GLANCES = sa.select(runs.c.id, runs.c.status, runs.c.events, runs.c.claim).where(
    runs.c.id.in_(sa.bindparam("ids", expanding=True))
)


class Glance(NamedTuple):
    status: str | None = None
    """None for a run that has been removed."""
    events: int | None = None
    claim: str | None = None


Waiters = dict[asyncio.Future[Glance], str]


class Glances:
    """It belongs to one event loop."""

    def __init__(self, state: State, every_seconds: float) -> None:
        self._state, self._every_seconds = state, every_seconds
        self._waiters: Waiters = {}
        self._crowd = 0

    async def next(self, run: str) -> Glance:
        loop = asyncio.get_running_loop()
        if not self._waiters:
            loop.call_later(self._every_seconds + self._crowd * _SECONDS_MORE_FOR_EACH, self._look)
        glance: asyncio.Future[Glance] = loop.create_future()
        self._waiters[glance] = run
        return await glance

    def _look(self) -> None:
        waiters = {each: run for each, run in self._waiters.items() if not each.done()}
        self._waiters, self._crowd = {}, len(waiters)
        if waiters:
            reading = asyncio.get_running_loop().run_in_executor(None, self._read, waiters)
            reading.add_done_callback(partial(_hand_out, waiters))

    def _read(self, waiters: Waiters) -> dict[str, Glance]:
        with self._state.reading() as connection:
            rows = connection.execute(_GLANCES, {"ids": [*waiters.values()]})
            return {run: Glance(*rest) for run, *rest in rows}


def _hand_out(waiters: Waiters, reading: asyncio.Future[dict[str, Glance]]) -> None:
    failure = reading.exception()
    for each in (each for each in waiters if not each.done()):
        if failure:
            each.set_exception(failure)
        else:
            each.set_result(reading.result().get(waiters[each], Glance()))
