"""Retention by a worker, where the environment asks for it."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from deskhand.core.context import Caller
from deskhand.housekeeping.ages import checked_age
from deskhand.runs.result import expected

RETENTION, FAILED_RETENTION = "DESKHAND_RETENTION", "DESKHAND_RETENTION_FAILED"
SECONDS_BETWEEN_PRUNINGS = 3_600

logger = logging.getLogger("deskhand")


@dataclass(frozen=True)
class Retention:
    age: timedelta | None
    failed_age: timedelta | None

    @classmethod
    def from_the_environment(cls) -> "Retention":
        return cls(_age_in(RETENTION), _age_in(FAILED_RETENTION))

    def apply(self, admin: Callable[[], Caller], stop: threading.Event | None = None) -> None:
        """A failure is logged, and the next time finds what this one left."""
        if self.age is None:
            return
        from deskhand.housekeeping.retention import prune

        try:
            outcome = prune(admin(), self.age, self.failed_age, stop)
        except Exception as error:
            logger.warning("Retention failed: %s", expected(error).message)
            return
        if outcome["removed"]:
            logger.info("Retention removed %s.", outcome["removed"])
        for note in outcome["notes"]:
            logger.warning("%s", note)

    @contextmanager
    def applied_meanwhile(self, admin: Callable[[], Caller]) -> Iterator[None]:
        """On a thread of its own, so that a long pruning holds up no run and no trigger."""
        stop = threading.Event()

        def keep_applying() -> None:
            while self.age and not stop.is_set():
                self.apply(admin, stop)
                stop.wait(SECONDS_BETWEEN_PRUNINGS)

        thread = threading.Thread(target=keep_applying, name="deskhand-retention", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()


def _age_in(variable: str) -> timedelta | None:
    written = os.environ.get(variable)
    return checked_age(written, variable) if written else None
