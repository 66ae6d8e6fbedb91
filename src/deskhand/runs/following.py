"""A run's events, from any point on.

Steps come from the journal, so any process can tell of them. A model's text and other progress
are not stored: only the process that does the run has them, and for a while.
"""

import re
import threading
import time
from collections import OrderedDict, deque
from dataclasses import dataclass
from itertools import count
from typing import Self

from deskhand.core.context import Event, Services
from deskhand.core.errors import InputError
from deskhand.core.values import Json, plain
from deskhand.runs.journal import Journal
from deskhand.runs.state import State

_RUNS_REMEMBERED = 500
_EVENTS_REMEMBERED = 5_000


@dataclass(frozen=True, order=True)
class Passing:
    after: int
    """The number of the last event in the journal, when this one came."""
    serial: int
    event: Event


class PassingEvents:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_run: OrderedDict[str, deque[Passing]] = OrderedDict()
        # From the clock, so that a later process counts on from above an earlier one.
        self._serials = count(time.time_ns() // 1000)

    @classmethod
    def for_services(cls, services: Services) -> Self:
        return cls()

    def note(self, run: str, journal: Journal, event: Event) -> None:
        if event.type in ("started", "finished"):
            return
        with self._lock:
            events = self._by_run.setdefault(run, deque(maxlen=_EVENTS_REMEMBERED))
            events.append(Passing(journal.last_number, next(self._serials), event))
            self._by_run.move_to_end(run)
            if len(self._by_run) > _RUNS_REMEMBERED:
                self._by_run.popitem(last=False)

    def since(self, run: str, serial: int) -> list[Passing]:
        with self._lock:
            return [each for each in self._by_run.get(run, ()) if each.serial > serial]


@dataclass(frozen=True)
class Told:
    id: str
    type: str
    data: Json


class Follower:
    """Whoever makes one has checked that the user may read the run."""

    def __init__(self, services: Services, run: str, last_id: str | None) -> None:
        self._run, self._journal = run, Journal(services[State], run)
        self._passing = services[PassingEvents]
        if not (place := re.fullmatch(r"([0-9]{1,9})-([0-9]{1,18})", last_id or "0-0")):
            raise InputError("Last-Event-ID must be the `id` of an event of this run.")
        self._number, self._serial = int(place[1]), int(place[2])

    @property
    def last_id(self) -> str:
        return f"{self._number}-{self._serial}"

    def news(self) -> list[Told]:
        stored = self._journal.events_after(self._number)
        return self._beside([Passing(number, 0, event) for number, event in stored])

    def passing_news(self) -> list[Told]:
        """Where the journal has nothing new. It does not block."""
        return self._beside([])

    def _beside(self, stored: list[Passing]) -> list[Told]:
        reached = stored[-1].after if stored else self._number
        passing = [e for e in self._passing.since(self._run, self._serial) if e.after <= reached]
        return [*map(self._told, sorted([*stored, *passing]))]

    def _told(self, entry: Passing) -> Told:
        self._number, self._serial = max(self._number, entry.after), entry.serial or self._serial
        event = entry.event
        return Told(self.last_id, event.type, {"path": event.path, **plain(event.data)})
