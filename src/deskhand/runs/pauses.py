"""What runs wait for, and what they were answered. A waiting run is these rows, and no thread."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from deskhand.core.pause import Approvers, Waiting
from deskhand.core.values import Json
from deskhand.runs.events import for_the_pause, lock_the_topic
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import IS_OPEN, events, pauses, runs

_WAKINGS_A_ROUND = 200


@dataclass(frozen=True)
class Answer:
    pause: str
    value: Json
    by: str


@dataclass(frozen=True)
class Pause:
    id: str
    waiting: Json
    """As a result shows it."""
    asked_at: str
    table: str | None
    approvers: Approvers | None

    @classmethod
    def of(cls, row: Any) -> "Pause":
        times = {name: at for name in ("expires_at", "wake_at") if (at := getattr(row, name))}
        approvers = Approvers(**row.approvers) if row.approvers else None
        waiting = {**row.waiting, "id": row.id, **times}
        return cls(row.id, waiting, row.asked_at, row.table_name, approvers)

    @property
    def is_for_a_person(self) -> bool:
        return self.waiting["type"] not in ("time", "event")

    @property
    def is_overdue(self) -> bool:
        return "wake_at" in self.waiting and self.waiting["wake_at"] <= timestamp()


class Pauses:
    def __init__(self, state: State, run_id: str, expires: float | None = None) -> None:
        """`expires` is the most seconds that this run may wait for any one person's answer."""
        self._state, self._run_id, self._expires = state, run_id, expires
        self._own = pauses.c.run == run_id

    def answer_or_ask(
        self, path: str, waiting: Waiting, shown: Json, deadline: str | None
    ) -> Json | None:
        """The answer to this pause, or to one on the same subject. Else the pause is opened, and
        the run will be woken by the `deadline`."""
        same = pauses.c.path == path
        if waiting.subject is not None:
            same |= pauses.c.subject == waiting.subject
        answered = pauses.select().where(self._own, same, pauses.c.answered_at.is_not(None))
        with self._state.transaction() as connection:
            if earlier := connection.execute(answered).first():
                return {**earlier.answer, "by": earlier.answered_by, "at": earlier.answered_at}
            self._ask(connection, path, waiting, shown, deadline)
            if (settled := self._what_has_come(connection, path, waiting, deadline)) is None:
                return None
            connection.execute(self._at(path), settled)
        return {**settled["answer"], "by": settled["answered_by"], "at": settled["answered_at"]}

    def hold(self, path: str, waiting: Waiting, deadline: str | None) -> None:
        """Open a pause that only wakes the run, and takes no answer."""
        with self._state.transaction() as connection:
            self._ask(connection, path, waiting, waiting.shown(), deadline)

    def close_beneath(self, connection: sa.Connection, path: str) -> None:
        beneath = pauses.update().where(self._own, pauses.c.path.startswith(f"{path}."))
        connection.execute(beneath, {"asked_in": None})

    def wake_only_for(self, connection: sa.Connection, still_open: Sequence[Pause]) -> None:
        """Or each round of a worker would meet the others for ever."""
        is_closed = pauses.c.id.not_in([each.id for each in still_open])
        closed = pauses.update().where(self._own, pauses.c.due_at.is_not(None), is_closed)
        connection.execute(closed, {"due_at": None})

    def open(self) -> list[Pause]:
        """What the run waits for: people before clocks, and then the oldest first."""
        return sorted(self._where(IS_OPEN), key=lambda each: not each.is_for_a_person)

    def open_within(self, connection: sa.Connection) -> list[Pause]:
        return [*map(Pause.of, connection.execute(self._query(IS_OPEN)))]

    def unanswered(self) -> list[Pause]:
        """Also while another answer is being carried out."""
        return self._where(pauses.c.answered_at.is_(None) & pauses.c.asked_in.is_not(None))

    def approvals(self) -> list[Pause]:
        """The approvals and tasks that the run has asked for, answered or not."""
        return [each for each in self._where(sa.true()) if each.approvers]

    def answers(self) -> list[tuple[Pause, Json]]:
        """What has been answered, each with the answer and its `by` and `at`."""
        with self._state.transaction() as connection:
            rows = connection.execute(self._query(pauses.c.answered_at.is_not(None))).all()
        return [(Pause.of(r), {**r.answer, "by": r.answered_by, "at": r.answered_at}) for r in rows]

    def record(self, connection: sa.Connection, answer: Answer, segment: str) -> bool:
        """False where the pause has had another answer."""
        unanswered = pauses.update().where(
            self._own, pauses.c.id == answer.pause, pauses.c.answered_at.is_(None)
        )
        given = {"answer": answer.value, "answered_by": answer.by, "answered_at": timestamp()}
        return bool(connection.execute(unanswered, given | {"segment": segment}).rowcount)

    def was_answered_in(self, segment: str) -> bool:
        return bool(self._where(pauses.c.segment == segment))

    def was_answered_by(self, user: str, pause: str) -> bool:
        return bool(self._where((pauses.c.id == pause) & (pauses.c.answered_by == user)))

    def _ask(
        self,
        connection: sa.Connection,
        path: str,
        waiting: Waiting,
        shown: Json,
        deadline: str | None,
    ) -> None:
        segment = sa.select(runs.c.segment).where(runs.c.id == self._run_id).scalar_subquery()
        wake_at = min(filter(None, [waiting.until, deadline]), default=None)
        if waiting.topic is not None:
            lock_the_topic(connection, waiting.topic)
        connection.execute(self._state.insert_once(pauses), self._row(path, waiting))
        asked = self._at(path).values(asked_in=segment, waiting=shown)
        connection.execute(asked.values(wake_at=wake_at, due_at=wake_at))

    def _what_has_come(
        self, connection: sa.Connection, path: str, waiting: Waiting, deadline: str | None
    ) -> Json | None:
        """The event or the time that settles a pause, as the columns of its answer."""
        if waiting.topic is not None:
            own = for_the_pause().where(IS_OPEN, self._own, pauses.c.path == path)
            if event := connection.execute(own.order_by(events.c.sent_at).limit(1)).first():
                sent = {"answered_by": event.sent_by, "answered_at": event.sent_at}
                return {"answer": {"values": event.data}, "event": event.id} | sent
        if waiting.until is not None and waiting.until <= min(timestamp(), deadline or "~"):
            return {"answer": {}, "answered_by": None, "answered_at": timestamp()}
        return None

    def _at(self, path: str) -> sa.Update:
        return pauses.update().where(self._own, pauses.c.path == path)

    def _where(self, test: sa.ColumnElement[bool]) -> list[Pause]:
        with self._state.transaction() as connection:
            return [*map(Pause.of, connection.execute(self._query(test)))]

    def _query(self, test: sa.ColumnElement[bool]) -> sa.Select[Any]:
        return pauses.select().where(self._own, test).order_by(pauses.c.asked_at)

    def _row(self, path: str, waiting: Waiting) -> Json:
        limits = [] if waiting.type in ("time", "event") else [waiting.expires, self._expires]
        seconds = min(filter(None, limits), default=None)
        return {
            "run": self._run_id,
            "path": path,
            "id": uuid.uuid4().hex[:16],
            "subject": waiting.subject,
            "topic": waiting.topic,
            "table_name": waiting.table,
            "approvers": waiting.approvers and asdict(waiting.approvers),
            "asked_at": timestamp(),
            "expires_at": timestamp(after=seconds) if seconds else None,
        }


def due_runs(state: State) -> list[tuple[str, str]]:
    """The first waiting runs whose time or event has come, each with its last segment."""
    status = sa.select(runs.c.status).where(IS_OPEN).scalar_subquery()
    due = sa.select(pauses.c.run, pauses.c.asked_in).order_by(pauses.c.due_at)
    due = due.where(pauses.c.due_at <= timestamp(), status == "waiting").limit(_WAKINGS_A_ROUND)
    with state.transaction() as connection:
        return [*dict.fromkeys((run, segment) for run, segment in connection.execute(due))]
