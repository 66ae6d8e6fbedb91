"""One tool of a server, as an action: how it is described, and how it is called once."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from deskhand.connectors.mcp.address import Address
from deskhand.connectors.mcp.arguments import arguments_for
from deskhand.connectors.mcp.asking import is_approved_by_a_person
from deskhand.connectors.mcp.results import output_of
from deskhand.connectors.mcp.schemas import inputs_in, on_one_line
from deskhand.connectors.sending_once import send_once
from deskhand.core.action import Action
from deskhand.core.context import NOTE, Caller, Context
from deskhand.core.errors import DeskhandError, SourceError, suggestion
from deskhand.core.types import Inputs
from deskhand.core.values import Json
from deskhand.data.clock import local_now

if TYPE_CHECKING:
    from deskhand.connectors.mcp.server import Server, Tools

T = TypeVar("T")

SECONDS_BEFORE_OTHERS_START = 1


@dataclass(frozen=True)
class RemoteTool:
    toolset: str
    name: str
    address: Callable[[], Address]
    timeout: float
    writes: bool
    neighbours: Callable[[Caller], Iterable["RemoteTool"]]
    """A tool of each server that a caller may use."""

    @property
    def action_name(self) -> str:
        return f"{self.toolset}.{self.name}"

    def describe(self, caller: Caller, action: Action) -> Action:
        """A listing describes one action after another. So where this server is slow, the others
        start meanwhile, and the waits do not add up."""
        listing = self._listing(caller)
        if wait([listing], SECONDS_BEFORE_OTHERS_START).not_done:
            for each in self.neighbours(caller):
                with suppress(DeskhandError):
                    each._listing(caller)
        return self.described(action, self.entry_in(listing.result()))

    async def describe_in_a_run(self, context: Context, action: Action) -> Action:
        async def look_up(step: Context) -> Json:
            tools = await self._awaited(step, lambda server: server.tools(is_patient=True))
            return self.entry_in(tools)

        return self.described(action, await context.step(NOTE, "schema", {}, look_up))

    def entry_in(self, tools: "Tools", *, suggests: bool = False) -> Json:
        """The names of the server's other tools are for whoever writes the workspace."""
        if (tool := tools.get(self.name)) is None:
            hint = suggestion(self.name, tools) if suggests else ""
            raise SourceError(
                f"The MCP server of {self.toolset} has no tool '{self.name}'.{hint}",
                code="tool_unavailable",
            )
        entry = {"description": tool.description or tool.title, "schema": tool.input_schema}
        return dict(self.address().secrets.mask(entry))

    def described(self, action: Action, entry: Json) -> Action:
        inputs = inputs_in(entry["schema"])
        description = action.description or on_one_line(entry["description"])
        return replace(
            action, inputs=inputs, description=description, run=partial(self.run, inputs)
        )

    async def run(self, inputs: Inputs, context: Context, given: Json) -> Json:
        """An approved call that could not be sent waits again, so that the request is not lost."""
        arguments = arguments_for(inputs, given, local_now(context).tzinfo)
        action, remark = replace(context.workspace.actions[self.action_name], inputs=inputs), ""
        while True:
            was_asked = await is_approved_by_a_person(context, action, given, remark)
            try:
                return await (self._write if self.writes else self._read)(context, arguments)
            except SourceError as error:
                if not was_asked or error.code != "tool_unavailable":
                    raise
                unsent = " Nothing was sent." if self.writes else ""
                remark = f"{on_one_line(error.message)}{unsent} Approve again to try anew."

    async def _read(self, context: Context, arguments: Json) -> Json:
        if context.workspace.actions[self.action_name].approval is None:
            return await self._call(context, arguments)
        # A replay must find the same failure, or it would leave the pause that followed it.
        return await context.step(NOTE, "read", {}, lambda step: self._call(step, arguments))

    async def _write(self, context: Context, arguments: Json) -> Json:
        about = {"input": arguments}
        return await send_once(
            context, self.action_name, about, lambda step: self._call(step, arguments)
        )

    async def _call(self, caller: Caller, arguments: Json) -> Json:
        result = await self._awaited(
            caller,
            lambda server: (server.write if self.writes else server.read)(
                self.name, arguments, self.timeout
            ),
        )
        spelt = result.model_dump(mode="json", by_alias=True, exclude_none=True)
        # Secrets go first, since a result that is cut may end in a part of one.
        masked = await asyncio.to_thread(self.address().secrets.mask, spelt)
        return await asyncio.to_thread(output_of, self.action_name, masked)

    def _listing(self, caller: Caller) -> Future["Tools"]:
        return self._ask(caller, lambda server: server.tools(is_patient=False))

    def _ask(self, caller: Caller, work: Callable[["Server"], Awaitable[T]]) -> Future[T]:
        from deskhand.connectors.mcp.servers import Servers

        return caller.services[Servers].ask(self.address(), work)

    async def _awaited(self, caller: Caller, work: Callable[["Server"], Awaitable[T]]) -> T:
        """The first use imports the SDK, which would hold up other runs."""
        return await asyncio.wrap_future(await asyncio.to_thread(self._ask, caller, work))
