"""/v1/models and /v1/chat/completions, with agents as the models."""

from typing import Annotated

from fastapi import Header, Request, Response
from starlette.concurrency import run_in_threadpool

from deskhand.agents.chat_threads import Threads
from deskhand.agents.front_desk import agents_for
from deskhand.core.context import Visitor
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.core.values import Json
from deskhand.runs.state import State
from deskhand.server.api.parameters import Key
from deskhand.server.bodies import new_router
from deskhand.server.chat.protocol import ChatRequest, Completion, model_entry
from deskhand.server.chat.streaming import StreamedTurn
from deskhand.server.chat.turns import ChatTurn, Taken
from deskhand.server.replies import Reply
from deskhand.server.site import Asker, TheSite
from deskhand.server.streams import EventStream

router = new_router("OpenAI", prefix="/v1")

Retries = Annotated[str, Header(alias="X-Stainless-Retry-Count", include_in_schema=False)]


@router.get("/models", response_model=Json)
def list_models(asker: Asker) -> Reply:
    """The agents that you may talk to."""
    return Reply({"object": "list", "data": [*map(model_entry, agents_for(asker))]})


@router.get("/models/{name}", response_model=Json)
def get_model(name: str, asker: Asker) -> Reply:
    return Reply(model_entry(_agent(asker, name)))


@router.post(
    "/chat/completions",
    response_model=Json,
    responses={200: {"content": {EventStream.media_type: {}}}},
)
async def complete_chat(
    body: ChatRequest,
    request: Request,
    site: TheSite,
    asker: Asker,
    key: Key = None,
    retries: Retries = "0",
) -> Response:
    """An agent's answer, with tables as Markdown. A pause is a message that the next answers."""
    agent, (history, message) = _agent(asker, body.model)["name"], body.history_and_message()
    if key is None:
        # Before a limit can refuse the request, or its retry would pass for an earlier one's.
        threads = Threads(asker.services[State], asker.principal.name, agent)
        chat = [*history, ("user", message)]
        key = await run_in_threadpool(threads.key_for, chat, is_retry=retries != "0")
    turn = ChatTurn(site.desk, asker, agent, history, message, key)
    if body.stream:
        await (streamed := StreamedTurn(site, turn)).begun()
        with_usage = bool(body.stream_options and body.stream_options.include_usage)
        return EventStream(streamed.chunks(request, with_usage=with_usage))
    taken = await site.running(asker, lambda: _whole(turn))
    request.state.run = taken.result.run
    return Reply(Completion(agent).whole(taken.text, taken.result))


def _whole(turn: ChatTurn) -> Taken:
    taken = turn.take()
    turn.said(taken.text, taken.result)
    return taken


def _agent(asker: Visitor, name: str) -> Json:
    agents = {each["name"]: each for each in agents_for(asker)}
    if name not in agents:
        cause = f"There is no model {shortened(name)}: the models are your agents."
        raise InputError(cause + suggestion(name, agents), code="unknown_action")
    return agents[name]
