"""The list of runs: how each began and ended."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from deskhand.core.errors import InputError, shortened
from deskhand.core.principal import ADMIN
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.runs.journal import Journal
from deskhand.runs.result import Result, Status, public_error
from deskhand.runs.state import State, timestamp
from deskhand.runs.tables import runs, snapshots

_SUMMARY = [column for column in runs.c if column.name != "output"]


@dataclass(frozen=True)
class RunRequest:
    id: str
    action: str
    input: Any
    user_name: str
    conversation: str | None
    snapshot: str
    started_at: str


class RunLog:
    def __init__(self, state: State) -> None:
        self._state = state

    def keep_snapshot(self, workspace: Workspace) -> None:
        """Asks every time, so that a database that is down fails here: DBOS would wait for it."""
        kept = sa.select(snapshots.c.hash).where(snapshots.c.hash == workspace.hash)
        with self._state.transaction() as connection:
            if connection.scalar(kept) is None:
                row = {"hash": workspace.hash, "documents": workspace.snapshot}
                connection.execute(self._state.insert_once(snapshots), row)

    def snapshot(self, snapshot_hash: str) -> list[Json]:
        query = sa.select(snapshots.c.documents).where(snapshots.c.hash == snapshot_hash)
        with self._state.transaction() as connection:
            return list(connection.execute(query).scalar_one())

    def begin(self, request: RunRequest) -> bool:
        """Record a run's start, once. False where it has already ended."""
        with self._state.transaction() as connection:
            connection.execute(self._state.insert_once(runs), vars(request) | {"status": "running"})
            status = connection.scalar(sa.select(runs.c.status).where(runs.c.id == request.id))
        return bool(status == "running")

    def end(self, run_id: str, status: Status, **outcome: Json) -> None:
        still_running = runs.update().where(runs.c.id == run_id, runs.c.status == "running")
        with self._state.transaction() as connection:
            connection.execute(
                still_running, {"status": status, "ended_at": timestamp(), **outcome}
            )

    def result(self, run_id: str, viewer: str = ADMIN) -> Result:
        run = self._find(run_id, viewer)
        journal = Journal(self._state, run.id)
        return Result(
            run=run.id,
            status=run.status,
            conversation=run.conversation,
            output=run.output or {},
            error=public_error(run.error),
            usage=journal.usage(),
            receipts=journal.receipts(),
        )

    def trace(self, run_id: str, viewer: str) -> Json:
        run = self._find(run_id, viewer)
        journal = Journal(self._state, run.id)
        return _summary(run) | {"usage": journal.usage(), "steps": journal.tree()}

    def recent(self, viewer: str, limit: int) -> list[Json]:
        query = sa.select(*_SUMMARY).where(_visible_to(viewer)).order_by(runs.c.started_at.desc())
        with self._state.transaction() as connection:
            return [_summary(run) for run in connection.execute(query.limit(limit))]

    def _find(self, run_id: str, viewer: str) -> Any:
        query = runs.select().where(runs.c.id == run_id, _visible_to(viewer))
        with self._state.transaction() as connection:
            run = connection.execute(query).first() if run_id.isprintable() else None
        if run is None:
            raise InputError(
                f"There is no run {shortened(run_id)}. `deskhand runs` lists them.",
                code="unknown_run",
            )
        return run


def _visible_to(viewer: str) -> sa.ColumnElement[bool]:
    return sa.true() if viewer == ADMIN else runs.c.user_name == viewer


def _summary(run: Any) -> Json:
    shared = ("action", "status", "conversation", "snapshot", "started_at", "ended_at", "input")
    summary = {"run": run.id, "user": run.user_name} | {key: getattr(run, key) for key in shared}
    return summary | {"error": public_error(run.error)}
