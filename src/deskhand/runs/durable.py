"""DBOS, which remembers that a run is in flight so that another process can finish it.

DBOS is one per process and tied to one database. It is launched for the workspace that needs
it, and moves to another's state once no run is using it.
"""

import atexit
import contextvars
import json
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from dbos import DBOS, Serializer, SetWorkflowID

from deskhand.core.values import Json
from deskhand.runs import orphans
from deskhand.runs.heartbeat import DEAD_AFTER_SECONDS, Heartbeat
from deskhand.runs.lanes import LANES
from deskhand.runs.segments import WORKFLOW
from deskhand.runs.state import IDLE_SECONDS, State, StateAway, StateError

# Fixed, because DBOS recovers a run only under the version that began it.
_APPLICATION_VERSION = "1"
_WAIT_FOR_OTHER_STATE_SECONDS = 600
_POLL_SECONDS = 0.1
MOST_INTERRUPTIONS = 20

# Without a handler DBOS adds one that holds on to today's sys.stderr, and fails once that closes.
logging.getLogger("dbos").addHandler(logging.NullHandler())

logger = logging.getLogger("deskhand")

Execute = Callable[[Json], None]


class JsonSerializer(Serializer):
    def serialize(self, data: Any) -> str:
        return json.dumps(data, default=repr)

    def deserialize(self, serialized_data: str) -> Any:
        return json.loads(serialized_data)

    def name(self) -> str:
        return "deskhand_json"


