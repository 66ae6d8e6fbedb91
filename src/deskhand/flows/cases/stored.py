"""A case, its events and its work, as the state holds them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from deskhand.core.context import Services
from deskhand.core.values import Json
from deskhand.flows.cases.tables import case_events, case_work, cases
from deskhand.runs.paging import Page
from deskhand.runs.state import State
from deskhand.runs.tables import runs

OPEN, MESSAGE, DOCUMENT, EVALUATE = "open", "message", "document", "evaluate"
SET, WORK_DONE, CLOSE = "set", "work_done", "close"
PENDING, HANDLED, FAILED = "pending", "handled", "failed"
BEGUN, DONE, WITHDRAWN = "begun", "done", "withdrawn"
START, CANCEL = "start", "cancel"

_CASES_A_READ = 200


@dataclass(frozen=True)
class Instance:
    id: str
    definition: str
    snapshot: str
    user_name: str
    opened_at: str
    variables: Json
    progress: Json
    """What the runtime remembers, such as the intents that have been started."""
    closed_at: str | None = None
    last_place: int = 0

    @property
    def status(self) -> str:
        return "closed" if self.closed_at else "open"


@dataclass(frozen=True)
class CaseEvent:
    id: str
    case_id: str
    type: str
    user_name: str
    run: str
    path: str
    """The step that brought it, and that handles it."""
    data: Json
    sent_at: str
    status: str = PENDING
    number: int = 0
    place: int = 0
    """In the line. One that is tried again goes to the back, and keeps its number."""
    outcome: Json | None = None

    @property
    def document(self) -> Json:
        return {"number": self.number, "name": self.data["name"], "type": self.data["type"]}


@dataclass(frozen=True)
class Work:
    id: str
    """Its run's."""
    case_id: str
    name: str
    user_name: str
    given: Json
    """What its steps see: the case as it stood when the work was started."""
    origin: Json
    made_at: str
    status: str = BEGUN
    due: str | None = START
    """What is still to be done to its run."""


class Cases:
    """Its methods block."""

    def __init__(self, state: State) -> None:
        self._state = state

    @classmethod
    def for_services(cls, services: Services) -> "Cases":
        return cls(services[State])

    def add(self, case: Instance) -> None:
        with self._state.transaction() as connection:
            connection.execute(self._state.insert_once(cases), vars(case))

    def find(self, case_id: str) -> Instance | None:
        rows = self._rows(cases.select().filter_by(id=case_id)) if case_id.isprintable() else []
        return Instance(**rows[0]) if rows else None

    def get(self, case_id: str) -> Instance:
        return Instance(**self._rows(cases.select().filter_by(id=case_id))[0])

    def newest_first(self, definition: str, status: str | None) -> Iterator[Instance]:
        query = cases.select().filter_by(definition=definition)
        if status:
            is_open = cases.c.closed_at.is_(None)
            query = query.where(is_open if status == "open" else ~is_open)
        order, cursor = (cases.c.opened_at, cases.c.id), None
        while True:
            page = Page(_CASES_A_READ, cursor).newest_first(self._state, query, order)
            yield from (Instance(**each) for each in page["items"])
            if (cursor := page["next"]) is None:
                return

    def events(self, case_id: str, *types: str) -> list[CaseEvent]:
        query = case_events.select().filter_by(case_id=case_id)
        query = query.where(case_events.c.type.in_(types)) if types else query
        return [CaseEvent(**row) for row in self._rows(query.order_by(case_events.c.place))]

    def exchanges(self, case_id: str, last: int) -> list[CaseEvent]:
        """The handled events in which somebody said something, or was told something."""
        events = case_events.c
        has_words = events.type.in_([MESSAGE, DOCUMENT, EVALUATE])
        has_replies = events.outcome[("replies", 0)].as_string().is_not(None)
        query = case_events.select().filter_by(case_id=case_id, status=HANDLED)
        query = query.where(has_words | has_replies).order_by(events.place.desc()).limit(last)
        return [CaseEvent(**row) for row in reversed(self._rows(query))]

    def work(self, run: str) -> Work | None:
        return next((Work(**row) for row in self._rows(case_work.select().filter_by(id=run))), None)

    def work_of(self, case_id: str) -> list[Json]:
        """Each one's `run`, `name`, `user` and `status`, the earliest first."""
        work = case_work.c
        of_its_run = sa.func.coalesce(runs.c.status, "running")
        status = sa.case((work.status == BEGUN, of_its_run), else_=work.status).label("status")
        query = sa.select(work.id.label("run"), work.name, work.user_name.label("user"), status)
        query = query.outerjoin(runs, runs.c.id == work.id).where(work.case_id == case_id)
        return self._rows(query.order_by(work.made_at, work.id))

    def _rows(self, query: sa.Select[Any]) -> list[Json]:
        with self._state.transaction() as connection:
            return [row._asdict() for row in connection.execute(query)]
