"""Sends one request and reads its reply, within what is left of a call's time and size."""

import asyncio
import logging
import re
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import httpx2

from deskhand.connectors.http.failures import Failure
from deskhand.connectors.http.reply import Reply
from deskhand.connectors.http.request import Request
from deskhand.core.errors import InputError
from deskhand.core.outgoing import certificates

MAX_REPLY_BYTES = 16_000_000
MAX_ERROR_BYTES = 100_000
CONNECT_SECONDS = 10

_LINK = re.compile(r'<([^<>]*)>((?:"[^"]*"|[^",<])*)')
_PARAMETER = re.compile(r';\s*([^\s=;]+)\s*=\s*("[^"]*"|[^;]*)')

_is_in_a_call = ContextVar("is_in_a_call", default=False)
# These log addresses and the headers of replies, and either may hold a credential.
for _name in ("httpx2", "httpcore2.connection", "httpcore2.http11", "httpcore2.proxy"):
    logging.getLogger(_name).addFilter(lambda record: not _is_in_a_call.get())


@dataclass
class _Progress:
    has_left: bool = False
    response: httpx2.Response | None = None

    async def note(self, event: str, about: dict[str, Any]) -> None:
        if event.endswith("send_request_headers.started"):
            self.has_left = about["request"].method != b"CONNECT"


class Wire:
    def __init__(self, client: httpx2.AsyncClient, seconds: float) -> None:
        self._client, self._seconds, self._room = client, seconds, MAX_REPLY_BYTES
        self._deadline = asyncio.get_running_loop().time() + seconds

    @property
    def seconds_left(self) -> float:
        return self._deadline - asyncio.get_running_loop().time()

    async def send(self, request: Request) -> Reply:
        """Raises a Failure unless a reply has come, whatever its status."""
        progress = _Progress()
        try:
            async with asyncio.timeout_at(self._deadline):
                return await self._exchange(self._built(request, progress), progress)
        except (TimeoutError, httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
            failure = self._failure(error, progress)
        except Failure as error:
            failure = error
        if progress.response is not None and not progress.response.is_success:
            return _reply(progress.response, b"")
        failure.may_have_acted = progress.has_left
        failure.status = progress.response.status_code if progress.response else None
        raise failure

    def _built(self, request: Request, progress: _Progress) -> httpx2.Request:
        headers, content = request.encoded()
        try:
            return self._client.build_request(
                request.method,
                request.url,
                headers={name.encode(): value for name, value in headers.items()},
                content=content,
                extensions={"trace": progress.note},
            )
        except httpx2.InvalidURL:
            raise InputError("The input makes an address that is too long to be sent.") from None

    async def _exchange(self, request: httpx2.Request, progress: _Progress) -> Reply:
        response = progress.response = await self._client.send(request, stream=True)
        try:
            content = await _read(response, self._room if response.is_success else MAX_ERROR_BYTES)
        finally:
            await response.aclose()
        self._room -= len(content) * response.is_success
        return _reply(response, content)

    def _failure(self, error: Exception, progress: _Progress) -> Failure:
        if isinstance(error, TimeoutError):
            cause = f"the service did not answer within {self._seconds:g} s"
            return Failure(cause, may_pass=True, is_a_limit=True)
        if _is_about_a_certificate(error):
            return Failure("the service's certificate is not trusted (see SSL_CERT_FILE)")
        if isinstance(error, httpx2.ProxyError):
            is_refused = str(error).startswith("4")
            return Failure("the proxy gave no way to the service", may_pass=not is_refused)
        if isinstance(error, httpx2.DecodingError):
            return Failure("the reply could not be decompressed")
        cause = "the connection was lost" if progress.has_left else "no connection could be made"
        return Failure(cause, may_pass=True)


@asynccontextmanager
async def opened(seconds: float) -> AsyncIterator[Wire]:
    """Each call has connections of its own. One that was kept might break as a write is sent on
    it, which would put that write in doubt for nothing."""
    client, mark = await asyncio.to_thread(_client), _is_in_a_call.set(True)
    try:
        async with client:
            yield Wire(client, seconds)
    finally:
        _is_in_a_call.reset(mark)


def _client() -> httpx2.AsyncClient:
    return httpx2.AsyncClient(
        headers={"user-agent": "Deskhand"},
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
        verify=certificates(),
    )


async def _read(response: httpx2.Response, most: int) -> bytes:
    """The library decompresses a megabyte at a time, so the limit holds for what comes out."""
    if len(response.headers.get_list("content-encoding", split_commas=True)) > 1:
        raise Failure("the reply is compressed more than once")
    content = bytearray()
    async for piece in response.aiter_bytes():
        content += piece
        if len(content) > most:
            cause = f"the reply is over the limit of {MAX_REPLY_BYTES:,} bytes"
            raise Failure(cause, is_a_limit=True)
    return bytes(content)


def _reply(response: httpx2.Response, content: bytes) -> Reply:
    return Reply(
        str(response.url),
        response.status_code,
        response.headers,
        content,
        response.encoding or "utf-8",
        _next_link(response.headers.get("link", "")),
    )


def _next_link(header: str) -> str | None:
    """The library's reader loses a link that holds a ';', and the later pages with it."""
    for url, parameters in _LINK.findall(header):
        for name, value in _PARAMETER.findall(parameters):
            if name.lower() == "rel" and "next" in value.lower().strip("\"' ").split():
                return str(url).strip()
    return None


def _is_about_a_certificate(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
