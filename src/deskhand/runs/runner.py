"""Starts runs, and carries on those that were answered or that a dead process left behind."""

import asyncio
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from deskhand.core.clock_shift import ClockShift
from deskhand.core.context import Services, Visitor
from deskhand.core.durations import Duration, seconds_in
from deskhand.core.environment import Secrets
from deskhand.core.errors import DeskhandError, InputError, Refused
from deskhand.core.loader import LiveWorkspace, restore_workspace
from deskhand.core.pause import Paused
from deskhand.core.principal import ADMIN, Principal
from deskhand.core.values import Json, plain, to_text
from deskhand.core.workspace import Workspace
from deskhand.runs.claim import Claim
from deskhand.runs.context import Dispatch, Run, StepContext, status_of, stored_error
from deskhand.runs.following import PassingEvents
from deskhand.runs.journal import Journal
from deskhand.runs.log import RunLog, RunRequest, Segment
from deskhand.runs.loop import BackgroundLoop
from deskhand.runs.pauses import Answer, Pauses, due_runs
from deskhand.runs.result import Result
from deskhand.runs.segments import run_of
from deskhand.runs.state import State, StateAway, timestamp
from deskhand.runs.stopping import Interrupter
from deskhand.runs.trial import Trial
from deskhand.runs.watchers import Listener, Watchers

if TYPE_CHECKING:
    from deskhand.runs.durable import Host

MAX_INPUT = 10_000_000
SECONDS_FOR_A_REPEAT = 300
_INTERRUPTED = DeskhandError(
    "The run was interrupted again and again, and has been given up. It may be what ends its "
    "process, as by using up the memory. Look in the workers' logs, and then retry it.",
    code="interrupted",
)


