"""What the routes for cases send."""

from typing import Literal

from deskhand.core.values import Json
from deskhand.server.api.shapes import Shape, Waiting


class ListedCase(Shape):
    case: str
    kind: str
    """The name of its definition."""
    status: Literal["open", "closed"]
    opened_by: str
    opened_at: str
    variables: Json
    """In a list: only the first few single values, cut short."""


class CaseDocument(Shape):
    number: int
    name: str
    type: str
    by: str


class CaseLine(Shape):
    number: int
    at: str
    by: str | None
    """Null for the case's own reply."""
    text: str
    status: str | None = None
    """Of a message that has not been handled."""


class CaseTask(Shape):
    run: str
    name: str
    waiting: Waiting


class CaseWork(Shape):
    run: str
    name: str
    user: str
    status: str


class CasePlanItem(Shape):
    item: str
    name: str
    type: str
    state: str
    required: bool
    run: str | None


class IntentFate(Shape):
    name: str
    description: str
    when: str | None
    """Its condition, for those who may edit definitions."""
    fate: Literal["started", "passed_over", "ruled_out", "not_chosen"]
    why: str


class CaseHappening(Shape):
    number: int
    type: str
    by: str
    at: str
    run: str
    status: Literal["pending", "handled", "failed"]
    subject: str | None
    """The message, or the name of the document, the variables or the plan's item."""
    intents: list[IntentFate]


class CaseInFull(ListedCase):
    documents: list[CaseDocument]
    chat: list[CaseLine]
    tasks: list[CaseTask]
    work: list[CaseWork]
    plan: list[CasePlanItem]
    history: list[CaseHappening]
    operations: list[str]
    """Those that you may call, such as `message` for `NAME.message`."""
    editable: Json
    """The JSON Schema of the variables that you may set."""
