"""Routes that start a run: a call of an action, and a message to an agent."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import Request
from pydantic import Field, WithJsonSchema

from deskhand.agents.member import ASSISTANT, MAX_MESSAGE
from deskhand.core.context import Visitor
from deskhand.core.files import FILE_SCHEMA
from deskhand.core.values import Json
from deskhand.runs.lanes import ATTENDED, JOBS
from deskhand.runs.request_keys import is_known
from deskhand.runs.result import Result
from deskhand.runs.state import State
from deskhand.server.api import shapes
from deskhand.server.api.parameters import AS_A_RUN, Key
from deskhand.server.bodies import Body, new_router
from deskhand.server.replies import Reply, result_reply
from deskhand.server.site import Asker, Site, TheSite

router = new_router("actions")


class Start(Body):
    background: bool = False
    """Return at once, and leave the run to a worker."""
    expires: Annotated[Any, WithJsonSchema({"type": ["string", "number", "null"]})] = None
    """Cancel the run if it waits this long for an answer: `2h`, `3 days`, or seconds."""
    texts: dict[str, str] | None = None
    """For this run, the words of each `text` that is `suppliable`."""


class Call(Start):
    input: Json | None = None


class Ask(Start):
    message: str = Field(min_length=1, max_length=MAX_MESSAGE)
    agent: str | None = Field(None, examples=[ASSISTANT])
    """The conversation's own by default, or else the Assistant."""
    conversation: str | None = None
    """Without one, a new conversation begins."""
    files: list[Annotated[Json, WithJsonSchema(FILE_SCHEMA)]] = Field(default_factory=list)


@router.get("/actions", response_model=shapes.Listing[shapes.Action])
def list_actions(site: TheSite, asker: Asker) -> Reply:
    """All that you may call."""
    return Reply({"items": site.desk.actions(user=asker.principal.name), "next": None})


@router.post("/actions/{name}", **AS_A_RUN)
async def call_action(
    name: str,
    request: Request,
    site: TheSite,
    asker: Asker,
    body: Call | None = None,
    key: Key = None,
) -> Reply:
    """Run an action until it ends or waits."""
    body = body or Call()
    begin = site.desk.start if body.background else partial(site.desk.call, check_first=True)
    run = partial(begin, name, body.input, **_settings(body, asker, key))
    return result_reply(request, await started(site, asker, body, key, run))


@router.get("/agents", response_model=shapes.Listing[shapes.Agent])
def list_agents(site: TheSite, asker: Asker) -> Reply:
    """All that you may talk to."""
    return Reply({"items": site.desk.agents(user=asker.principal.name), "next": None})


@router.post("/ask", **AS_A_RUN)
async def ask(body: Ask, request: Request, site: TheSite, asker: Asker, key: Key = None) -> Reply:
    """Say something to an agent, in a conversation."""
    run = partial(
        site.desk.ask,
        body.message,
        agent=body.agent,
        conversation=body.conversation,
        files=body.files,
        background=body.background,
        check_first=True,
        **_settings(body, asker, key),
    )
    return result_reply(request, await started(site, asker, body, key, run, ATTENDED))


def _settings(body: Start, asker: Visitor, key: str | None) -> Json:
    user = asker.principal.name
    return {"user": user, "texts": body.texts, "expires": body.expires, "idempotency_key": key}


async def started(
    site: Site,
    asker: Visitor,
    body: Start,
    key: str | None,
    run: Callable[[], Result],
    lane: str = JOBS,
) -> Result:
    def within_the_limits() -> Result:
        if not is_known(site.services[State], asker.principal.name, key):
            site.backlog.insist_on_room(asker, lane)
        return run()

    if not body.background:
        return await site.running(asker, run)
    with site.runs.taken_by(asker):
        async with site.backlog.turn_of(asker, lane):
            return await site.in_a_thread(within_the_limits)
