"""One definition's trained models, in the state."""

import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from deskhand.core.context import Caller, Context
from deskhand.core.values import Json
from deskhand.ml.outcome import Outcome
from deskhand.ml.tables import contents, models, trainings
from deskhand.runs.state import State, timestamp

CANDIDATE, ACTIVE, PREVIOUS = "candidate", "active", "previous"


@dataclass(frozen=True)
class Training:
    id: str
    run: str
    trained_by: str
    trained_at: str
    recipe: Json
    report: Json


@dataclass(frozen=True)
class Stored:
    id: str
    training: str
    name: str
    state: str
    changed_in: str | None
    """The step that last changed its state, by which a replay knows its own work."""
    figures: Json


class Store:
    def __init__(self, caller: Caller, definition: str) -> None:
        self._state, self._definition = caller.services[State], definition

    @contextmanager
    def reading(self) -> Iterator["Shelf"]:
        with self._state.transaction() as connection:
            yield Shelf(connection, self._definition)

    @contextmanager
    def changing(self) -> Iterator["Shelf"]:
        """One transaction, for which any other that would change these models waits."""
        with self._state.transaction() as connection:
            if connection.dialect.name == "postgresql":
                lock = sa.func.pg_advisory_xact_lock(sa.func.hashtext(self._definition))
                connection.execute(sa.select(lock))
            else:
                connection.execute(trainings.delete().where(sa.false()))
            yield Shelf(connection, self._definition)
            self._drop_idle_trainings(connection)

    def report_from(self, step: Context) -> Json | None:
        """Of the training that this step has stored already, where it is replayed."""
        with self.reading() as shelf:
            training = shelf.training(step_of(step))
        return training.report if training else None

    def _drop_idle_trainings(self, connection: sa.Connection) -> None:
        """The latest stays, since it says which fields an administrator has removed."""
        if latest := Shelf(connection, self._definition).latest_training():
            in_use = sa.exists().where(models.c.training == trainings.c.id)
            own = trainings.c.definition == self._definition
            connection.execute(trainings.delete().where(own, ~in_use, trainings.c.id != latest.id))


class Shelf:
    def __init__(self, connection: sa.Connection, definition: str) -> None:
        self._connection, self._definition = connection, definition

    def models(
        self,
        state: str | None = None,
        names: Collection[str] | None = None,
        *,
        limit: int | None = None,
        offset: int | None = None,
    ) -> list[Stored]:
        """By state, and then by name."""
        query = sa.select(*(models.c[name] for name in Stored.__annotations__))
        query = query.where(*self._chosen(state, names)).order_by(models.c.state, models.c.name)
        return [Stored(*row) for row in self._connection.execute(query.limit(limit).offset(offset))]

    def count(self, state: str | None = None) -> int:
        query = sa.select(sa.func.count()).where(*self._chosen(state, None))
        return int(self._connection.scalar(query) or 0)

    def training(self, id: str) -> Training | None:
        return self._first_training(trainings.c.id == id)

    def latest_training(self) -> Training | None:
        return self._first_training(trainings.c.definition == self._definition)

    def content(self, model: Stored) -> bytes | None:
        """None where it has been discarded since."""
        query = sa.select(contents.c.content).where(contents.c.model == model.id)
        content: bytes | None = self._connection.scalar(query)
        return content

    def kept_with(self, training: Training) -> bytes:
        query = sa.select(trainings.c.content).where(trainings.c.id == training.id)
        return self._connection.scalar(query) or b""

    def add(self, context: Context, recipe: Json, outcome: Outcome, state: str) -> None:
        """The training's id is `step_of(context)`."""
        own = {"definition": self._definition}
        row = {"id": step_of(context), "run": context.run_id, "trained_at": timestamp()}
        row |= {"trained_by": context.principal.name}
        kept = {"recipe": recipe, "report": outcome.report, "content": outcome.content}
        self._connection.execute(trainings.insert(), own | row | kept)
        fitted = {uuid.uuid4().hex: each for each in outcome.models}
        shared = own | {"training": step_of(context), "state": state}
        rows = [
            shared | {"id": id, "name": m.name, "figures": m.figures} for id, m in fitted.items()
        ]
        if fitted:
            self._connection.execute(models.insert(), rows)
            packed = [{"model": id, "content": each.content} for id, each in fitted.items()]
            self._connection.execute(contents.insert(), packed)

    def move(self, model: Stored, state: str, context: Context) -> None:
        moved = models.update().where(models.c.id == model.id)
        self._connection.execute(moved.values(state=state, changed_in=step_of(context)))

    def drop(self, state: str | None = None, names: Collection[str] | None = None) -> int:
        return self._connection.execute(models.delete().where(*self._chosen(state, names))).rowcount

    def _chosen(self, state: str | None, names: Collection[str] | None) -> list[Any]:
        tests = [models.c.definition == self._definition]
        tests += [] if state is None else [models.c.state == state]
        return tests + ([] if names is None else [models.c.name.in_(names)])

    def _first_training(self, test: sa.ColumnElement[bool]) -> Training | None:
        query = sa.select(*(trainings.c[name] for name in Training.__annotations__)).where(test)
        row = self._connection.execute(query.order_by(trainings.c.trained_at.desc())).first()
        return Training(*row) if row else None


def step_of(context: Context) -> str:
    return f"{context.run_id}:{context.path}"
