"""MCP over HTTP. Each user has their own sessions, so another's id finds nothing."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from functools import partial

import anyio
from anyio.abc import TaskGroup, TaskStatus
from fastapi import FastAPI
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.types import Message, Receive, Scope, Send

from deskhand.core.errors import DeskhandError, Refused
from deskhand.server.guard import MAX_BODY_BYTES
from deskhand.server.mcp.protocol import Context, mcp_server
from deskhand.server.mcp.stopping import until_set
from deskhand.server.mcp.visit import Visit
from deskhand.server.replies import explained
from deskhand.server.site import Site

MAX_SESSIONS = 200
"""Of one user, in one process."""
IDLE_SESSION_SECONDS = 1_800


class Sessions:
    def __init__(self, group: TaskGroup) -> None:
        self._group, self._server = group, mcp_server(_visit_of, _explained)
        self._by_user: dict[str, StreamableHTTPSessionManager] = {}
        self._starting = anyio.Lock()

    async def serve(self, visit: Visit, scope: Scope, receive: Receive, send: Send) -> None:
        if origin := Headers(scope=scope).get("origin"):
            await visit.site.in_a_thread(partial(_insist_on_our_own, origin, visit.site))
        scope["state"]["mcp_visit"] = visit
        user = visit.asker.principal.name
        async with self._starting:
            if user not in self._by_user:
                self._by_user[user] = await self._group.start(self._keep_sessions)
        sessions, sender = self._by_user[user], _Sender(send, user)
        # A POST is left to finish, so that the caller hears what came of their run.
        async with until_set(visit.site.stopping) if scope["method"] == "GET" else nullcontext():
            await sessions.handle_request(scope, receive, sender)
        await sender.finish()

    async def _keep_sessions(self, task_status: TaskStatus[StreamableHTTPSessionManager]) -> None:
        sessions = StreamableHTTPSessionManager(
            self._server,
            session_idle_timeout=IDLE_SESSION_SECONDS,
            max_request_body_size=MAX_BODY_BYTES,
            max_sessions=MAX_SESSIONS,
        )
        async with sessions.run():
            task_status.started(sessions)
            await anyio.sleep_forever()


@asynccontextmanager
async def keeping_sessions(app: FastAPI) -> AsyncIterator[None]:
    async with anyio.create_task_group() as group:
        app.state.mcp_sessions = Sessions(group)
        yield
        group.cancel_scope.cancel()


def _insist_on_our_own(origin: str, site: Site) -> None:
    """The protocol asks this whatever the sign-in, against DNS rebinding."""
    if origin != site.url():
        raise Refused("MCP takes no request from another site's page.", code="cross_site")


class _Sender:
    def __init__(self, send: Send, user: str) -> None:
        self._send, self._user, self._is_open = send, user, False

    async def __call__(self, message: Message) -> None:
        if message.get("status") == 503:
            # The SDK's word for the limit on sessions, which here is one user's own.
            cause = f"{self._user} has {MAX_SESSIONS} MCP sessions open. Close one."
            raise Refused(cause, code="too_many_requests")
        self._is_open = "status" in message or message.get("more_body", False)
        await self._send(message)

    async def finish(self) -> None:
        if self._is_open:
            await self._send({"type": "http.response.body"})


async def _visit_of(context: Context) -> Visit:
    """That of this very request: a session outlives the rights with which it began."""
    visit: Visit = context.request.state.mcp_visit  # type: ignore[union-attr]
    return visit


def _explained(context: Context, failure: Exception) -> DeskhandError:
    assert context.request is not None
    return explained(context.request, failure)
