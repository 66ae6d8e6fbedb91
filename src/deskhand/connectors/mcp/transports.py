"""The two ways to a server: a child process, and HTTP."""

import os
import threading
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import httpx2
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from deskhand.connectors.mcp.address import Address
from deskhand.connectors.mcp.failures import BadReply, is_a_refusal
from deskhand.core.outgoing import certificates

MAX_REPLY_BYTES = 16_000_000
_LONGEST_LINE = 65_536
_LINES_KEPT = 3
_SECONDS_TO_DRAIN = 0.2


class LastWords:
    """A process's standard error may hold credentials, so none of it is passed on to a log."""

    def __init__(self) -> None:
        self._lines: deque[str] = deque(maxlen=_LINES_KEPT)
        self._reader: threading.Thread | None = None

    def listen(self) -> int:
        """The descriptor to write to."""
        reading, writing = os.pipe()
        self._reader = threading.Thread(target=self._read, args=(reading,), daemon=True)
        self._reader.start()
        return writing

    def text(self) -> str:
        if self._reader:
            self._reader.join(_SECONDS_TO_DRAIN)
        return " ".join(self._lines.copy())

    def _read(self, descriptor: int) -> None:
        with os.fdopen(descriptor, encoding="utf-8", errors="replace") as stream:
            for line in iter(partial(stream.readline, _LONGEST_LINE), ""):
                self._lines.extend(filter(None, [line.strip()]))


@asynccontextmanager
async def over_stdio(address: Address, last_words: LastWords) -> AsyncIterator[Any]:
    """The SDK adds to `env` only a few variables, such as PATH and HOME."""
    process = StdioServerParameters(
        command=address.program,
        args=list(address.command[1:]),
        env=dict(address.env),
        cwd=address.folder,
    )
    with os.fdopen(last_words.listen(), "w") as errors:
        async with stdio_client(process, errors) as streams:
            yield streams


@asynccontextmanager
async def over_http(address: Address) -> AsyncIterator[Any]:
    """The SDK follows a redirect only within the origin."""
    client = httpx2.AsyncClient(
        headers=[("Accept-Encoding", "identity"), *address.headers],
        timeout=httpx2.Timeout(None, connect=address.connect_timeout),
        verify=certificates(),
        event_hooks={"response": [_vet]},
    )
    transport = streamable_http_client(
        str(address.url),
        http_client=client,
        max_sse_event_size=MAX_REPLY_BYTES,
        keep_open_on_network_error=True,
    )
    async with client, transport as streams:
        yield streams


async def _vet(response: httpx2.Response) -> None:
    """The SDK keeps a failure's status to itself, and reads a body of any size."""
    request, status = response.request, response.status_code
    # An older server may meet the SDK's first request with any status, and then gets another.
    is_a_probe = request.headers.get("mcp-method") == "server/discover"
    is_json = response.headers.get("content-type", "").startswith("application/json")
    if request.method != "POST":
        return
    if not is_a_probe and (is_a_refusal(status) or (status >= 500 and not is_json)):
        raise BadReply(f"it answered with HTTP status {status}", status)
    if response.headers.get("content-encoding", "identity") != "identity":
        raise BadReply("it compressed its reply, although it was asked not to")
    if isinstance(response.stream, httpx2.AsyncByteStream):
        response.stream = _Capped(response.stream)


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        room = MAX_REPLY_BYTES
        async for chunk in self._stream:
            if (room := room - len(chunk)) < 0:
                raise BadReply(f"its reply is over the limit of {MAX_REPLY_BYTES:,} bytes")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
