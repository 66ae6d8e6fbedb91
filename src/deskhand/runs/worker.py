"""A worker: it runs the queue, wakes runs, looks for work, and takes over from dead workers."""

import hashlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from deskhand.core.chore import Chore
from deskhand.core.context import Caller
from deskhand.core.kinds import kinds
from deskhand.core.principal import ADMIN
from deskhand.core.values import to_text
from deskhand.runs.log import RunLog
from deskhand.runs.result import expected
from deskhand.runs.runner import Runner

_ROUND_SECONDS = 1.0
_POLL_SECONDS = 0.25
_HASTY_POLL_SECONDS = 0.02

logger = logging.getLogger("deskhand")


def work(
    runner: Runner,
    admin: Callable[[], Caller],
    until: threading.Event,
    on_start: Callable[[], None],
) -> None:
    chores = _Chores(runner)
    with runner.serving(_POLL_SECONDS) as take_over, _standing_by(take_over, admin):
        on_start()
        while not until.is_set():
            _round(runner, admin(), thorough=False)
            chores.start_those_due(admin())
            until.wait(_ROUND_SECONDS)


def catch_up(runner: Runner, admin: Callable[[], Caller]) -> None:
    """Work until a round finds nothing to do, and no run is under way."""
    log = admin().services[RunLog]
    with runner.serving(_HASTY_POLL_SECONDS) as take_over:
        _Chores(runner).start_those_due(admin())
        seen = None
        while (before := log.progress()) != seen or log.unfinished():
            _look_for_the_dead(take_over, admin())
            _round(runner, admin(), thorough=True)
            seen, next_round_at = before, time.monotonic() + _ROUND_SECONDS
            while log.unfinished() and time.monotonic() < next_round_at:
                time.sleep(_HASTY_POLL_SECONDS)


@contextmanager
def _standing_by(take_over: Callable[[], object], admin: Callable[[], Caller]) -> Iterator[None]:
    """On a thread of its own, since a round may wait long for a trigger's database."""
    stopped = threading.Event()

    def keep_looking() -> None:
        _look_for_the_dead(take_over, admin())
        while not stopped.wait(_ROUND_SECONDS):
            _look_for_the_dead(take_over, admin())

    (thread := threading.Thread(target=keep_looking, daemon=True)).start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def _look_for_the_dead(take_over: Callable[[], object], admin: Caller) -> None:
    with _going_on_after_a_failure("The look for dead workers", admin):
        take_over()


def _round(runner: Runner, admin: Caller, *, thorough: bool) -> None:
    with _going_on_after_a_failure("The look for runs to wake", admin):
        runner.wake()
    for definition in admin.workspace:
        with _going_on_after_a_failure(definition.name, admin):
            definition.attend(admin)
    for name, kind in kinds().items():
        with _going_on_after_a_failure(f"The look for each {name}'s work", admin):
            kind.attend_all(admin, thorough=thorough)


@contextmanager
def _going_on_after_a_failure(what: str, admin: Caller) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = admin.workspace.secrets().mask_message(expected(error).message)
        logger.warning("%s failed: %s", what, cause)


class _Chores:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._periods_seen: dict[str, int] = {}
        self._runs_under_way: dict[str, str] = {}

    def start_those_due(self, admin: Caller) -> None:
        for definition in admin.workspace:
            for chore in definition.chores(admin.workspace):
                with _going_on_after_a_failure(chore.action, admin):
                    self._start_if_due(chore, admin)

    def _start_if_due(self, chore: Chore, admin: Caller) -> None:
        """A run's id comes from its period, so that two workers start the same run, once."""
        name = to_text([chore.action, chore.input, chore.every.total_seconds()])
        period = int(time.time() // chore.every.total_seconds())
        if self._is_under_way(name, admin) or self._periods_seen.get(name) == period:
            return
        self._periods_seen[name] = period
        if chore.needed is None or chore.needed(admin):
            run_id = hashlib.sha256(f"{name} {period}".encode()).hexdigest()[:16]
            request = self._runner.request(chore.action, chore.input, ADMIN, run_id=run_id)
            self._runner.enqueue(request, notifying=False)
            self._runs_under_way[name] = run_id

    def _is_under_way(self, name: str, admin: Caller) -> bool:
        if name not in self._runs_under_way:
            return False
        result = admin.services[RunLog].result(self._runs_under_way[name])
        if result.error:
            # It ran as admin, so its message may quote any row.
            told = "The run %s failed (%s). `deskhand trace` says why."
            logger.warning(told, result.run, result.error["code"])
        if result.status != "running":
            del self._runs_under_way[name]
        return result.status == "running"
