"""Interrupts a run that has been cancelled or taken over, by whichever process."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from deskhand.runs.state import StateError

_LOOK_EVERY_SECONDS = 0.5


@asynccontextmanager
async def interrupted_when(is_to_stop: Callable[[], bool]) -> AsyncIterator[None]:
    """The block then ends with a TimeoutError."""
    async with asyncio.timeout(None) as deadline:
        watch = asyncio.create_task(_watch(is_to_stop, deadline))
        try:
            yield
        finally:
            watch.cancel()


async def _watch(is_to_stop: Callable[[], bool], deadline: asyncio.Timeout) -> None:
    while deadline.when() is None:
        await asyncio.sleep(_LOOK_EVERY_SECONDS)
        with suppress(StateError):
            if await asyncio.to_thread(is_to_stop):
                deadline.reschedule(0)
