"""One server: its tools as last listed, its last failure, and calls to it."""

import asyncio
import time
from collections.abc import Mapping

from mcp import Client
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS, METHOD_NOT_FOUND, CallToolResult, TextContent, Tool

from deskhand.connectors.mcp.address import Address
from deskhand.connectors.mcp.connection import Connection
from deskhand.connectors.mcp.failures import (
    Unavailable,
    cause_of,
    is_a_lost_connection,
    quoted,
    was_not_delivered,
)
from deskhand.core.errors import DeskhandError, InputError, SourceError
from deskhand.core.values import Json

SECONDS_A_LIST_IS_KEPT = 60
SECONDS_A_FAILURE_IS_KEPT = 5
SECONDS_OF_A_SLOW_FAILURE = 2
_ASKS_BACK = CallToolResult(
    is_error=True,
    content=[TextContent(text="It asks for more before it goes on, which Deskhand cannot give.")],
)

Tools = Mapping[str, Tool]


class Server:
    """Only the event loop of `Servers` touches it."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._connections: list[Connection] = []
        self._listing: asyncio.Task[Unavailable | None] | None = None
        self._tools: Tools | None = None
        self._failure: Unavailable | None = None
        self._hangs = False
        self._was_slow = False
        self._next_listing = 0.0

    async def tools(self, *, is_patient: bool) -> Tools:
        """A listing waits only where no tools are known, and never twice for a server that is slow
        to fail. A run is patient: it makes its own try."""
        is_due = time.monotonic() >= self._next_listing
        fails_slowly = (self._hangs or self._was_slow) and self._failure is not None
        if self._tools is None and (is_patient or (is_due and not fails_slowly)):
            await self._make_sure()
        elif is_due:
            self._list_anew()
        if self._tools is None:
            assert self._failure is not None
            raise self._failure.with_traceback(None)
        return self._tools

    async def read(self, tool: str, arguments: Json, seconds: float) -> CallToolResult:
        """A connection may have died unnoticed, so a read gets a second try on a new one."""
        is_last_try = self._hangs or not self._is_connected
        if is_last_try:
            await self._make_sure()
        try:
            return await self._call(tool, arguments, seconds)
        except Exception as error:
            if is_last_try or not is_a_lost_connection(error):
                raise self._failed(error, seconds, may_write=False) from None
        await self._make_sure()
        try:
            return await self._call(tool, arguments, seconds)
        except Exception as error:
            raise self._failed(error, seconds, may_write=False) from None

    async def write(self, tool: str, arguments: Json, seconds: float) -> CallToolResult:
        """It gets one try, so the connection is tested first."""
        await self._make_sure()
        try:
            return await self._call(tool, arguments, seconds)
        except Exception as error:
            raise self._failed(error, seconds, may_write=True) from None

    async def close(self) -> None:
        if self._listing:
            self._listing.cancel()
        for connection in self._connections:
            connection.end()
        await asyncio.gather(*(each.holder for each in self._connections))

    @property
    def _is_connected(self) -> bool:
        return bool(self._connections) and self._connections[-1].is_open

    async def _call(self, tool: str, arguments: Json, seconds: float) -> CallToolResult:
        async with asyncio.timeout(seconds), self._connections[-1].client() as client:
            # Unlike the client's own method, this one never sends a call again.
            result = await client.session.call_tool(tool, arguments, allow_input_required=True)
        return result if isinstance(result, CallToolResult) else _ASKS_BACK

    def _failed(self, error: Exception, seconds: float, *, may_write: bool) -> DeskhandError:
        address = self._address
        self._hangs = self._hangs or isinstance(error, TimeoutError)
        if type(error) is MCPError and error.code in (INVALID_PARAMS, METHOD_NOT_FOUND):
            said = quoted(error.message, address)
            return InputError(f"The MCP server of {address.toolset} refused the call: {said}")
        cause = cause_of(error, address, seconds)
        if may_write and not was_not_delivered(error):
            return SourceError(f"The call was sent, and {cause}.", code="outcome_unknown")
        if type(error) is MCPError:
            said = quoted(error.message, address)
            return DeskhandError(f"{address.toolset} failed: {said}", code="action_failed")
        return Unavailable(address.toolset, cause)

    async def _make_sure(self) -> None:
        if failure := await asyncio.shield(self._list_anew()):
            raise failure.with_traceback(None)

    def _list_anew(self) -> asyncio.Task[Unavailable | None]:
        if self._listing is None or self._listing.done():
            self._listing = asyncio.create_task(self._list())
        return self._listing

    async def _list(self) -> Unavailable | None:
        began = time.monotonic()
        if self._is_connected and await self._list_on(self._connections[-1]) is None:
            self._failure = None
        else:
            self._connections = [each for each in self._connections if not each.holder.done()]
            self._connections.append(Connection(self._address))
            self._failure = await self._list_on(self._connections[-1])
        self._was_slow = time.monotonic() - began > SECONDS_OF_A_SLOW_FAILURE
        kept = SECONDS_A_FAILURE_IS_KEPT if self._failure else SECONDS_A_LIST_IS_KEPT
        self._next_listing = time.monotonic() + kept
        return self._failure

    async def _list_on(self, connection: Connection) -> Unavailable | None:
        address = self._address
        try:
            async with asyncio.timeout(address.connect_timeout), connection.client() as client:
                self._tools = await _every_tool(client)
        except Exception as error:
            connection.retire()
            self._hangs = isinstance(error, TimeoutError)
            last_words = quoted(await asyncio.to_thread(connection.last_words.text), address)
            cause = cause_of(error, address, address.connect_timeout)
            return Unavailable(address.toolset, cause, last_words)
        self._hangs = False
        return None


async def _every_tool(client: Client) -> Tools:
    """An empty cursor is one like any other. From a server that means the end by it, it repeats."""
    tools: dict[str, Tool] = {}
    cursor: str | None = None
    asked: set[str | None] = set()
    while cursor not in asked:
        asked.add(cursor)
        page = await client.list_tools(cursor=cursor)
        tools |= {each.name: each for each in page.tools}
        cursor = page.next_cursor
    return tools
