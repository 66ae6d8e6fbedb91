"""Routes that read, answer and cancel runs."""

from functools import partial
from typing import Annotated, Any

from fastapi import Query, Request
from pydantic import WithJsonSchema

from deskhand.flows.cases.reading import with_their_cases
from deskhand.runs.result import Status
from deskhand.runs.standing import standing_of, waiting_page
from deskhand.runs.state import State
from deskhand.runs.traces import Traces
from deskhand.server.api import shapes
from deskhand.server.api.inbox_shapes import RunStanding
from deskhand.server.api.moments import Moment, as_stored
from deskhand.server.api.parameters import AS_A_RUN, APage, Key
from deskhand.server.bodies import Body, new_router
from deskhand.server.replies import Reply, result_reply
from deskhand.server.site import Asker, TheSite

router = new_router("runs")


class Answer(Body):
    approve: bool | None = None
    """For an approval. False also declines a choice or a question."""
    choose: Annotated[Any, WithJsonSchema({"type": ["string", "number", "boolean", "null"]})] = None
    """For a choice: an option's `key`, or `none`."""
    text: str | None = None
    """The answer to a question, or the reason for approving or rejecting."""
    values: dict[str, Any] | None = None
    """For a task: its form, filled in."""
    pause: str | None = None
    """The `id` of what you were shown. The answer is refused if the run waits for another."""
    background: bool = False
    """Return at once, and leave the rest of the run to a worker."""


class Retry(Body):
    background: bool = False
    """Return at once, and leave the run to a worker."""


@router.get("/runs", response_model=shapes.Listing[shapes.Run])
def list_runs(
    asker: Asker,
    page: APage,
    user: str | None = None,
    action: str | None = None,
    status: Status | None = None,
    conversation: str | None = None,
    since: Annotated[Moment | None, Query(description="Begun at this time, or later.")] = None,
    before: Annotated[Moment | None, Query(description="Begun before this time.")] = None,
) -> Reply:
    """The newest first: your own, or everyone's with the right `read_traces`."""
    asked = {"user_name": user, "action": action, "status": status, "conversation": conversation}
    only = {column: value for column, value in asked.items() if value is not None}
    traces = Traces(asker.services[State], asker.principal)
    return Reply(traces.page(page, only, since=as_stored(since), before=as_stored(before)))


@router.get("/waiting", response_model=shapes.Listing[shapes.WaitingRun])
def list_waiting(asker: Asker, page: APage, for_me: bool | None = None) -> Reply:
    """Your own waiting runs, and the approvals and tasks asked of you. The oldest first.

    `for_me` keeps only those that need your answer, or only the others.
    """
    listed = waiting_page(asker.services[State], asker.principal, page, for_me)
    return Reply(listed | {"items": with_their_cases(asker, listed["items"])})


@router.get("/runs/{id}/standing", response_model=RunStanding)
def get_standing(id: str, asker: Asker) -> Reply:
    """What the run asks of whom, what you may do about it, and what has been answered."""
    standing = standing_of(asker.services[State], asker.principal, id)
    return Reply(with_their_cases(asker, [standing])[0])


@router.get("/runs/{id}", response_model=shapes.Result)
def get_run(id: str, site: TheSite, asker: Asker) -> Reply:
    """The result so far. An approver gets the approval and the status, and no more."""
    return Reply(site.desk.result(id, user=asker.principal.name).to_json())


@router.get("/runs/{id}/trace", response_model=shapes.Trace)
def get_trace(id: str, site: TheSite, asker: Asker) -> Reply:
    """The steps, in order and nested."""
    return Reply(site.desk.trace(id, user=asker.principal.name))


@router.post("/runs/{id}/answer", **AS_A_RUN)
async def answer_run(
    id: str, body: Answer, request: Request, site: TheSite, asker: Asker, key: Key = None
) -> Reply:
    """Answer a waiting run, and carry it on until it ends or waits again."""
    user = asker.principal.name
    answer = partial(site.desk.answer, id, user=user, idempotency_key=key, **dict(body))
    return result_reply(request, await site.running(asker, answer))


@router.post("/runs/{id}/retry", **AS_A_RUN)
async def retry_run(
    id: str, request: Request, site: TheSite, asker: Asker, body: Retry | None = None
) -> Reply:
    """Take a failed run up again at the step that failed. No write is repeated."""
    retry = partial(site.desk.retry, id, user=asker.principal.name, **dict(body or {}))
    return result_reply(request, await site.running(asker, retry))


@router.post("/runs/{id}/cancel", response_model=shapes.Result)
def cancel_run(id: str, request: Request, site: TheSite, asker: Asker) -> Reply:
    """End a run that waits, is queued or is under way. What it has written stays."""
    return result_reply(request, site.desk.cancel(id, user=asker.principal.name))
