"""Interrupts a run that has been cancelled or taken over, by whichever process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from deskhand.runs.claim import Claim
from deskhand.runs.glances import Glances
from deskhand.runs.state import State, StateError

_LOOK_EVERY_SECONDS = 0.5


class Interrupter:
    def __init__(self, state: State) -> None:
        self._glances = Glances(state, _LOOK_EVERY_SECONDS)

    @asynccontextmanager
    async def watching(self, run: str, claim: Claim) -> AsyncIterator[None]:
        """The block then ends with a TimeoutError."""
        async with asyncio.timeout(None) as deadline:
            watch = asyncio.create_task(self._watch(run, claim, deadline))
            try:
                yield
            finally:
                watch.cancel()

    async def _watch(self, run: str, claim: Claim, deadline: asyncio.Timeout) -> None:
        while deadline.when() is None:
            with suppress(StateError):
                glance = await self._glances.next(run)
                if claim.is_void or glance.status == "cancelled" or glance.claim != claim.id:
                    deadline.reschedule(0)
