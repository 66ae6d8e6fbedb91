"""A run's steps. The one record serves replay, the trace and the audit."""

from collections.abc import Iterator
from functools import cache

import sqlalchemy as sa

from deskhand.core.context import COMMIT, MODEL, NOTE, STAGE, Event
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json
from deskhand.runs.claim import Claim
from deskhand.runs.pauses import Pauses
from deskhand.runs.reopening import ASIDE, Reopening
from deskhand.runs.result import public_error
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import runs, steps

CANCELLED = DeskhandError("The run was cancelled.", code="cancelled")

_FOR_REPLAYS = ("run", "begun", "ended", "acts", "tries", "tried_at")

# Every step runs these, and building a statement takes longer than running it.
_CHANGE = steps.update().filter_by(run=sa.bindparam("of_run"), path=sa.bindparam("at_path"))
_COUNT = (
    runs.update()
    .filter_by(id=sa.bindparam("of_run"))
    .values(events=sa.func.coalesce(runs.c.events, 0) + sa.bindparam("by"))
    .returning(runs.c.events, runs.c.status, runs.c.claim)
)


class Journal:
    def __init__(self, state: State, run_id: str, claim: Claim | None = None) -> None:
        """Only whoever carries the run out needs a claim."""
        self._state, self._run_id, self._claim = state, run_id, claim
        self._own = steps.c.run == run_id
        self.last_number = 0

    def begin(self, path: str, kind: str, name: str, given: object, *, acts: bool) -> Json:
        """Record a step's start, and return it as `new`. On a replay, return it as it was left."""
        row = {"run": self._run_id, "path": path, "kind": kind, "name": name, "input": given}
        row |= {"status": "running", "started_at": timestamp(), "acts": acts}
        with self._state.transaction() as connection:
            number, status = self._lock(connection, counting=kind != NOTE)
            if kind != NOTE:
                row["begun"] = number
                if status == "cancelled":
                    raise DeskhandError.from_json(CANCELLED.to_json())
            if connection.execute(_telling_if_new(self._state.insert_once(steps)), row).first():
                return row | {"status": "new"} | dict.fromkeys(("seconds", "tries", "tried_at"))
            earlier = connection.execute(
                steps.select().where(self._own, steps.c.path == path)
            ).one()
            if earlier.status == "waiting":
                self._change(connection, path, {"status": "running"})
        if (earlier.kind, earlier.name) != (kind, name):
            raise _diverged(f"step {path} was {earlier.name}, and is now {name}")
        # A prompt may differ, since it tells of rights and data as they are now.
        if earlier.input != given and kind != MODEL:
            raise _diverged(f"step {path}, {name}, has other input than it had at first")
        return earlier._asdict()

    def end(
        self, path: str, kind: str, seconds: float, outcome: Json, again: tuple[int, float] | None
    ) -> None:
        """`outcome` holds the `status`, and the `output` or the `error`. For a step that will be
        tried `again`: how often it has been, and the seconds until then."""
        values = {**outcome, "seconds": round(seconds, 4)}
        if kind == MODEL and (output := outcome.get("output")):
            values |= {name: output[name] for name in ("input_tokens", "output_tokens")}
        with self._state.transaction() as connection:
            number, _ = self._lock(connection, counting=kind != NOTE)
            if kind != NOTE:
                values["ended"] = number
            self._change(connection, path, values)
            if again:
                Reopening(connection, self._run_id).reopen(path, tries=again[0], after=again[1])

    def give_up(self, path: str, why: DeskhandError, *, only_beneath: bool = False) -> None:
        """End the steps that wait here, and close their pauses."""
        within = steps.c.path.startswith(f"{path}.")
        within = within if only_beneath else within | (steps.c.path == path)
        waiting = steps.update().where(self._own, within, steps.c.status == "waiting")
        with self._state.transaction() as connection:
            self._lock(connection, counting=False)
            connection.execute(waiting, {"status": "cancelled", "error": why.to_json()})
            Pauses(self._state, self._run_id).close_beneath(connection, path)

    def require_the_claim(self, within: sa.Connection | None) -> None:
        if within is not None:
            self._lock(within, counting=False)
            return
        with self._state.transaction() as connection:
            self._require(connection.scalar(sa.select(runs.c.claim).filter_by(id=self._run_id)))

    def events_after(self, number: int) -> list[tuple[int, Event]]:
        """The starts and ends of steps, each with its number, in order."""
        shown = (steps.c.path, steps.c.kind, steps.c.name, steps.c.status, steps.c.seconds)
        query = sa.select(*shown, steps.c.begun, steps.c.ended)
        query = query.where(self._own, (steps.c.begun > number) | (steps.c.ended > number))
        events = {}
        for row in self._in_order(query):
            step = {"kind": row["kind"], "name": row["name"]}
            ending = {"status": row["status"], "seconds": row["seconds"]}
            events[row["begun"] or 0] = Event("started", row["path"], step)
            if row["status"] != "running":
                events[row["ended"] or 0] = Event("finished", row["path"], step | ending)
        return [(n, events[n]) for n in sorted(events) if n > number]

    def cancel_open(self, connection: sa.Connection, error: Json) -> None:
        unended = steps.update().where(self._own, steps.c.status.in_(["waiting", "running"]))
        connection.execute(unended, {"status": "cancelled", "error": error})

    def is_committing(self, connection: sa.Connection, beneath: str = "") -> bool:
        query = sa.select(steps.c.path).where(self._commits("running", beneath))
        return connection.scalar(query) is not None

    def receipts(self, beneath: str = "") -> list[Json]:
        query = sa.select(steps.c.path, steps.c.output).where(self._commits("done", beneath))
        return [receipt for row in self._in_order(query) for receipt in row["output"]["receipts"]]

    def has_open_commit(self, beneath: str) -> bool:
        with self._state.transaction() as connection:
            return self.is_committing(connection, beneath)

    def usage(self) -> Json:
        query = sa.select(steps.c.input_tokens, steps.c.output_tokens, steps.c.error)
        with self._state.reading() as connection:
            asked = connection.execute(query.where(self._own, steps.c.kind == MODEL))
            return _usage_of([each._asdict() for each in asked])

    def tree(self) -> list[Json]:
        """The steps in order, each holding its own under `steps`."""
        by_path: dict[str, Json] = {"": {"steps": []}}
        for row in self._in_order(steps.select().where(self._own)):
            row = {name: value for name, value in row.items() if name not in _FOR_REPLAYS}
            parent = by_path[row["path"].rpartition(".")[0]]
            step: Json = row | {"error": public_error(row["error"]), "steps": []}
            by_path[row["path"]] = parent if row["kind"] == NOTE else step
            if row["kind"] != NOTE:
                parent["steps"].append(step)
        for stage in (each for each in by_path.values() if each.get("kind") == STAGE):
            stage["usage"] = _usage_of([*_model_calls(stage)])
        return list(by_path[""]["steps"])

    def _lock(self, connection: sa.Connection, *, counting: bool) -> tuple[int, str]:
        """The last event's number, and the run's status. The lock on the run's row makes numbers
        commit in order, and keeps a step's start apart from a cancellation and a new claim."""
        given = {"of_run": self._run_id, "by": int(counting)}
        self.last_number, status, latest = connection.execute(_COUNT, given).one()
        self._require(latest)
        return self.last_number, status

    def _require(self, latest: str | None) -> None:
        if self._claim:
            self._claim.require(latest)

    def _commits(self, status: str, beneath: str) -> sa.ColumnElement[bool]:
        within = steps.c.path.startswith(f"{beneath}." if beneath else "")
        return sa.and_(self._own, steps.c.kind == COMMIT, steps.c.status == status, within)

    def _change(self, connection: sa.Connection, path: str, values: Json) -> None:
        connection.execute(_CHANGE, values | {"of_run": self._run_id, "at_path": path})

    def _in_order(self, query: sa.Executable) -> list[Json]:
        with self._state.reading() as connection:
            rows = [row._asdict() for row in connection.execute(query)]
        return sorted(rows, key=lambda row: [*map(_position, row["path"].split("."))])


@cache
def _telling_if_new(insert: sa.Insert) -> sa.Executable:
    return insert.returning(steps.c.path)


def _usage_of(asked: list[Json]) -> Json:
    made = [each for each in asked if (each["error"] or {}).get("code") != "budget_exceeded"]
    return {
        "model_calls": len(made),
        "input_tokens": sum(each["input_tokens"] or 0 for each in made),
        "output_tokens": sum(each["output_tokens"] or 0 for each in made),
    }


def _model_calls(step: Json) -> Iterator[Json]:
    for inner in step["steps"]:
        yield from [inner] if inner["kind"] == MODEL else _model_calls(inner)


def _position(part: str) -> tuple[int, float]:
    """Earlier tries stand before the step's last."""
    number, _, earlier_try = part.partition(ASIDE)
    return int(number), float(earlier_try or "inf")


def _diverged(cause: str) -> DeskhandError:
    return DeskhandError(f"The run cannot be carried on: {cause}.", code="run_diverged")
