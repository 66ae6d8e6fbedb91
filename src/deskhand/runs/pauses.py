"""What runs wait for, and what they were answered. A waiting run is these rows, and no thread."""

import uuid
from dataclasses import dataclass

import sqlalchemy as sa

from deskhand.core.pause import Waiting
from deskhand.core.values import Json
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import pauses


@dataclass(frozen=True)
class Answer:
    pause: str
    value: Json
    by: str


class Pauses:
    def __init__(self, state: State, run_id: str) -> None:
        self._state, self._run_id = state, run_id
        self._own = pauses.c.run == run_id

    def answer_or_ask(self, path: str, waiting: Waiting, shown: Json) -> Json | None:
        """The answer to this pause, or to one on the same subject. Else the pause is opened."""
        same = pauses.c.path == path
        if waiting.subject is not None:
            same |= pauses.c.subject == waiting.subject
        answered = pauses.select().where(self._own, same, pauses.c.answered_at.is_not(None))
        row: Json = {
            "run": self._run_id,
            "path": path,
            "id": uuid.uuid4().hex[:16],
            "waiting": shown,
        }
        row |= {"subject": waiting.subject, "table_name": waiting.table, "asked_at": timestamp()}
        with self._state.transaction() as connection:
            if earlier := connection.execute(answered).first():
                return {**earlier.answer, "by": earlier.answered_by}
            connection.execute(self._state.insert_once(pauses), row)
        return None

    def open(self) -> Json | None:
        """What the run waits for."""
        query = pauses.select().where(self._own, pauses.c.answered_at.is_(None))
        with self._state.transaction() as connection:
            pause = connection.execute(query.order_by(pauses.c.asked_at)).first()
        return {**pause.waiting, "id": pause.id} if pause else None

    def table_behind(self, pause: str) -> str | None:
        query = sa.select(pauses.c.table_name).where(self._own, pauses.c.id == pause)
        with self._state.transaction() as connection:
            table: str | None = connection.scalar(query)
        return table

    def record(self, connection: sa.Connection, answer: Answer, segment: str) -> bool:
        """False where the pause has had another answer."""
        unanswered = pauses.update().where(
            self._own, pauses.c.id == answer.pause, pauses.c.answered_at.is_(None)
        )
        given = {"answer": answer.value, "answered_by": answer.by, "answered_at": timestamp()}
        return bool(connection.execute(unanswered, given | {"segment": segment}).rowcount)

    def was_answered_in(self, segment: str) -> bool:
        query = sa.select(pauses.c.id).where(self._own, pauses.c.segment == segment)
        with self._state.transaction() as connection:
            return connection.scalar(query) is not None
