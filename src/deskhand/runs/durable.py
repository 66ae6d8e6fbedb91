"""DBOS, which remembers that a run is in flight so that another process can finish it.

DBOS is one per process and tied to one database. It is launched for the workspace that needs
it, and moves to another's state once no run is using it.
"""

import atexit
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from dbos import DBOS, Serializer, SetWorkflowID

from deskhand.core.values import Json
from deskhand.runs.heartbeat import Heartbeat
from deskhand.runs.state import State, StateError

# Fixed, because DBOS recovers a run only under the version that began it.
_APPLICATION_VERSION = "1"
_WAIT_FOR_OTHER_STATE_SECONDS = 600

Execute = Callable[[Json], None]


class _JsonSerializer(Serializer):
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
        self._users = 0
        self._started_here: dict[str, Execute] = {}
        self._execute_recovered: Execute | None = None

    def run(self, state: State, request: Json, execute: Execute) -> None:
        """Execute a run in this thread, under DBOS's record."""
        with self._launched_for(state, execute), SetWorkflowID(request["id"]), state.explaining():
            self._started_here[request["id"]] = execute
            try:
                _run_workflow(request)
            finally:
                del self._started_here[request["id"]]

    def recover(self, state: State, execute: Execute, silent_for: float) -> list[str]:
        """Finish the runs of workers that have gone silent, and return their ids."""
        with self._launched_for(state, execute) as heartbeat, state.explaining():
            pending = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
            owners = {each.executor_id for each in pending if each.executor_id}
            handles = DBOS.recover_workflows(sorted(owners - heartbeat.alive(silent_for)))
            for handle in handles:
                handle.get_result(polling_interval_sec=0.1)
            return [handle.workflow_id for handle in handles]

    def execute(self, request: Json) -> None:
        execute = self._started_here.get(request["id"]) or self._execute_recovered
        assert execute is not None
        execute(request)

    def release(self, state: State | None = None) -> None:
        """Stop DBOS if it is idle and runs on this state, or on any where none is named."""
        with self._changed:
            if self._heartbeat and self._users == 0 and state in (None, self._state):
                DBOS.destroy()
                self._heartbeat.stop()
                self._state = self._heartbeat = self._execute_recovered = None

    @contextmanager
    def _launched_for(self, state: State, execute: Execute) -> Iterator[Heartbeat]:
        with self._changed:
            self._make_room_for(state)
            self._execute_recovered = execute
            heartbeat = self._heartbeat or self._launch(state)
            self._users += 1
        try:
            yield heartbeat
        finally:
            with self._changed:
                self._users -= 1
                self._changed.notify_all()

    def _make_room_for(self, state: State) -> None:
        def on_the_same_database() -> bool:
            return self._state is not None and self._state.url == state.url

        if not self._changed.wait_for(
            lambda: self._users == 0 or on_the_same_database(), _WAIT_FOR_OTHER_STATE_SECONDS
        ):
            raise StateError("Another workspace is running in this process. Give each its own.")
        if not on_the_same_database():
            self.release()

    def _launch(self, state: State) -> Heartbeat:
        self._state, self._heartbeat = state, Heartbeat(state)
        try:
            with state.explaining():
                _start_dbos(state, self._heartbeat.worker_id)
        except BaseException:
            self.release()
            raise
        return self._heartbeat


def _start_dbos(state: State, worker_id: str) -> None:
    DBOS(
        config={
            "name": "deskhand",
            "system_database_url": state.url.render_as_string(hide_password=False),
            "application_version": _APPLICATION_VERSION,
            "executor_id": worker_id,
            "serializer": _JsonSerializer(),
            "use_listen_notify": False,
            # Stopping DBOS waits out one sleep of this listener, which is a second unless said.
            "notification_listener_polling_interval_sec": 0.05,
            "log_level": "ERROR",
        }
    )
    DBOS.launch()


@DBOS.workflow(name="deskhand.run")
def _run_workflow(request: Json) -> None:
    host.execute(request)


host = Host()
atexit.register(host.release)
