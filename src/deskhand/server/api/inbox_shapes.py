"""What the inbox's routes send."""

from deskhand.core.values import Json
from deskhand.runs.result import Status
from deskhand.server.api.shapes import Notification, Shape, Waiting


class InboxCounts(Shape):
    to_answer: int
    """The runs that need your answer."""
    unread: int
    """Unread notifications, without those that call for an answer."""


class OpenPause(Shape):
    waiting: Waiting
    asked_at: str
    may_answer: bool
    may_decline: bool
    """Whoever asks for an approval can withdraw it."""
    waits_for: str | None
    """Who may answer, in words."""
    form: Json | None
    """For a task: the JSON Schema of its `values`."""


class AnsweredPause(Shape):
    waiting: Waiting
    by: str
    at: str
    declined: bool
    answer: Json | None
    """For the run's user, and for whoever gave it."""


class RunStanding(Shape):
    run: str
    status: Status
    own: bool
    """Whether you may read its result, cancel it and retry it."""
    user: str | None
    """Null, like `action`, where you only got a message from the run, or set it off."""
    action: str | None
    conversation: str | None
    case: str | None
    open: list[OpenPause]
    answered: list[AnsweredPause]
    messages: list[Notification]
