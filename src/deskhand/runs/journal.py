"""A run's steps. The one record serves replay, the trace and the audit."""

import sqlalchemy as sa

from deskhand.core.context import COMMIT, MODEL, NOTE
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json
from deskhand.runs.result import public_error
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import steps


class Journal:
    def __init__(self, state: State, run_id: str) -> None:
        self._state, self._run_id = state, run_id
        self._own = steps.c.run == run_id

    def begin(self, path: str, kind: str, name: str, given: object) -> Json | None:
        """Record a step's start. On a replay, return the step as it was left."""
        row = {"run": self._run_id, "path": path, "kind": kind, "name": name, "input": given}
        row |= {"status": "running", "started_at": timestamp()}
        with self._state.transaction() as connection:
            insert = self._state.insert_once(steps).returning(steps.c.path)
            if connection.execute(insert, row).first():
                return None
            earlier = connection.execute(
                steps.select().where(self._own, steps.c.path == path)
            ).one()
            if earlier.status == "waiting":
                connection.execute(self._change(path), {"status": "running"})
        if (earlier.kind, earlier.name) != (kind, name):
            raise _diverged(f"step {path} was {earlier.name}, and is now {name}")
        # A prompt may differ, since it tells of rights and data as they are now.
        if earlier.input != given and kind != MODEL:
            raise _diverged(f"step {path}, {name}, has other input than it had at first")
        return earlier._asdict()

    def end(self, path: str, kind: str, seconds: float, outcome: Json) -> None:
        """`outcome` holds the `status`, and the `output` or the `error`."""
        values = {**outcome, "seconds": round(seconds, 4)}
        if kind == MODEL and (output := outcome.get("output")):
            values |= {name: output[name] for name in ("input_tokens", "output_tokens")}
        with self._state.transaction() as connection:
            connection.execute(self._change(path), values)

    def cancel_waiting(self, connection: sa.Connection, error: Json) -> None:
        waiting = steps.update().where(self._own, steps.c.status == "waiting")
        connection.execute(waiting, {"status": "cancelled", "error": error})

    def receipts(self, beneath: str = "") -> list[Json]:
        query = sa.select(steps.c.path, steps.c.output).where(
            self._own,
            steps.c.kind == COMMIT,
            steps.c.status == "done",
            steps.c.path.startswith(f"{beneath}." if beneath else ""),
        )
        return [receipt for row in self._in_order(query) for receipt in row["output"]["receipts"]]

    def has_open_commit(self, beneath: str) -> bool:
        query = sa.select(steps.c.path).where(
            self._own,
            steps.c.kind == COMMIT,
            steps.c.status == "running",
            steps.c.path.startswith(f"{beneath}."),
        )
        return bool(self._in_order(query))

    def usage(self) -> Json:
        query = sa.select(
            sa.func.count().label("model_calls"),
            sa.func.coalesce(sa.func.sum(steps.c.input_tokens), 0).label("input_tokens"),
            sa.func.coalesce(sa.func.sum(steps.c.output_tokens), 0).label("output_tokens"),
        ).where(self._own, steps.c.kind == MODEL)
        with self._state.transaction() as connection:
            return connection.execute(query).one()._asdict()

    def tree(self) -> list[Json]:
        """The steps in order, each holding its own under `steps`."""
        by_path: dict[str, Json] = {"": {"steps": []}}
        for row in self._in_order(steps.select().where(self._own)):
            del row["run"]
            parent = by_path[row["path"].rpartition(".")[0]]
            step: Json = row | {"error": public_error(row["error"]), "steps": []}
            by_path[row["path"]] = parent if row["kind"] == NOTE else step
            if row["kind"] != NOTE:
                parent["steps"].append(step)
        return list(by_path[""]["steps"])

    def _change(self, path: str) -> sa.Update:
        return steps.update().where(self._own, steps.c.path == path)

    def _in_order(self, query: sa.Executable) -> list[Json]:
        with self._state.transaction() as connection:
            rows = [row._asdict() for row in connection.execute(query)]
        return sorted(rows, key=lambda row: [int(part) for part in row["path"].split(".")])


def _diverged(cause: str) -> DeskhandError:
    return DeskhandError(f"The run cannot be carried on: {cause}.", code="run_diverged")
