"""Carries the requests that the AWS SDK has built and signed, and hands it the replies to read.

Its own transport blocks, cannot be cancelled, and reads the proxy variables in its own way.
"""

import asyncio
import io
import json
import os
import ssl
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import Any, Self, TypeVar

import httpx2
from anyio.to_thread import current_default_thread_limiter
from botocore.awsrequest import AWSResponse
from botocore.eventstream import EventStreamBuffer

from deskhand.core.outgoing import certificates_in
from deskhand.llm.hosted.aws.signing_in import signed_in
from deskhand.llm.hosted.endpoint import Endpoint
from deskhand.llm.hosted.recording import RecordingClient

T = TypeVar("T")

REQUESTS_SIDE_BY_SIDE = 5

_EVENTS = "application/vnd.amazon.eventstream"
_PADDING = "p"


class Carrier(RecordingClient):
    sdk: Any
    """The client of bedrock-runtime, once this is entered. Call it on a thread."""

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        self._loop = asyncio.get_running_loop()
        self._awaited: set[Future[Any]] = set()
        self._events = EventStreamBuffer()

    def certificates(self) -> ssl.SSLContext:
        usual, own = super().certificates(), os.environ.get("AWS_CA_BUNDLE")
        return certificates_in("AWS_CA_BUNDLE", own) if own else usual

    async def __aenter__(self) -> Self:
        self.sdk = await asyncio.to_thread(signed_in, self.endpoint)
        self.sdk.meta.events.register("before-send.bedrock-runtime", self._carry)
        # Each request holds a thread, and TLS may need another. A full pool would wait for itself.
        current_default_thread_limiter().total_tokens += REQUESTS_SIDE_BY_SIDE
        return await super().__aenter__()

    async def __aexit__(self, *raised: Any) -> None:
        current_default_thread_limiter().total_tokens -= REQUESTS_SIDE_BY_SIDE
        for each in list(self._awaited):
            each.cancel()
        await super().__aexit__(*raised)

    def prepare(self, request: httpx2.Request) -> None:
        if self.endpoint.key:
            request.headers["authorization"] = f"Bearer {self.endpoint.key}"

    def transcribed(self, piece: bytes, response: httpx2.Response) -> bytes:
        """AWS frames its events in binary. The trace gets them like any other provider's."""
        if response.headers.get("content-type") != _EVENTS:
            return piece
        self._events.add_data(piece)
        return b"".join(map(_as_a_line, self._events))

    def _carry(self, request: Any, **_: object) -> Any:
        headers = dict(request.headers)
        ours = httpx2.Request(request.method, request.url, headers=headers, content=request.body)
        ours.extensions["timeout"] = self.timeout.as_dict()
        reply = self._waiting_for(partial(self.send, ours, stream=True))
        coming = reply.aiter_bytes()
        pieces = iter(partial(self._waiting_for, lambda: anext(coming, b"")), b"")
        if not request.url.endswith("-stream"):
            # A caller may read such a body on the loop, which would then wait for itself.
            pieces = iter([b"".join(pieces)])
        return AWSResponse(request.url, reply.status_code, dict(reply.headers), _Body(pieces))

    def _waiting_for(self, work: Callable[[], Awaitable[T]]) -> T:
        """From the SDK's thread."""

        async def done() -> T:
            return await work()

        if self.is_closed:
            raise httpx2.ReadError("The request was given up.")
        self._awaited.add(future := asyncio.run_coroutine_threadsafe(done(), self._loop))
        try:
            return future.result()
        finally:
            self._awaited.discard(future)


class _Body(io.RawIOBase):
    """What the SDK uses of a urllib3 response."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces

    def stream(self) -> Iterator[bytes]:
        return self._pieces

    def read(self, size: int | None = -1) -> bytes:
        return b"".join(self._pieces)


def _as_a_line(event: Any) -> bytes:
    name = event.headers.get(":event-type") or event.headers.get(":exception-type")
    fields = json.loads(event.payload or b"{}")
    fields.pop(_PADDING, None)
    return f"data: {json.dumps({name: fields})}\n".encode()
