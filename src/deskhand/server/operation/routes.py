"""Routes for usage and metrics."""

from typing import Annotated, Any

from fastapi import Query, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from deskhand.llm.usage.report import USUAL_GROUPS, usage_report
from deskhand.server.api.shapes import Shape
from deskhand.server.bodies import new_router
from deskhand.server.operation.metrics import Metrics
from deskhand.server.replies import Reply
from deskhand.server.site import Asker

router = new_router("operation", prefix="")

_DAY: dict[str, Any] = {"json_schema_extra": {"format": "date"}}


class UsageTotal(Shape):
    """An amount that a double cannot hold exactly is text."""

    model_calls: int
    input_tokens: int
    cached_tokens: int
    """They are part of `input_tokens`."""
    output_tokens: int
    unpriced_calls: int
    known_cost: float | str
    """Of the calls that had a price."""
    cost: float | str | None
    """Null where any call had no price."""


class UsageRow(UsageTotal):
    """It has those of its six names that `by` asks for."""

    user: str = ""
    action: str = ""
    agent: str | None = None
    model: str = ""
    day: str = ""
    month: str = ""


class UsageReport(Shape):
    rows: list[UsageRow]
    truncated: bool
    total: UsageTotal


@router.get("/api/usage", response_model=UsageReport)
def get_usage(
    asker: Asker,
    by: Annotated[
        tuple[str, ...],
        Query(description="Some of user, action, agent, model, day and month."),
    ] = USUAL_GROUPS,
    since: Annotated[str | None, Query(description="The first day, in UTC.", **_DAY)] = None,
    until: Annotated[str | None, Query(description="The last day.", **_DAY)] = None,
    own: Annotated[bool, Query(description="Only your own, whatever your rights.")] = False,
) -> Reply:
    """Tokens and cost: your own, or everyone's with the right `monitor`."""
    return Reply(usage_report(asker, by, since, until, only_own=own))


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(asker: Asker) -> Response:
    """For Prometheus. It needs the right `monitor`."""
    asker.principal.insist_on("monitor")
    metrics = generate_latest(asker.services[Metrics].registry)
    return Response(metrics, media_type=CONTENT_TYPE_PLAIN_0_0_4)
