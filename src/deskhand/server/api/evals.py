"""Routes that make a test case or an example of a run."""

from typing import Any

from pydantic import Field

from deskhand.server.api.shapes import Shape
from deskhand.server.bodies import Body, new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker

router = new_router("evals")


class CaseWanted(Body):
    name: str | None = Field(None, max_length=200)
    """The case's name in reports. Its message or its action by default."""
    alone: bool = False
    """Leave out the earlier messages of its conversation."""


class SavedCase(Shape):
    file: str
    text: str
    notes: list[str]
    """What you have to add before the case can pass."""


class ExampleWanted(Body):
    ask: str | None = None
    """The example's words. The run's message by default."""
    action: str | None = None
    """Which, where the run called several."""


class SavedExample(Shape):
    file: str
    action: str
    ask: str
    input: dict[str, Any]


@router.post("/runs/{id}/eval-case", response_model=SavedCase)
def save_eval_case(id: str, body: CaseWanted, asker: Asker) -> Reply:
    """Save the run as a new file in `evals/`. Needs `edit_definitions`, and for another's run
    `read_trace_data`."""
    from deskhand.evals.recording.saving import save_case

    return Reply(save_case(asker, id, body.name, alone=body.alone))


@router.post("/runs/{id}/example", response_model=SavedExample)
def save_as_example(id: str, body: ExampleWanted, asker: Asker) -> Reply:
    """Add the run to the `examples` of the action that it called. It needs the same rights."""
    from deskhand.evals.recording.example import save_example

    return Reply(save_example(asker, id, body.ask, body.action))
