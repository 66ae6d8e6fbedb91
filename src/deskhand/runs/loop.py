"""The event loop that runs share, on a thread of its own."""

import asyncio
import concurrent.futures
import contextvars
import sys
import threading
from collections.abc import Coroutine
from typing import Any

# A Python action holds a thread while its calls take others, so any cap could be a deadlock.
_MOST_THREADS = sys.maxsize
_STEP_THREADS = "deskhand-step"
_GRACE_SECONDS = 1.0
WAKE_SECONDS = 1.0
"""Once Polars has been imported, Ctrl-C does not end a wait that has no time limit."""


class BackgroundLoop:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(
            concurrent.futures.ThreadPoolExecutor(_MOST_THREADS, _STEP_THREADS)
        )
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, None]) -> None:
        """Wait for `work`. Ctrl-C cancels it, and is raised once it has tidied up."""
        # A fresh context keeps DBOS's record of the current workflow out of users' functions.
        start = contextvars.Context().run
        task = start(asyncio.run_coroutine_threadsafe, _spawn(work), self._loop).result()
        ended = asyncio.run_coroutine_threadsafe(asyncio.wait([task]), self._loop)
        try:
            while not ended.done():
                concurrent.futures.wait([ended], WAKE_SECONDS)
        except KeyboardInterrupt:
            self._loop.call_soon_threadsafe(task.cancel)
            ended.result()
            raise
        task.result()

    def close(self) -> None:
        if self._loop.is_closed():
            return
        asyncio.run_coroutine_threadsafe(self._loop.shutdown_asyncgens(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


def steps_are_stuck() -> bool:
    """Whether a step's thread goes on although every desk has been closed."""
    for thread in threading.enumerate():
        if thread.name.startswith(_STEP_THREADS):
            thread.join(_GRACE_SECONDS)
            if thread.is_alive():
                return True
    return False


async def _spawn(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    return asyncio.create_task(work)