class Host:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._state: State | None = None
        self._heartbeat: Heartbeat | None = None
        self._is_serving = False
        self._desks: dict[State, Execute] = {}
        self._in_flight: list[State] = []
        self._started_here: dict[str, Execute] = {}
        self._executing: set[str] = set()

    def run(self, state: State, segment: Json, execute: Execute) -> None:
        """Execute a segment of a run in this thread, under DBOS's record."""
        with self._launched_for(state, execute), SetWorkflowID(segment["id"]), state.explaining():
            self._started_here[segment["id"]] = execute
            try:
                _run_workflow(segment)
            finally:
                del self._started_here[segment["id"]]

    def enqueue(self, state: State, lane: str, segment: Json, execute: Execute) -> None:
        """Leave a segment for a worker. A second one with the same id is the first."""
        # A desk that closes waits for its runs, and one of those may still queue another.
        launched = self._launched_for(state, execute, may_be_closing=True)
        with launched, SetWorkflowID(segment["id"]), state.explaining():
            DBOS.enqueue_workflow(lane, _run_workflow, segment)

    @contextmanager
    def serving(
        self, state: State, execute: Execute, give_up: Execute, poll_seconds: float
    ) -> Iterator[Callable[[], object]]:
        """Take runs from the queue. It gives what takes over the runs of dead workers."""
        with self._changed:
            # DBOS is told which queues to follow before it starts, and cannot be told again.
            self._changed.wait_for(lambda: self._is_serving or not self._in_flight)
            self.stop_if_idle()
            self._is_serving = True
        try:
            with self._launched_for(state, execute) as heartbeat:
                with state.explaining():
                    for lane, most in LANES.items():
                        DBOS.register_queue(
                            lane, worker_concurrency=most, polling_interval_sec=poll_seconds
                        )
                yield lambda: _take_over(state, heartbeat, DEAD_AFTER_SECONDS, give_up)
        finally:
            self._is_serving = False

    def recover(
        self, state: State, execute: Execute, give_up: Execute, silent_for: float
    ) -> list[str]:
        """Finish the segments of workers that have gone silent, and return their ids."""
        with self._launched_for(state, execute) as heartbeat, state.explaining():
            taken = orphans.needing_no_worker("ENQUEUED")
            taken += _take_over(state, heartbeat, silent_for, give_up)
            # Any live process may take one from the queue, and may die with it too.
            while taken and orphans.needing_no_worker("PENDING", "ENQUEUED", ids=taken):
                time.sleep(_POLL_SECONDS)
                taken += _take_over(state, heartbeat, max(silent_for, DEAD_AFTER_SECONDS), give_up)
            orphans.end_the_hopeless(state, give_up)
            return list(dict.fromkeys(taken))

    def execute(self, segment: Json) -> None:
        """DBOS may hand out a segment twice. The second waits, and then finds that it has ended."""
        with self._changed:
            self._changed.wait_for(lambda: segment["id"] not in self._executing)
            self._executing.add(segment["id"])
        try:
            self._execute_through_trouble(segment)
        finally:
            with self._changed:
                self._executing.remove(segment["id"])
                self._changed.notify_all()

    def _execute_through_trouble(self, segment: Json) -> None:
        for _ in range(MOST_INTERRUPTIONS):
            try:
                return self._execute(segment)
            except StateAway as trouble:
                logger.warning("The run %s was interrupted: %s", segment["request"]["id"], trouble)
            if (heartbeat := self._heartbeat) is None:
                raise SystemExit
            heartbeat.wait_for_the_state()
            # Within a workflow, DBOS would record this question as a step.
            owner = contextvars.Context().run(orphans.owner_of, segment["id"])
            if owner != heartbeat.worker_id:
                return None
        return self._execute(segment)

    def _execute(self, segment: Json) -> None:
        if execute := self._started_here.get(segment["id"]):
            execute(segment)
            return
        with self._changed:
            if not self._desks:
                # DBOS is stopping. It records no outcome for this, so the run can be recovered.
                raise SystemExit
            state, execute = next(iter(self._desks.items()))
            self._in_flight.append(state)
        try:
            execute(segment)
        finally:
            self._landed(state)

    def release(self, state: State) -> None:
        """Wait for a desk's runs, and stop DBOS if no other desk uses it."""
        with self._changed:
            self._desks.pop(state, None)
            self._changed.wait_for(lambda: state not in self._in_flight)
            if not self._desks:
                self.stop_if_idle()

    def stop_if_idle(self) -> None:
        with self._changed:
            if self._heartbeat and not self._in_flight:
                DBOS.destroy()
                self._heartbeat.stop()
                self._state = self._heartbeat = None
                self._desks.clear()

    @contextmanager
    def _launched_for(
        self, state: State, execute: Execute, *, may_be_closing: bool = False
    ) -> Iterator[Heartbeat]:
        with self._changed:
            self._make_room_for(state)
            is_in_use = may_be_closing and state in self._in_flight
            if not is_in_use:
                state.require_open()
            heartbeat = self._heartbeat or self._launch(state)
            if not is_in_use:
                self._desks[state] = execute
            self._in_flight.append(state)
        try:
            yield heartbeat
        finally:
            self._landed(state)

    def _landed(self, state: State) -> None:
        with self._changed:
            self._in_flight.remove(state)
            self._changed.notify_all()

    def _make_room_for(self, state: State) -> None:
        def on_the_same_database() -> bool:
            return self._state is not None and self._state.url == state.url

        if not self._changed.wait_for(
            lambda: not self._in_flight or on_the_same_database(), _WAIT_FOR_OTHER_STATE_SECONDS
        ):
            raise StateError("Another workspace is running in this process. Give each its own.")
        if not on_the_same_database():
            self.stop_if_idle()

    def _launch(self, state: State) -> Heartbeat:
        state.require_not_moved()
        self._state, self._heartbeat = state, Heartbeat(state)
        try:
            with state.explaining():
                _start_dbos(state, self._heartbeat.worker_id, [*LANES] * self._is_serving)
        except BaseException:
            self.stop_if_idle()
            raise
        return self._heartbeat


def _take_over(
    state: State, heartbeat: Heartbeat, silent_for: float, give_up: Execute
) -> list[str]:
    orphans.end_the_hopeless(state, give_up)
    # In this order, since a worker beats before it takes its first segment.
    dead = orphans.owners(state) - heartbeat.alive(silent_for)
    return [] if heartbeat.has_just_been_cut_off else orphans.requeue(dead)


def _start_dbos(state: State, worker_id: str, queues: list[str]) -> None:
    DBOS(
        config={
            "name": "deskhand",
            "system_database_url": state.url.render_as_string(hide_password=False),
            "application_version": _APPLICATION_VERSION,
            "executor_id": worker_id,
            "serializer": JsonSerializer(),
            "use_listen_notify": False,
            # Stopping DBOS waits out one sleep of this listener, which is a second by default.
            "notification_listener_polling_interval_sec": 0.05,
            "sys_db_idle_transaction_timeout_sec": IDLE_SECONDS,
            "log_level": "ERROR",
        }
    )
    DBOS.listen_queues(queues)
    DBOS.launch()


@DBOS.workflow(name=WORKFLOW, max_recovery_attempts=MOST_INTERRUPTIONS)
def _run_workflow(segment: Json) -> None:
    host.execute(segment)


host = Host()
atexit.register(host.stop_if_idle)
