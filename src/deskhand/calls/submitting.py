"""A surface's request to begin a run, or to answer one."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, astuple, dataclass, replace
from typing import Any

from deskhand.calls.dispatch import checked_input, find_action, insist_on_grant
from deskhand.calls.handing_in import checked_texts, with_uploads
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.durations import Duration
from deskhand.core.errors import Refused
from deskhand.core.origin import Origin
from deskhand.core.values import Json, refuse_deep
from deskhand.data.table import require_reachable
from deskhand.runs.answers import Said
from deskhand.runs.inbox import Inbox
from deskhand.runs.log import RunRequest
from deskhand.runs.pauses import Pauses
from deskhand.runs.request_keys import first_plan
from deskhand.runs.result import Result
from deskhand.runs.runner import Runner
from deskhand.runs.state import State
from deskhand.runs.trial import Trial
from deskhand.runs.watchers import Listener


@dataclass(frozen=True)
class Submission:
    caller: Caller
    runner: Runner
    idempotency_key: str | None = None
    listener: Listener | None = None
    in_background: bool = False
    checks_first: bool = False
    """A call that is forbidden or wrong is then turned away, and leaves no run."""
    trial: Trial | None = None

    def call(
        self, name: str, given: Any, texts: Mapping[str, str] | None, expires: Duration | None
    ) -> Result:
        request = self.request(action := find_action(self.caller, name), given, texts, expires)
        asked = [request.action, request.input, request.texts, request.expires]
        request = replace(request, **self.plan(asked, lambda: {"id": request.id}))
        return self.queue(action, request) if self.in_background else self.begin(request)

    def queue(self, action: Action, request: RunRequest) -> Result:
        """An agent gets a conversation of its own, which has the run's id."""
        if action.open_conversation:
            action.open_conversation(self.caller, request.id, request.input)
            request = replace(request, conversation=request.id)
        return self.runner.enqueue(request)

    def retry(self, run: str) -> Result:
        request = self._inbox().own_request(run, "retry")
        return self.runner.retry(request, self.listener, self.in_background)

    def answer(self, run: str, pause: str | None, said: Said) -> Result:
        inbox = self._inbox()
        request = inbox.request(run)

        def checked_pause() -> Json:
            awaited = inbox.awaited(request, pause)
            return {"pause": inbox.answer(request, awaited, said).pause}

        plan = self.plan([run, pause, *astuple(said)], checked_pause)
        return self.settle(run, plan["pause"], said)

    def request(
        self, action: Action, given: Any, texts: Mapping[str, str] | None, expires: Duration | None
    ) -> RunRequest:
        refuse_deep(given, "The input")
        given = {} if given is None else with_uploads(self.caller, given)
        user, texts = self.caller.principal.owner, checked_texts(self.caller, texts)
        request = self.runner.request(action.name, given, user, texts=texts, expires=expires)
        if self.checks_first:
            insist_on_grant(self.caller, action)
            checked_input(action.described_for(self.caller), request.input)
        if self.trial is None:
            return request
        origin = asdict(Origin(trial=asdict(self.trial)))
        return replace(request, snapshot=self.trial.snapshot, origin=origin)

    def plan(self, asked: Any, make: Callable[[], Json]) -> Json:
        """What to do: for a key that has been seen, whatever was planned then."""
        if self.idempotency_key is None:
            return make()
        state, user = self.caller.services[State], self.caller.principal.owner
        asked = [asked, self.trial.user] if self.trial else asked
        return first_plan(state, user, self.idempotency_key, asked, make)

    def begin(self, request: RunRequest) -> Result:
        if self.in_background:
            return self.runner.enqueue(request)
        result = self.runner.run(request, self.listener)
        return self.runner.outcome(request.id) if self.idempotency_key else result

    def settle(self, run: str, pause: str, said: Said) -> Result:
        inbox = self._inbox()
        request = inbox.request(run)
        try:
            result = self._carry_on(inbox, request, pause, said)
        except Refused:
            if not self._repeats_an_answer(run, pause):
                raise
            result = self.runner.outcome(run, wait=not self.in_background)
        return inbox.shown(result, request)

    def _carry_on(self, inbox: Inbox, request: RunRequest, pause: str, said: Said) -> Result:
        """An answer to another of the run's pauses may get in first. This one then comes next."""
        listener = self.listener if inbox.owns(request.user_name) else None
        pauses = Pauses(self.caller.services[State], request.id)
        while True:
            awaited = inbox.awaited(request, pause)
            answer = inbox.answer(request, awaited, said)
            if answer.value.get("approve") is not False:
                require_reachable(self.caller, awaited.table)
            try:
                return self.runner.carry_on(request, answer, listener, self.in_background)
            except Refused:
                if pause not in (each.id for each in pauses.unanswered()):
                    raise

    def _repeats_an_answer(self, run: str, pause: str) -> bool:
        pauses, user = Pauses(self.caller.services[State], run), self.caller.principal.owner
        return self.idempotency_key is not None and pauses.was_answered_by(user, pause)

    def _inbox(self) -> Inbox:
        asker = self.runner.caller(self.trial.by) if self.trial else self.caller
        return Inbox(self.caller.services[State], asker.principal)
