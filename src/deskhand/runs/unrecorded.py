"""Runs that nobody will recover, since their state is thrown away. They do without DBOS, which
serves one state database in a process and takes long to move to another."""

from collections import deque
from functools import cached_property

from deskhand.core.values import Json
from deskhand.runs.log import Segment
from deskhand.runs.runner import Runner


class UnrecordedRunner(Runner):
    def run_queued(self) -> list[str]:
        """Carry out what was left for a worker, and return the ids of those runs."""
        done = []
        while self._queued:
            segment = self._queued.popleft()
            self._execute(segment)
            done.append(segment["request"]["id"])
        return done

    @cached_property
    def _queued(self) -> deque[Json]:
        return deque()

    def _leave_for_a_worker(self, segment: Segment) -> None:
        self._log.begin(segment)
        self._queued.append(segment.to_json())

    def _run_here(self, segment: Segment, listener: object) -> None:
        self._execute(segment.to_json())

    def _cancel(self, segment: Segment) -> None:
        """Ctrl-C is meant for whoever makes these runs, and not only for this one."""
        super()._cancel(segment)
        raise KeyboardInterrupt
