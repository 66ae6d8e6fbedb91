"""Runs a write as one transaction that commits once, however often its step is tried."""

import asyncio
import random
import time
from collections.abc import Callable
from typing import Any

from deskhand.core.context import COMMIT, Context
from deskhand.core.errors import SourceError
from deskhand.core.values import Json, plain
from deskhand.data.change_feed import publish
from deskhand.data.changes import Changed, Changes
from deskhand.data.gate import Gate
from deskhand.data.ledger import Ledger
from deskhand.data.troubles import CONFLICT
from deskhand.runs.crash_points import crash_point
from deskhand.runs.state import State

_KEYS_IN_A_RECEIPT = 100
_LONGEST_PAUSE_SECONDS = 0.5

Work = Callable[[Changes], Any]


class _LostAtCommit(Exception):
    """The connection broke during COMMIT. Only the ledger can say what happened."""


async def commit_once(context: Context, source: str, action: str, work: Work) -> Any:
    """What `work` returns, as JSON. After a conflict `work` runs again, from the start."""

    async def in_step(step: Context) -> Json:
        return await asyncio.to_thread(_Commit(step, source, action, work).carry_out)

    return (await context.step(COMMIT, source, {}, in_step))["value"]


class _Commit:
    def __init__(self, step: Context, source: str, action: str, work: Work) -> None:
        self._step, self._action, self._work = step, action, work
        self._gate = Gate(step, source)

    def carry_out(self) -> Json:
        try:
            result = self._until_no_conflict()
        except _LostAtCommit:
            result = self._after_losing_the_connection()
        crash_point("after_commit")
        publish(self._step.services[State], self._step.run_id, self._step.path, result["changes"])
        return {"value": result["value"], "receipts": result["receipts"]}

    def _until_no_conflict(self) -> Json:
        deadline = time.monotonic() + self._gate.database.source.timeout
        pause = 0.01
        while True:
            try:
                return self._attempt()
            except SourceError as error:
                if error.code != CONFLICT or time.monotonic() > deadline:
                    raise
            pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
            time.sleep(random.uniform(0, pause))

    def _after_losing_the_connection(self) -> Json:
        try:
            return self._until_no_conflict()
        except (SourceError, _LostAtCommit):
            raise SourceError(
                f"The connection to '{self._gate.database.source.name}' broke while the write was "
                "being committed. It was written whole or not at all: look for the run "
                f"{self._step.run_id} in the table deskhand_ledger before you try again.",
                code="outcome_unknown",
            ) from None

    def _attempt(self) -> Json:
        run, path = self._step.run_id, self._step.path
        with self._gate.session(writing=True) as session:
            ledger = Ledger(session)
            if (earlier := ledger.recorded(run, path)) is not None:
                return earlier
            changes = Changes(session, self._action)
            value = self._work(changes)
            receipts = _receipts(self._action, changes.made)
            result: Json = plain({"value": value, "receipts": receipts, "changes": changes.made})
            ledger.record(run, path, result)
            crash_point("before_commit")
            try:
                with session.database.explaining(session.sight.unmentionable()):
                    session.connection.commit()
            except SourceError as error:
                raise _LostAtCommit() if error.code == SourceError.code else error from None
            return result


def _receipts(action: str, made: list[Changed]) -> list[Json]:
    """One for each table and operation."""
    keys: dict[tuple[str, str], list[Json]] = {}
    for change in made:
        keys.setdefault((change.table, change.operation), []).append(change.shown_key)
    return [
        {
            "action": action,
            "table": table,
            "operation": operation,
            "count": len(changed),
            "keys": [key for key in changed[:_KEYS_IN_A_RECEIPT] if key],
        }
        for (table, operation), changed in keys.items()
    ]
