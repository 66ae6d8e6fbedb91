"""The HTTP client under every SDK. It keeps the bodies that pass, for the trace."""

import ssl
from collections.abc import AsyncIterator
from typing import Any

import httpx2

from deskhand.core import outgoing
from deskhand.llm.hosted.endpoint import Endpoint

MAX_REPLY_BYTES = 150_000_000

_CONNECT_SECONDS = 10
_NEVER_LEFT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)
_ABOUT_THE_RAW_BODY = ("content-encoding", "content-length", "transfer-encoding")


class RecordingClient(httpx2.AsyncClient):
    """For one attempt at one reply."""

    def __init__(self, endpoint: Endpoint) -> None:
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        super().__init__(verify=self.certificates(), timeout=timeout)
        self.endpoint = endpoint
        self.sent = b""
        self.received = bytearray()
        self.reply_began = False
        self.got_too_much = False
        self.may_be_billed = False
        """Whether a request has left that the server did not turn down."""

    @property
    def received_events(self) -> bool:
        return self.received.startswith(b"data:") or b"\ndata:" in self.received

    @property
    def ended_within_an_event(self) -> bool:
        return self.received_events and not self.received.endswith(b"\n")

    def certificates(self) -> ssl.SSLContext:
        return outgoing.certificates()

    def prepare(self, request: httpx2.Request) -> None:
        """Change a request before it leaves."""

    def repair(self, body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        """A successful response's body, as the SDK should see it."""
        return body

    def transcribed(self, piece: bytes, response: httpx2.Response) -> bytes:
        """A piece of a body, as the trace should keep it."""
        return piece

    async def send(
        self, request: httpx2.Request, *, stream: bool = False, **options: Any
    ) -> httpx2.Response:
        self.prepare(request)
        self.sent = await request.aread()
        self.received = bytearray()
        self.may_be_billed = True
        try:
            response = self._watched(await super().send(request, stream=True, **options))
        except _NEVER_LEFT:
            self.may_be_billed = False
            raise
        if not stream:
            await response.aread()
        return response

    def _watched(self, response: httpx2.Response) -> httpx2.Response:
        self.reply_began = self.may_be_billed = response.is_success
        body = self._recorded(response)
        headers = [each for each in response.headers.items() if each[0] not in _ABOUT_THE_RAW_BODY]
        return httpx2.Response(
            response.status_code,
            headers=headers,
            content=self.repair(body) if response.is_success else body,
            request=response.request,
        )

    async def _recorded(self, response: httpx2.Response) -> AsyncIterator[bytes]:
        size = 0
        async for piece in response.aiter_bytes():
            if (size := size + len(piece)) > MAX_REPLY_BYTES:
                self.got_too_much = True
                raise httpx2.ReadError("The reply is too large.")
            self.received += self.transcribed(piece, response)
            yield piece