class Runner:
    def __init__(
        self,
        definitions: LiveWorkspace,
        services: Services,
        dispatch: Dispatch,
        find_principal: Callable[[Workspace, str], Principal],
    ) -> None:
        self._definitions, self._services = definitions, services
        self._dispatch, self._find_principal = dispatch, find_principal
        self._state, self._log = services[State], services[RunLog]
        self._listeners: dict[str, Listener | None] = {}
        self._loop, self._interrupter = BackgroundLoop(), Interrupter(self._state)

    def caller(self, user: str) -> Visitor:
        """A user, outside any run, with today's definitions."""
        workspace = self._definitions.current()
        principal = self._find_principal(workspace, user)
        now = datetime.now(UTC) + self._services[ClockShift].by
        return Visitor(workspace, principal, now, self._services)

    def request(
        self,
        action: str,
        given: Any,
        user: str,
        conversation: str | None = None,
        texts: Mapping[str, str] | None = None,
        run_id: str | None = None,
        expires: Duration | None = None,
    ) -> RunRequest:
        if len(to_text([given, texts] if texts else given)) > MAX_INPUT:
            raise InputError(f"The input is over {MAX_INPUT:,} characters as JSON.")
        workspace = self._definitions.current()
        self._log.keep_snapshot(workspace)
        return RunRequest(
            id=run_id or _new_id(),
            action=action,
            input=workspace.secrets().mask(plain(given)),
            user_name=user,
            conversation=conversation,
            snapshot=workspace.hash,
            started_at=timestamp(),
            texts=workspace.secrets().mask(plain(texts)),
            expires=checked_expiry(expires),
        )

    def run(self, request: RunRequest, listener: Listener | None) -> Result:
        """Of several segments that would begin one run, the log lets the first go on."""
        self._run_here(_segment(request), listener)
        return self._log.result(request.id)

    def enqueue(self, request: RunRequest, *, notifying: bool = True) -> Result:
        self._leave_for_a_worker(_segment(request, in_background=notifying))
        return self._log.result(request.id)

    def outcome(self, run: str, *, wait: bool = True) -> Result:
        """The result of a run that another request may still be carrying out."""
        give_up_at = time.monotonic() + SECONDS_FOR_A_REPEAT * wait
        while self._log.status(run) == "running" and time.monotonic() < give_up_at:
            self._state.require_open()
            time.sleep(0.05)
        return self._log.result(run)

    def carry_on(
        self, request: RunRequest, answer: Answer, listener: Listener | None, in_background: bool
    ) -> Result:
        """The segment is on DBOS's record before it takes the answer, so a crash loses neither."""
        segment = _segment(request, answer, in_background)
        self._leave_for_a_worker(segment) if in_background else self._run_here(segment, listener)
        if not Pauses(self._state, request.id).was_answered_in(segment.id):
            cause = f"The run {request.id} has been answered already, or has been cancelled."
            raise Refused(cause, code="not_waiting")
        return self._log.result(request.id)

    def retry(self, request: RunRequest, listener: Listener | None, in_background: bool) -> Result:
        """Of several who try at once, the log lets one go on."""
        run = self._log.find(request.id, ADMIN)
        if run.status != "failed":
            cause = f"Only a failed run can be tried again, and the run {run.id} is {run.status}."
            raise Refused(cause, code="not_failed")
        segment = replace(_segment(request, None, in_background), follows=run.segment)
        self._leave_for_a_worker(segment) if in_background else self._run_here(segment, listener)
        return self._log.result(request.id)

    def wake(self) -> None:
        """Queue the waiting runs whose time or event has come."""
        self._log.expire()
        for run, last in due_runs(self._state):
            segment = _segment(self._log.request(run, ADMIN), in_background=True)
            self._leave_for_a_worker(replace(segment, follows=last))

    def serving(self, poll_seconds: float) -> AbstractContextManager[Callable[[], object]]:
        return self._host.serving(self._state, self._execute, self._give_up, poll_seconds)

    def recover(self, silent_for: float) -> list[Result]:
        segments = self._host.recover(self._state, self._execute, self._give_up, silent_for)
        runs = dict.fromkeys(map(run_of, segments))
        return [self._log.result(run) for run in runs]

    def close(self) -> None:
        """Waits for the runs in flight."""
        self._state.refuse_new_runs()
        if "_host" in vars(self):
            self._host.release(self._state)
        self._loop.close()

    @cached_property
    def _host(self) -> "Host":
        """Imported at the first run, which spares the commands that only read a quarter second."""
        from deskhand.runs.durable import host

        return host

    def _leave_for_a_worker(self, segment: Segment) -> None:
        self._host.enqueue(self._state, segment.lane, segment.to_json(), self._execute)
        self._log.begin(segment)

    def _run_here(self, segment: Segment, listener: Listener | None) -> None:
        self._listeners[segment.id] = listener
        try:
            self._host.run(self._state, segment.to_json(), self._execute)
        except KeyboardInterrupt:
            self._cancel(segment)
        finally:
            del self._listeners[segment.id]

    def _execute(self, stored: Json) -> None:
        segment, claim = Segment.from_json(stored), Claim()
        try:
            if self._log.begin(segment, claim):
                with self._services[Watchers].watching(segment) as watchers:
                    listeners = [*watchers, *filter(None, [self._listeners.get(segment.id)])]
                    self._loop.run(self._carry_out(segment, claim, listeners))
        except KeyboardInterrupt:
            self._cancel(segment)

    def _give_up(self, stored: Json) -> None:
        self._log.end(Segment.from_json(stored), "failed", error=_INTERRUPTED.to_json())

    def _cancel(self, segment: Segment) -> None:
        """Wherever Ctrl-C lands, the run is recorded as ended, so that no recovery takes it up."""
        self._log.begin(segment)
        self._log.end(segment, "cancelled")

    async def _carry_out(self, segment: Segment, claim: Claim, listeners: list[Listener]) -> None:
        today, request = await asyncio.to_thread(self._definitions.current), segment.request
        secrets = today.secrets()
        end = partial(self._log.end, segment, claim=claim)
        try:
            run = partial(self._run_of, today, secrets, segment, claim, listeners)
            context = await asyncio.to_thread(lambda: StepContext(run()))
            async with self._interrupter.watching(request.id, claim):
                output = await context.call(request.action, request.input)
        except StateAway:
            raise
        except Paused:
            await asyncio.to_thread(end, "waiting")
        except Exception as error:
            await asyncio.to_thread(end, status_of(error), error=stored_error(error, secrets))
        else:
            await asyncio.to_thread(end, "done", output=output)

    def _principal(self, trial: Trial | None, user: str) -> Principal:
        find = partial(self._find_principal, self._definitions.current())
        return trial.principal(find) if trial else find(user)

    def _run_of(
        self,
        today: Workspace,
        secrets: Secrets,
        segment: Segment,
        claim: Claim,
        listeners: list[Listener],
    ) -> Run:
        workspace, request = today, segment.request
        if workspace.hash != request.snapshot:
            workspace = restore_workspace(self._log.snapshot(request.snapshot), workspace)
        journal = Journal(self._state, request.id, claim)
        return Run(
            request=request,
            workspace=workspace,
            services=self._services,
            claim=claim,
            journal=journal,
            pauses=Pauses(self._state, request.id, request.expires),
            secrets=secrets,
            dispatch=self._dispatch,
            read_principal=partial(self._principal, Trial.of(request.origin)),
            listeners=[
                *listeners,
                partial(self._services[PassingEvents].note, request.id, journal),
            ],
        )


def checked_expiry(expires: Duration | None) -> float | None:
    try:
        return None if expires is None else seconds_in(expires)
    except ValueError as error:
        raise InputError(str(error)) from None


def _segment(
    request: RunRequest, answer: Answer | None = None, in_background: bool = False
) -> Segment:
    return Segment(f"{request.id}:{_new_id()}", request, answer, in_background)


def _new_id() -> str:
    return uuid.uuid4().hex[:16]
