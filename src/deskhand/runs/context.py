"""The Context that actions get: it numbers their steps, and journals or replays each."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any

import sqlalchemy as sa

from deskhand.core.clock_shift import ClockShift
from deskhand.core.context import COMMIT, EFFECTS, NOTE, PAUSE, STAGE, Context, Event, Services
from deskhand.core.definition import ACTION
from deskhand.core.environment import Secrets
from deskhand.core.errors import DeskhandError, Rejected, SourceError
from deskhand.core.origin import Origin
from deskhand.core.pause import Paused, Waiting
from deskhand.core.principal import Principal
from deskhand.core.tries import ONCE, Tries
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.runs import stages
from deskhand.runs.claim import Claim
from deskhand.runs.crash_points import crash_point
from deskhand.runs.journal import CANCELLED, Journal
from deskhand.runs.log import RunRequest
from deskhand.runs.pauses import Pauses
from deskhand.runs.reopening import PASSED_BY, WITHDRAWN
from deskhand.runs.result import Status, expected
from deskhand.runs.state import StateAway
from deskhand.runs.watchers import Listener

MAX_NESTING = 40
_SECONDS_TO_RECORD_AN_OUTCOME = 60

Dispatch = Callable[[Context, str, Mapping[str, Any], bool], Awaitable[Json]]
Work = Callable[[Context], Awaitable[Json]]

logger = logging.getLogger("deskhand")


@dataclass(frozen=True)
class Run:
    """What all steps of one run share."""

    request: RunRequest
    workspace: Workspace
    services: Services
    claim: Claim
    journal: Journal
    pauses: Pauses
    secrets: Secrets
    dispatch: Dispatch
    read_principal: Callable[[str], Principal]
    listeners: list[Listener]
    have_waited: set[str] = field(default_factory=set)
    """The paths of the steps that have a child which waits."""


@dataclass(frozen=True)
class _Frame:
    """What a step hands down to its own."""

    now: str
    conversation: str | None
    deadline: str | None = None


@dataclass(frozen=True)
class _Step:
    path: str
    kind: str
    name: str
    given: Any
    work: Work
    frame: _Frame
    tries: Tries = ONCE


class StepContext:
    def __init__(
        self, run: Run, path: str = "", frame: _Frame | None = None, *, resumed: bool = False
    ) -> None:
        self._run = run
        self._frame = frame or _Frame(run.request.started_at, run.request.conversation)
        self._steps_begun = 0
        self.path = path
        self.resumed = resumed
        self.run_id = run.request.id
        self.conversation = self._frame.conversation
        self.texts = run.request.texts or {}
        self.origin = Origin(**run.request.origin or {})
        self.workspace = run.workspace
        self.services = run.services
        self.now = datetime.fromisoformat(self._frame.now) + run.services[ClockShift].by
        self.principal = run.read_principal(run.request.user_name)

    async def call(self, action: str, given: Mapping[str, Any]) -> Json:
        return await self._run.dispatch(self, action, given, True)

    async def use(self, action: str, given: Mapping[str, Any]) -> Json:
        return await self._run.dispatch(self, action, given, False)

    async def step(self, kind: str, name: str, given: Any, work: Work) -> Json:
        attempt = self._journalled(self._next(kind, name, given, work))
        return _output_of(await (_to_its_end(attempt) if kind == COMMIT else attempt))

    async def stage(
        self, name: str, work: Work, tries: Tries = ONCE, *, apart: bool = False
    ) -> Json:
        frame = replace(self._frame, conversation=None) if apart else self._frame
        step = replace(self._next(STAGE, name, {}, work), frame=frame, tries=tries)
        while (outcome := await self._journalled(step))["status"] == "again":
            pass
        return _output_of(outcome)

    async def pause(self, waiting: Waiting) -> Json:
        shown = self._run.secrets.mask(plain(waiting.shown()))

        async def answer(step: Context) -> Json:
            ask = partial(self._run.pauses.answer_or_ask, step.path, waiting, shown)
            if (given := await asyncio.to_thread(ask, self._frame.deadline)) is None:
                raise Paused
            return given

        return await self.step(PAUSE, waiting.type, shown, answer)

    async def withdraw(self, path: str) -> None:
        with self._run.claim.void_after_trouble():
            await asyncio.to_thread(self._run.journal.give_up, path, WITHDRAWN)

    async def receipts(self) -> list[Json]:
        return await asyncio.to_thread(self._run.journal.receipts, self.path)

    def require_the_claim(self, within: sa.Connection | None = None) -> None:
        self._run.journal.require_the_claim(within)

    def emit(self, event_type: str, data: Json) -> None:
        self._tell(Event(event_type, self.path, data))

    def _next(self, kind: str, name: str, given: Any, work: Work) -> _Step:
        if self.path.count(".") >= MAX_NESTING:
            raise DeskhandError(
                f"Calls are nested more than {MAX_NESTING} deep, at {name}.", code="too_deep"
            )
        self._steps_begun += 1
        path = f"{self.path}.{self._steps_begun}".lstrip(".")
        return _Step(path, kind, name, self._run.secrets.mask(plain(given)), work, self._frame)

    async def _journalled(self, step: _Step) -> Json:
        with self._run.claim.void_after_trouble():
            return await self._replayed_or_done(step)

    async def _replayed_or_done(self, step: _Step) -> Json:
        path, kind, journal = step.path, step.kind, self._run.journal
        about = {"kind": kind, "name": step.name}
        begin = partial(journal.begin, path, kind, step.name, step.given, acts=self._acts(step))
        row = await asyncio.to_thread(begin)
        if row["status"] not in ("new", "running", "waiting"):
            return row
        self._tell(Event("started", path, {**about, "input": step.given}))
        began = time.perf_counter() - (row["seconds"] or 0)
        try:
            outcome = await self._outcome(step, row)
        except asyncio.CancelledError:
            cancelled = {"status": "cancelled", "error": CANCELLED.to_json()}
            self._end(step, row, time.perf_counter() - began, cancelled)
            raise
        crash_point(f"before_journal:{kind}")
        end = partial(self._end, step, row, time.perf_counter() - began, outcome)
        is_over = await asyncio.to_thread(end if kind == STAGE else partial(self._patiently, end))
        crash_point(f"after_journal:{kind}")
        self._tell(Event("finished", path, {**about, **outcome}))
        return outcome if is_over else {"status": "again"}

    def _patiently(self, end: Callable[[], bool]) -> bool:
        """A web service's reply cannot be had again, so it waits out a restart of the state."""
        give_up_at = time.monotonic() + _SECONDS_TO_RECORD_AN_OUTCOME
        while time.monotonic() < give_up_at and not self._run.claim.is_void:
            with suppress(StateAway):
                return end()
            time.sleep(0.2)
        return end()

    def _acts(self, step: _Step) -> bool:
        """Whether it changes something itself. An action that calls others leaves that to them."""
        action = self.workspace.actions.get(step.name)
        if action is None or action.kind != step.kind:
            return step.kind in EFFECTS
        if action.kind == "agent":
            return self.workspace.named(ACTION, action.name).kind == "external_agent"
        return action.writes and not action.uses

    def _end(self, step: _Step, row: Json, seconds: float, outcome: Json) -> bool:
        """False where the step is to be tried again."""
        journal, waits = self._run.journal, outcome["status"] == "waiting"
        if waits:
            self._run.have_waited.add(self.path)
        elif row["status"] != "new" or step.path in self._run.have_waited:
            journal.give_up(step.path, PASSED_BY, only_beneath=True)
        is_over = not stages.deserves_another(row, outcome, step.tries)
        again = None if is_over else ((row["tries"] or 0) + 1, step.tries.delay)
        journal.end(step.path, step.kind, seconds, outcome, again)
        return is_over

    async def _outcome(self, step: _Step, row: Json) -> Json:
        resumed, journal = row["status"] == "running", self._run.journal
        try:
            output = await self._work(step, row)
        except Paused:
            return {"status": "waiting"}
        except StateAway:
            raise
        except Exception as error:
            failure = expected(error)
            if resumed and await asyncio.to_thread(journal.has_open_commit, step.path):
                failure = _with_a_write_in_doubt(failure, self.run_id)
            return {"status": status_of(failure), "error": stored_error(failure, self._run.secrets)}
        return {"status": "done", "output": self._run.secrets.mask(plain(output))}

    async def _work(self, step: _Step, row: Json) -> Json:
        frame, deadline = step.frame, stages.deadline_of(row, step.tries)
        if step.kind == STAGE:
            await self._until_its_turn(step, row["tried_at"])
            soonest = min(filter(None, [frame.deadline, deadline]), default=None)
            frame = replace(frame, now=row["started_at"], deadline=soonest)
        # It reads the user's rights, which looks at files and may ask the state.
        context = await asyncio.to_thread(
            StepContext, self._run, step.path, frame, resumed=row["status"] == "running"
        )
        if deadline is None or step.tries.limit is None:
            return await step.work(context)
        return await stages.in_time(partial(step.work, context), step.tries.limit, deadline)

    async def _until_its_turn(self, step: _Step, due_at: str | None) -> None:
        seconds = stages.seconds_until(due_at) if due_at else 0
        if seconds > stages.LONGEST_DELAY_IN_MEMORY:
            waiting = Waiting("time", f"{step.name} has failed, and will be tried again.")
            hold = partial(self._run.pauses.hold, f"{step.path}.0", replace(waiting, until=due_at))
            await asyncio.to_thread(hold, step.frame.deadline)
            raise Paused
        await asyncio.sleep(max(seconds, 0))

    def _tell(self, event: Event) -> None:
        for listener in self._run.listeners if event.data.get("kind") != NOTE else ():
            try:
                listener(event)
            except Exception:
                logger.exception("A listener failed. The run goes on.")


def _output_of(outcome: Json) -> Json:
    if outcome["status"] == "waiting":
        raise Paused
    if outcome["status"] != "done":
        raise DeskhandError.from_json(outcome["error"])
    return dict(outcome["output"])


def status_of(error: Exception) -> Status:
    if isinstance(error, DeskhandError) and error.code == CANCELLED.code:
        return "cancelled"
    return "rejected" if isinstance(error, Rejected) else "failed"


def stored_error(error: Exception, secrets: Secrets) -> Json:
    failure = expected(error)
    return failure.to_json() | {"message": secrets.mask_message(failure.message)}


def _with_a_write_in_doubt(failure: DeskhandError, run_id: str) -> DeskhandError:
    """A replay can be refused before it reaches a write that the dead process had committed."""
    return SourceError(
        f"The run was interrupted in a write, and cannot go on: {failure.message} The write was "
        f"made whole or not at all: look for the run {run_id} in the table deskhand_ledger.",
        code="outcome_unknown",
    )


async def _to_its_end(attempt: Awaitable[Json]) -> Json:
    """A commit cannot be called back, so a cancelled run waits to record how it ended."""
    task = asyncio.ensure_future(attempt)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await task
        raise
