"""The requests of one call: signed in, redirected within the host, and tried again."""

import asyncio
import random
from dataclasses import replace
from itertools import count

from deskhand.connectors.http.addresses import on_the_same_host
from deskhand.connectors.http.connection import Connection
from deskhand.connectors.http.failures import Failure
from deskhand.connectors.http.reply import Reply
from deskhand.connectors.http.request import Request
from deskhand.connectors.http.tokens import Tokens
from deskhand.connectors.http.wire import Wire
from deskhand.core.scope import ABSENT

MOST_REDIRECTS = 5
FIRST_WAIT_SECONDS = 0.5

_TRY_THERE = (307, 308)
_LOOK_THERE = (301, 302, 303)
"""After a write, these may lead to its result as well as to a page for signing in."""


class Session:
    def __init__(self, wire: Wire, connection: Connection, tokens: Tokens, *, writes: bool) -> None:
        self._wire, self._connection, self._tokens, self._writes = wire, connection, tokens, writes

    async def fetch(self, request: Request) -> Reply:
        """A successful reply, or else a Failure."""
        tries = count()
        while True:
            try:
                return await self._followed(request)
            except Failure as failure:
                if (seconds := self._wait_after(failure, next(tries))) is None:
                    raise
            await asyncio.sleep(seconds)

    def _wait_after(self, failure: Failure, retries: int) -> float | None:
        is_safe = not (self._writes and failure.may_have_acted)
        if not (is_safe and failure.may_pass and retries < self._connection.retries):
            return None
        own = FIRST_WAIT_SECONDS * 2**retries * random.uniform(0.5, 1)
        seconds = own if failure.wait is None else failure.wait
        return seconds if seconds < self._wire.seconds_left else None

    async def _followed(self, request: Request) -> Reply:
        redirects = _TRY_THERE if self._writes else _TRY_THERE + _LOOK_THERE
        for _ in range(MOST_REDIRECTS + 1):
            reply = await self._signed_in(request)
            if 200 <= reply.status < 300:
                return reply
            if reply.status not in redirects or "location" not in reply.headers:
                raise reply.failure()
            url = on_the_same_host(reply.url, reply.headers["location"], "a redirect")
            request = replace(request, url=url)
            if reply.status == 303:
                request = replace(request, method="GET", body=ABSENT)
        raise Failure(f"the service redirected more than {MOST_REDIRECTS} times")

    async def _signed_in(self, request: Request) -> Reply:
        auth, send = self._connection.auth, self._wire.send
        if auth is None or auth.type != "oauth":
            return await send(auth.signed(request) if auth else request)
        token = await self._tokens.get(auth.token_request(), send)
        reply = await send(request.with_header("authorization", f"Bearer {token}"))
        if reply.status != 401:
            return reply
        token = await self._tokens.get(auth.token_request(), send, refused=token)
        return await send(request.with_header("authorization", f"Bearer {token}"))
