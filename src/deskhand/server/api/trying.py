"""Routes that try a definition with its unsaved changes."""

from functools import partial

from fastapi import Request
from pydantic import Field

from deskhand.agents import front_desk
from deskhand.agents.disclosure import Disclosure
from deskhand.calls.dispatch import find_action
from deskhand.core.values import Json
from deskhand.runs.lanes import ATTENDED
from deskhand.runs.result import Result
from deskhand.server.api import shapes
from deskhand.server.api.overview_shapes import AiDisclosure
from deskhand.server.api.parameters import AS_A_RUN, Key
from deskhand.server.api.starting import Ask, Call, started
from deskhand.server.bodies import Body, new_router
from deskhand.server.replies import Reply, result_reply
from deskhand.server.site import Asker, TheSite
from deskhand.server.tried import Tried

router = new_router("trying")

MOST_UNSAVED_FILES = 50


class TryOf(Body):
    kind: str
    name: str
    files: dict[str, str] = Field(default_factory=dict, max_length=MOST_UNSAVED_FILES)
    """The whole text of each file that has unsaved changes."""
    user: str | None = None
    """Whose rights apply. Another's than your own need the right `try_as_others`."""


class TryCall(Call):
    of: TryOf
    action: str


class TryAsk(Ask):
    of: TryOf


class ExampleToTry(shapes.Shape):
    ask: str
    input: Json


class ActionToTry(shapes.Shape):
    name: str
    kind: str
    writes: bool
    input: Json
    examples: list[ExampleToTry]
    is_saved: bool
    refusal: str | None
    """Why the user cannot call it."""


class TryOffer(shapes.Shape):
    actions: list[ActionToTry]
    sync: str | None
    """The action that updates its vectors, where you may call that."""
    left_out: list[str]
    """Definitions whose changes count only once they are saved."""


@router.post("/tries/offer", response_model=TryOffer)
def offer_tries(body: TryOf, asker: Asker) -> Reply:
    """The actions through which a definition can be tried. It runs nothing."""
    return Reply(Tried(asker, **dict(body)).offer())


@router.post("/tries/disclosures/{action}", response_model=AiDisclosure)
def disclose_try(action: str, body: TryOf, asker: Asker) -> Reply:
    """What a try of an action can send to which models."""
    caller = Tried(asker, **dict(body)).bench.caller
    return Reply(Disclosure(caller, find_action(caller, action)).to_json())


@router.post("/tries/call", **AS_A_RUN)
async def try_action(
    body: TryCall, request: Request, site: TheSite, asker: Asker, key: Key = None
) -> Reply:
    """Run an action on unsaved definitions. It asks you before each change."""

    def call() -> Result:
        submission = Tried(asker, **dict(body.of)).bench.submission
        begin = submission(key, in_background=body.background).call
        return begin(body.action, body.input, body.texts, body.expires)

    return result_reply(request, await started(site, asker, body, key, call, ATTENDED))


@router.post("/tries/ask", **AS_A_RUN)
async def try_agent(
    body: TryAsk, request: Request, site: TheSite, asker: Asker, key: Key = None
) -> Reply:
    """Say something to an agent on unsaved definitions, in a conversation that is in no list."""
    given = {"message": body.message} | ({"files": body.files} if body.files else {})

    def ask() -> Result:
        bench = Tried(asker, **dict(body.of)).bench
        say = partial(front_desk.ask, bench.submission(key, in_background=body.background), given)
        return say(body.agent, body.conversation, body.texts, body.expires)

    return result_reply(request, await started(site, asker, body, key, ask, ATTENDED))
