"""Routes that read and name conversations."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from deskhand.agents.conversations import MAX_NAME, Conversations
from deskhand.agents.recap import recap
from deskhand.core.context import Visitor
from deskhand.core.values import Json
from deskhand.runs.inbox import Inbox
from deskhand.runs.state import State
from deskhand.runs.traces import Traces
from deskhand.server.api import shapes
from deskhand.server.api.chat_shapes import Recap, RecappedExchange
from deskhand.server.api.parameters import APage
from deskhand.server.bodies import Body, new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker, TheSite

router = new_router("conversations")


class Renaming(Body):
    name: str = Field(min_length=1, max_length=MAX_NAME)


@router.get("/conversations", response_model=shapes.Listing[shapes.Conversation])
def list_conversations(
    asker: Asker,
    page: APage,
    search: Annotated[str, Query(max_length=MAX_NAME, description="A part of the name.")] = "",
) -> Reply:
    """Your own, the last used first."""
    return Reply(asker.services[Conversations].page(asker.principal.name, page, search))


@router.get("/conversations/{id}", response_model=shapes.Conversation)
def get_conversation(id: str, asker: Asker) -> Reply:
    return Reply(asker.services[Conversations].summary(id, asker.principal.name))


@router.patch("/conversations/{id}", response_model=shapes.Conversation)
def rename_conversation(id: str, body: Renaming, asker: Asker) -> Reply:
    name = asker.workspace.secrets().mask_message(body.name)
    return Reply(asker.services[Conversations].rename(id, asker.principal.name, name))


@router.get("/conversations/{id}/messages", response_model=shapes.Listing[RecappedExchange])
def list_messages(id: str, asker: Asker, page: APage) -> Reply:
    """Your messages, the newest first, each with the result of its run."""
    asker.services[Conversations].summary(id, asker.principal.name)
    runs = Traces(asker.services[State], asker.principal).page(page, {"conversation": id})
    return Reply(runs | {"items": [_exchange(asker, run) for run in runs["items"]]})


@router.get("/runs/{id}/recap", response_model=Recap)
def get_recap(id: str, site: TheSite, asker: Asker) -> Reply:
    """Which of the result's words a model wrote, what people answered, and your feedback."""
    result = site.desk.result(id, user=asker.principal.name)
    return Reply(recap(asker.services[State], asker.principal, result))


def _exchange(asker: Visitor, run: Json) -> Json:
    state = asker.services[State]
    result = Inbox(state, asker.principal).result(run["run"])
    return {
        "message": str(run["input"]["message"]),
        "files": run["input"].get("files", []),
        "agent": run["action"],
        "started_at": run["started_at"],
        "result": result.to_json(),
        "recap": recap(state, asker.principal, result),
    }
