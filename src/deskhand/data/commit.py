"""Runs a write as one transaction that commits once, however often its step is tried."""

import asyncio
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from deskhand.core.context import COMMIT, REHEARSAL, Context
from deskhand.core.errors import DeskhandError, Refused, SourceError
from deskhand.core.values import Json, plain
from deskhand.data.change_feed import Changed, publish
from deskhand.data.changes import Changes
from deskhand.data.database import Databases
from deskhand.data.gate import Gate
from deskhand.data.ledger import LEDGER
from deskhand.data.session import Session
from deskhand.data.troubles import CONFLICT
from deskhand.runs.crash_points import crash_point
from deskhand.runs.state import State

_KEYS_IN_A_RECEIPT = 100
_LONGEST_PAUSE_SECONDS = 0.5

Work = Callable[[Changes], Any]

_why_not_to_write: ContextVar[str | None] = ContextVar("why_not_to_write", default=None)


class Held(Exception):
    """Raised by a write's work to roll it back, with what a person is to approve first."""

    def __init__(self, proposal: Json) -> None:
        self.proposal = proposal


class _LostAtCommit(Exception):
    """The connection broke during COMMIT. Only the ledger can say what happened."""


@contextmanager
def refusing_writes(reason: str) -> Iterator[None]:
    """Nothing that the block calls may commit, however deep it lies."""
    token = _why_not_to_write.set(reason)
    try:
        yield
    finally:
        _why_not_to_write.reset(token)


async def commit_once(context: Context, source: str, action: str, work: Work) -> Any:
    """What `work` returns, as JSON. After a conflict `work` runs again, from the start."""
    return (await commit_unless_held(context, source, action, work))["value"]


async def commit_unless_held(
    context: Context, source: str, action: str, work: Work, *, always_held: bool = False
) -> Json:
    """The `value` that `work` returned, or the proposal with which it was `held`."""
    if reason := _why_not_to_write.get():
        raise Refused(reason)

    async def in_step(step: Context) -> Json:
        await asyncio.to_thread(step.services[Databases].before_a_write, step, source)
        commit = _Commit(step, source, action, work)
        try:
            return await asyncio.to_thread(commit.rehearse if always_held else commit.carry_out)
        except Held as held:
            return {"held": held.proposal, "receipts": []}

    return await context.step(REHEARSAL if always_held else COMMIT, source, {}, in_step)


class _Commit:
    def __init__(self, step: Context, source: str, action: str, work: Work) -> None:
        self._step, self._action, self._work = step, action, work
        self._gate = Gate(step, source)

    def carry_out(self) -> Json:
        try:
            result = self._after_an_interruption() if self._step.resumed else self._write()
        except _LostAtCommit:
            result = self._after_an_interruption()
        crash_point("after_commit")
        publish(self._step.services[State], self._step.run_id, self._step.path, result["changes"])
        return {"value": result["value"], "receipts": result["receipts"]}

    def rehearse(self) -> Json:
        """No try of this step can have committed, so the ledger is not asked."""
        return self._until_no_conflict()

    def _after_an_interruption(self) -> Json:
        try:
            return self._recorded() or self._write()
        except (SourceError, _LostAtCommit):
            raise SourceError(
                f"The write was interrupted, and '{self._gate.database.source.name}' cannot be "
                "asked how it ended. It was written whole or not at all: look for the run "
                f"{self._step.run_id} in the table {LEDGER} before you try again.",
                code="outcome_unknown",
            ) from None

    def _write(self) -> Json:
        """The ledger's key lets one try of a step commit. Any other fails, and finds it there.

        Reading the ledger inside the transaction would make any two writes conflict.
        """
        try:
            return self._until_no_conflict()
        except SourceError:
            raise
        except Held:
            # What looks like a change by someone else may be another try's own write.
            if earlier := self._recorded():
                return earlier
            raise
        except DeskhandError:
            with suppress(SourceError):
                if earlier := self._recorded():
                    return earlier
            raise

    def _recorded(self) -> Json | None:
        with self._gate.session() as session, session.role.set_aside():
            return session.ledger().recorded(self._step.run_id, self._step.path)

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

    def _attempt(self) -> Json:
        with self._gate.session(writing=True) as session:
            ledger, changes = session.ledger(), Changes(session, self._action)
            with session.role.set_aside():
                ledger.create_if_missing()
            value = self._work(changes)
            receipts = _receipts(self._action, changes.made)
            made = [vars(change) for change in changes.made]
            result: Json = plain({"value": value, "receipts": receipts, "changes": made})
            with session.role.set_aside():
                ledger.record(self._step.run_id, self._step.path, result)
            self._step.require_the_claim()
            crash_point("before_commit")
            _commit(session)
            return result


def _commit(session: Session) -> None:
    try:
        with session.database.explaining(session.sight.unmentionable()):
            session.connection.commit()
    except SourceError as error:
        if error.code == SourceError.code:
            raise _LostAtCommit from None
        raise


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
