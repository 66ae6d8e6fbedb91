"""Says that this process is alive, since DBOS cannot tell a dead one."""

import math
import threading
import time
import uuid
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from deskhand.runs.state import State, StateError, timestamp
from deskhand.runs.tables import workers

BEAT_SECONDS = 5.0
DEAD_AFTER_SECONDS = 20.0
_SECONDS_BETWEEN_TRIES = 0.5


class Heartbeat:
    def __init__(self, state: State) -> None:
        self.worker_id = uuid.uuid4().hex
        self._state = state
        self._own = workers.c.id == self.worker_id
        self._stopped = threading.Event()
        self._cut_off_at = -math.inf
        self._beat(state.engine)
        # Behind a crowd of runs that wait for a connection, a live process would pass for dead.
        self._own_engine = state.unmigrated_engine()
        self._thread = threading.Thread(target=self._keep_beating, daemon=True)
        self._thread.start()

    @property
    def has_just_been_cut_off(self) -> bool:
        """While the state was away nobody could beat, so the others get time to."""
        return time.monotonic() - self._cut_off_at < 3 * BEAT_SECONDS

    def alive(self, silent_for: float) -> set[str]:
        """The workers heard from in the last `silent_for` seconds, and this one."""
        since = (datetime.now(UTC) - timedelta(seconds=silent_for)).isoformat("T", "microseconds")
        with self._state.transaction() as connection:
            heard = connection.scalars(sa.select(workers.c.id).where(workers.c.seen_at > since))
            return {self.worker_id, *heard}

    def wait_for_the_state(self) -> None:
        """Until it takes a write again."""
        while not self._stopped.wait(_SECONDS_BETWEEN_TRIES):
            with suppress(StateError):
                self._beat(self._state.engine)
                return

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()
        self._own_engine.dispose()
        with suppress(StateError), self._state.transaction() as connection:
            connection.execute(workers.delete().where(self._own))

    def _keep_beating(self) -> None:
        while not self._stopped.wait(BEAT_SECONDS):
            try:
                self._beat(self._own_engine)
            except StateError:
                self._cut_off_at = time.monotonic()

    def _beat(self, engine: sa.Engine) -> None:
        seen = {"seen_at": timestamp()}
        with self._state.explaining(), engine.begin() as connection:
            if not connection.execute(workers.update().where(self._own), seen).rowcount:
                connection.execute(self._state.insert_once(workers), {"id": self.worker_id} | seen)
