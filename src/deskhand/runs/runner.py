"""Starts runs, and carries on those that a dead process left behind."""

import asyncio
import uuid
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from deskhand.core.context import Services
from deskhand.core.environment import Secrets
from deskhand.core.errors import InputError
from deskhand.core.loader import LiveWorkspace, restore_workspace
from deskhand.core.principal import Principal
from deskhand.core.values import Json, plain, to_text
from deskhand.core.workspace import Workspace
from deskhand.runs.context import Dispatch, Listener, Run, StepContext, stored_error
from deskhand.runs.journal import Journal
from deskhand.runs.log import RunLog, RunRequest
from deskhand.runs.loop import BackgroundLoop
from deskhand.runs.result import Result
from deskhand.runs.state import State, timestamp

if TYPE_CHECKING:
    from deskhand.runs.durable import Host

MAX_INPUT = 10_000_000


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
        self._loop = BackgroundLoop()

    def run(
        self,
        action: str,
        given: Any,
        user: str,
        conversation: str | None,
        listener: Listener | None,
    ) -> Result:
        request = self._request(action, given, user, conversation)
        self._listeners[request.id] = listener
        try:
            self._host.run(self._state, vars(request), self._execute)
        except KeyboardInterrupt:
            self._cancel(request)
        finally:
            del self._listeners[request.id]
        return self._log.result(request.id)

    def recover(self, silent_for: float) -> list[Result]:
        recovered = self._host.recover(self._state, self._execute, silent_for)
        return [self._log.result(run) for run in recovered]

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

    def _request(self, action: str, given: Any, user: str, conversation: str | None) -> RunRequest:
        if len(to_text(given)) > MAX_INPUT:
            raise InputError(f"The input is over {MAX_INPUT:,} characters as JSON.")
        workspace = self._definitions.current()
        self._log.keep_snapshot(workspace)
        return RunRequest(
            id=uuid.uuid4().hex[:16],
            action=action,
            input=workspace.secrets().mask(plain(given)),
            user_name=user,
            conversation=conversation,
            snapshot=workspace.hash,
            started_at=timestamp(),
        )

    def _execute(self, stored_request: Json) -> None:
        request = RunRequest(**stored_request)
        try:
            if self._log.begin(request):
                self._loop.run(self._carry_out(request))
        except KeyboardInterrupt:
            self._cancel(request)

    def _cancel(self, request: RunRequest) -> None:
        """Wherever Ctrl-C lands, the run is recorded as ended, so that no recovery takes it up."""
        self._log.begin(request)
        self._log.end(request.id, "cancelled")

    async def _carry_out(self, request: RunRequest) -> None:
        secrets = self._definitions.current().secrets()
        end = partial(self._log.end, request.id)
        try:
            context = StepContext(self._run_of(request, secrets))
            output = await context.call(request.action, request.input)
        except Exception as error:
            await asyncio.to_thread(end, "failed", error=stored_error(error, secrets))
        else:
            await asyncio.to_thread(end, "done", output=output)

    def _run_of(self, request: RunRequest, secrets: Secrets) -> Run:
        workspace = self._definitions.current()
        if workspace.hash != request.snapshot:
            workspace = restore_workspace(self._log.snapshot(request.snapshot), workspace)
        return Run(
            request=request,
            workspace=workspace,
            services=self._services,
            journal=Journal(self._state, request.id),
            secrets=secrets,
            dispatch=self._dispatch,
            read_principal=lambda user: self._find_principal(self._definitions.current(), user),
            listener=self._listeners.get(request.id),
        )
