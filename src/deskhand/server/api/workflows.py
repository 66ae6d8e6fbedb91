"""Routes for the canvas: what a step can read, and a run with the steps that it began with."""

from typing import Annotated, Any, Literal

from pydantic import Field

from deskhand.flows.executions import execution_of
from deskhand.flows.reach import names_in_reach
from deskhand.server.api.overview import Builder
from deskhand.server.api.shapes import Shape, Trace
from deskhand.server.bodies import Body, new_router
from deskhand.server.replies import Reply
from deskhand.server.site import TheSite

router = new_router("workflows")


class StepPlace(Body):
    key: Literal["steps", "then", "else", "parallel", "on_error"]
    position: Annotated[int, Field(ge=0)]


class StepInAWorkflow(Body):
    workflow: dict[str, Any]
    """The definition as it stands, with its mistakes."""
    place: list[StepPlace]
    """The way to the step, from the outside in."""


class NameInReach(Shape):
    path: str
    holds: str
    """In words. Empty where that is not known."""


class NamesInReach(Shape):
    names: list[NameInReach]


class Execution(Trace):
    definition: dict[str, Any]
    """The workflow as it was written when the run began."""
    verdicts: dict[str, bool]
    """Whether each `if` held, by its step's `path`."""


@router.post("/workflows/reach", response_model=NamesInReach)
def list_names_in_reach(body: StepInAWorkflow, _: Builder, site: TheSite) -> Reply:
    """What a step's templates can name, the nearest first. Needs `edit_definitions`."""
    place = [(each.key, each.position) for each in body.place]
    return Reply({"names": names_in_reach(site.visitor(), body.workflow, place)})


@router.get("/runs/{id}/execution", response_model=Execution)
def get_execution(id: str, builder: Builder) -> Reply:
    """The trace of a workflow's run, with its definition. Needs `edit_definitions` too."""
    return Reply(execution_of(builder, id))
