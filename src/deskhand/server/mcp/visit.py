"""What one MCP request may do with runs, as the user who has signed in."""

import secrets
from collections.abc import Iterator
from functools import partial

from deskhand.core.context import Visitor
from deskhand.core.errors import InputError, Refused
from deskhand.core.values import Json
from deskhand.runs.inbox import Inbox
from deskhand.runs.log import RunRequest, unknown_run
from deskhand.runs.paging import Page, Place
from deskhand.runs.request_keys import digest, first_plan
from deskhand.runs.result import Result
from deskhand.runs.state import State
from deskhand.server.mcp.catalog import Catalog
from deskhand.server.site import Site

MOST_WAITING_LISTED = 50


class Visit:
    """Its methods block."""

    def __init__(self, site: Site, asker: Visitor, toolset: str | None) -> None:
        self.site, self.asker, self.catalog = site, asker, Catalog(asker, toolset)
        self._desk, self._user, self._state = site.desk, asker.principal.name, site.services[State]
        self._inbox = Inbox(self._state, asker.principal)

    def call(self, tool: str, given: Json, key: str | None) -> Result:
        action = self.catalog.action(tool).name
        return self._desk.call(
            action, given, user=self._user, idempotency_key=key, check_first=True
        )

    def waiting(self, cursor: str | None) -> Json:
        page = Page(MOST_WAITING_LISTED, cursor).oldest_first(self._waiting_after)
        return {"runs": page["items"]} | ({"next": page["next"]} if page["next"] else {})

    def result(self, run: str) -> Result:
        return self._inbox.result(self._request(run).id)

    def cancel(self, run: str) -> Result:
        return self._inbox.cancel(self._request(run).id)

    def answer_for_a_model(
        self, run: str, pause: str, choose: str | None, text: str | None
    ) -> Result:
        waiting = self.result(run).waiting
        if waiting and waiting["id"] == pause and waiting["type"] == "approval":
            raise Refused("The run waits for an approval, which only a person can give.")
        return self.answer(run, pause, {"choose": choose, "text": text})

    def answer(self, run: str, pause: str, answer: Json) -> Result:
        """The same answer again gets what came of the first."""
        key = f"mcp-answer:{digest([self._request(run).id, pause, answer])}"
        return self._desk.answer(run, pause=pause, user=self._user, idempotency_key=key, **answer)

    def may_answer(self, run: str, pause: str) -> bool:
        """Whether this user's answer could let the run go on."""
        request = self._request(run)
        try:
            awaited = self._inbox.awaited(request, pause)
        except Refused:
            return False
        if awaited.waiting["type"] == "task":
            return False
        approvers = awaited.approvers
        return approvers is None or approvers.include(self.asker.principal, request.user_name)

    def new_request_state(self, call: Json, form: Json) -> str:
        """It is kept in the state under the user's name, so any process can take it up, and
        nobody else can."""
        token = secrets.token_urlsafe(24)
        self._kept(token, call)(lambda: form)
        return token

    def form_behind(self, request_state: str, call: Json) -> Json:
        try:
            return self._kept(request_state, call)(_no_such_state)
        except InputError:
            return _no_such_state()

    def _waiting_after(self, last: Place) -> Iterator[tuple[Place, Json]]:
        for place, entry in self._inbox.waiting_after(last):
            if self.catalog.covers(self._inbox.request(entry["run"]).action):
                yield place, entry

    def _kept(self, token: str, call: Json) -> partial[Json]:
        return partial(first_plan, self._state, self._user, f"mcp-form:{digest(token)}", call)

    def _request(self, run: str) -> RunRequest:
        request = self._inbox.request(run)
        if not self.catalog.covers(request.action):
            raise unknown_run(run)
        return request


def _no_such_state() -> Json:
    raise InputError("This requestState was not given to this user for this call.")
