"""What the routes behind the chat send."""

from typing import Literal

from deskhand.runs.feedback import Thumb
from deskhand.server.api import shapes
from deskhand.server.api.shapes import Shape


class TextPassage(Shape):
    text: str
    by_model_of: str | None
    """The action whose model wrote it. Null for the runtime's own words, which are no Markdown."""


class PastAnswer(Shape):
    id: str
    type: Literal["approval", "choice", "question", "task"]
    asked: str
    by: str
    at: str
    declined: bool
    words: str | None
    """The answer, the chosen option's label, or the reason."""


class OwnFeedback(Shape):
    thumb: Thumb
    comment: str


class Recap(Shape):
    own: bool
    """False for an approver, who gets no more than that."""
    passages: list[TextPassage]
    """The output's `text`, by who wrote it."""
    asked_a_model: list[str]
    """The actions and steps whose results rest on a model's reply."""
    answers: list[PastAnswer]
    """What people answered when the run waited, the oldest first."""
    feedback: OwnFeedback | None


class RecappedExchange(shapes.Exchange):
    recap: Recap


class ListedFeedback(Shape):
    run: str
    user: str
    action: str
    thumb: Thumb
    given_at: str
    comment: str | None
    """Null where there is one, and you may not read the run's values."""
    message: str | None
    """How the message that began the run starts, where you may read it."""
