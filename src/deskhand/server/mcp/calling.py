"""One `tools/call`, with the forms that its run puts to the client's person."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import anyio
from mcp import MCPError
from mcp.server import ServerRequestContext
from mcp_types import (
    CallToolRequestParams,
    CallToolResult,
    ElicitRequest,
    ElicitResult,
    InputRequiredResult,
)
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from deskhand.core.conversion import convert_all
from deskhand.core.errors import Refused
from deskhand.core.values import Json, refuse_deep
from deskhand.runs.request_keys import digest
from deskhand.runs.result import Result, turned_away
from deskhand.server.mcp.forms import answer_in, form_for
from deskhand.server.mcp.images import images_of, shown
from deskhand.server.mcp.results import json_result, tool_result
from deskhand.server.mcp.run_tools import ANSWER, CANCEL, RESULT, RUN_TOOLS, WAITING
from deskhand.server.mcp.stopping import until_set
from deskhand.server.mcp.visit import Visit

IDEMPOTENCY_KEY = "deskhand/idempotency_key"
SECONDS_FOR_A_FORM = 900
_FORM = "answer"

Reply = CallToolResult | InputRequiredResult


class ToolCall:
    def __init__(
        self, visit: Visit, context: ServerRequestContext[Any], params: CallToolRequestParams
    ) -> None:
        self._visit, self._site, self._context, self._params = visit, visit.site, context, params
        self._name, self._given = params.name, params.arguments or {}
        self._call = {"tool": self._name, "arguments": self._given}

    async def reply(self) -> Reply:
        reply = await self._reply()
        if isinstance(reply, CallToolResult) and (made := images_of(reply)):
            reply.content += await self._site.in_a_thread(partial(shown, self._visit.asker, made))
        return reply

    async def _reply(self) -> Reply:
        refuse_deep(self._given, "The input")
        if self._params.request_state is not None:
            return await self._take_up(self._params.request_state)
        if self._name in RUN_TOOLS:
            return await self._about_a_run(convert_all(RUN_TOOLS[self._name].inputs, self._given))
        begin = partial(self._visit.call, self._name, self._given, self._idempotency_key())
        return await self._asking(await self._running(begin))

    async def _about_a_run(self, given: Json) -> Reply:
        visit, in_a_thread = self._visit, self._site.in_a_thread
        if self._name == WAITING:
            return json_result(await in_a_thread(partial(visit.waiting, given.get("cursor"))))
        run, answer = given["run"], [given.get("choose"), given.get("text")]
        if self._name == CANCEL:
            cancelled = await self._site.running(visit.asker, partial(visit.cancel, run))
            return json_result(cancelled.to_json())
        if self._name == ANSWER and answer != [None, None]:
            carry_on = partial(visit.answer_for_a_model, run, given["pause"], *answer)
            return await self._asking(await self._running(carry_on))
        result = await in_a_thread(partial(visit.result, run))
        return tool_result(result) if self._name == RESULT else await self._asking(result)

    async def _asking(self, result: Result) -> Reply:
        """Put the run's pause to the person, where the client can and they may answer."""
        if not (result.run and result.waiting and self._client_has_forms()):
            return tool_result(result)
        form = {"run": result.run, "pause": result.waiting["id"], "type": result.waiting["type"]}
        may_answer = partial(self._visit.may_answer, form["run"], form["pause"])
        if not await self._site.in_a_thread(may_answer):
            return tool_result(result)
        if self._context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            return await self._input_required(result.waiting, form)
        return await self._settle(form, await self._elicit(result.waiting))

    def _client_has_forms(self) -> bool:
        declared = self._context.session.client_capabilities
        modes = declared.elicitation if declared else None
        # A client that names no mode has forms.
        return modes is not None and (modes.form is not None or modes.url is None)

    async def _input_required(self, waiting: Json, form: Json) -> InputRequiredResult:
        keep = partial(self._visit.new_request_state, self._call, form)
        return InputRequiredResult(
            input_requests={_FORM: ElicitRequest(params=form_for(waiting))},
            request_state=await self._site.in_a_thread(keep),
        )

    async def _take_up(self, request_state: str) -> Reply:
        """The call comes again, with the person's reply. It begins no run."""
        find = partial(self._visit.form_behind, request_state, self._call)
        form = await self._site.in_a_thread(find)
        return await self._settle(form, (self._params.input_responses or {}).get(_FORM))

    async def _elicit(self, waiting: Json) -> ElicitResult | None:
        """None where no reply comes, or too many forms are open. The run then goes on waiting."""
        form, context, reply = form_for(waiting), self._context, None
        async with until_set(self._site.stopping):
            with (
                suppress(MCPError, ValidationError, Refused),
                self._site.streams.taken_by(self._visit.asker),
                anyio.move_on_after(SECONDS_FOR_A_FORM),
            ):
                reply = await context.session.elicit_form(
                    form.message, form.requested_schema, context.request_id
                )
        return reply

    async def _settle(self, form: Json, reply: object) -> Reply:
        """Where no answer is taken, the client still gets the run, which it has not heard of."""
        answer = answer_in(reply, form["type"]) if isinstance(reply, ElicitResult) else None
        error = None
        if answer is not None:
            taken = await self._running(
                partial(self._visit.answer, form["run"], form["pause"], answer)
            )
            if taken.run is not None:
                return await self._asking(taken)
            error = taken.error
        result = await self._site.in_a_thread(partial(self._visit.result, form["run"]))
        return tool_result(replace(result, error=error) if result.waiting else result)

    async def _running(self, work: Callable[[], Result]) -> Result:
        try:
            return await self._site.running(self._visit.asker, work)
        except Refused as refusal:
            return turned_away(refusal)

    def _idempotency_key(self) -> Any:
        """The caller's own. Else, within a session, the request's id, which only a repeat has."""
        context = self._context
        headers = context.request.headers if context.request else {}
        own = (context.meta or {}).get(IDEMPOTENCY_KEY, headers.get("idempotency-key"))
        session = headers.get("mcp-session-id")
        if own is not None or not session or context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            return own
        return f"mcp-call:{digest([session, context.request_id, self._call])}"
