"""What every request passes first: sign-in, and the limits on rate and size."""

import math
import re
import time

from fastapi import Request
from limits import RateLimitItemPerMinute
from limits.strategies import FixedWindowRateLimiter
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deskhand.core.errors import InputError, Refused
from deskhand.core.files import MAX_ATTACHMENT_BYTES
from deskhand.server.counts import Counts
from deskhand.server.hooks import HOOKS
from deskhand.server.replies import Refusal, error_reply
from deskhand.server.settings import Server
from deskhand.server.signin.identify import identify, is_open
from deskhand.server.site import Site

MAX_BODY_BYTES = 10_000_000
MAX_OPEN_BODY_BYTES = 20_000
MAX_HOOK_BYTES = 1_000_000
DELIVERIES_A_MINUTE = 1_200
MOST_AT_THE_DOOR = 256
_ROOM_FOR_A_FORM = 10_000
_HOOK = re.compile(rf"{HOOKS}/[^/]+")

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Denies by default, so a new route needs sign-in without its saying so."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._rates = FixedWindowRateLimiter(Counts())
        self._at_the_door = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, sender = Request(scope), _Sender(send)
        try:
            if _HOOK.fullmatch(scope["path"]):
                address = request.client.host if request.client else "unknown"
                self._count(address, DELIVERIES_A_MINUTE, "deliveries")
            elif not is_open(scope["path"]):
                await self._admit_in_turn(request)
            await self._app(scope, _limited(request, receive), sender)
        except Exception as failure:
            reply = error_reply(request, failure)
            if not sender.has_begun:
                await reply(scope, receive, sender)

    async def _admit_in_turn(self, request: Request) -> None:
        """To refuse here takes no thread and no query, so it is quick however busy those are."""
        if self._at_the_door >= MOST_AT_THE_DOOR:
            cause = f"The server has {MOST_AT_THE_DOOR} requests in line. Try again in a moment."
            raise Refused(cause, code="too_many_requests")
        self._at_the_door += 1
        try:
            await run_in_threadpool(self._admit, request)
        finally:
            self._at_the_door -= 1

    def _admit(self, request: Request) -> None:
        request.state.asker = asker = identify(self._site, request)
        self._count(asker.principal.name, Server.of(asker.workspace).requests_a_minute, "requests")

    def _count(self, who: str, most: int, what: str) -> None:
        if not self._rates.hit(rate := RateLimitItemPerMinute(most), what, who):
            wait = math.ceil(self._rates.get_window_stats(rate, what, who).reset_time - time.time())
            cause = f"{who} has made {most:,} {what} in a minute. Try again in {wait} s."
            raise Refusal(Refused(cause, code="too_many_requests"), {"Retry-After": str(wait)})


class _Sender:
    def __init__(self, send: Send) -> None:
        self._send, self.has_begun = send, False

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.has_begun, headers = True, MutableHeaders(scope=message)
            for name, value in _HEADERS.items():
                headers.setdefault(name, value)
        await self._send(message)


def _limited(request: Request, receive: Receive) -> Receive:
    """Refuses by the stated length before a byte is read, and else as the bytes come."""
    most, slack, received = *_room_for(request.scope["path"]), 0

    def refuse_above(size: int) -> None:
        if size > most + slack:
            raise Refusal(InputError(f"The body is over {most:,} bytes.", code="too_large"))

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        refuse_above(received := received + len(message.get("body", b"")))
        return message

    refuse_above(int(request.headers.get("content-length", 0)))
    return counted


def _room_for(path: str) -> tuple[int, int]:
    if path == "/api/uploads":
        return MAX_ATTACHMENT_BYTES, _ROOM_FOR_A_FORM
    if _HOOK.fullmatch(path):
        return MAX_HOOK_BYTES, 0
    return MAX_OPEN_BODY_BYTES if is_open(path) else MAX_BODY_BYTES, 0
