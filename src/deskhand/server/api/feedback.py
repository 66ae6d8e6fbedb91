"""Routes for a thumb up or down on a run."""

from fastapi import Response
from pydantic import Field

from deskhand.runs.feedback import MAX_COMMENT, Feedback, Thumb
from deskhand.runs.state import State
from deskhand.server.api import shapes
from deskhand.server.api.chat_shapes import ListedFeedback, OwnFeedback
from deskhand.server.api.parameters import APage
from deskhand.server.bodies import Body, new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker

router = new_router("feedback")


class GivenFeedback(Body):
    thumb: Thumb
    comment: str = Field("", max_length=MAX_COMMENT, pattern=r"^[^\x00]*$")


@router.put("/runs/{id}/feedback", response_model=OwnFeedback)
def give_feedback(id: str, body: GivenFeedback, asker: Asker) -> Reply:
    """On a run of your own. It replaces what you said before."""
    feedback = Feedback(asker.services[State], asker.principal)
    comment = asker.workspace.secrets().mask_message(body.comment.strip())
    feedback.give(id, body.thumb, comment)
    return Reply({"thumb": body.thumb, "comment": comment})


@router.delete("/runs/{id}/feedback", status_code=204, response_class=Response)
def withdraw_feedback(id: str, asker: Asker) -> Response:
    Feedback(asker.services[State], asker.principal).withdraw(id)
    return Response(status_code=204)


@router.get("/feedback", response_model=shapes.Listing[ListedFeedback])
def list_feedback(
    asker: Asker, page: APage, run: str | None = None, thumb: Thumb | None = None
) -> Reply:
    """The newest first: your own, or everyone's with the right `read_traces`. Another's comment
    and message take `read_trace_data`."""
    return Reply(Feedback(asker.services[State], asker.principal).page(page, run, thumb))
