"""What the routes send, as /openapi.json tells of it."""

from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from deskhand.core.values import Json
from deskhand.runs.result import Status

T = TypeVar("T")


class Shape(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


# No Shape: for each `Listing[X]`, pydantic would search every loaded module for its docstrings.
class Listing(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="The `cursor` of the next page, where there is one.")


class Error(Shape):
    code: str
    """Stable, for programs."""
    message: str
    """For people. It may change."""


class Usage(Shape):
    model_calls: int
    input_tokens: int
    output_tokens: int


class Option(Shape):
    key: Any
    label: str


class ProposedCell(Shape):
    value: Any = None
    name: str | None = None
    """Of the record that the value is the key of."""
    pending: str | None = None
    """In place of a value that only the write itself will settle."""


class ProposedChange(Shape):
    number: int
    table: str
    operation: str
    key: dict[str, ProposedCell]
    old: dict[str, ProposedCell]
    new: dict[str, ProposedCell]


class ProposedTotal(Shape):
    table: str
    operation: str
    rows: int
    listed: int


class Waiting(Shape):
    type: Literal["approval", "choice", "question", "task", "time", "event"]
    text: str
    options: list[Option]
    id: str = ""
    """Send it as `pause`, so that your answer settles nothing else."""
    expires_at: str | None = None
    wake_at: str | None = None
    """When the run goes on without an answer."""
    action: str | None = None
    """For an approval or a task: what asks."""
    requester: str | None = None
    input: Any = None
    """For an approval: the complete input."""
    names: dict[str, str] = {}
    """By their paths in the input, the names of its keys."""
    changes: list[ProposedChange] | None = None
    """For the approval of a write."""
    totals: list[ProposedTotal] = []
    again: bool = False
    """What was approved has changed since."""
    also_waiting: list[str] = []
    """Runs of the same conversation that wait for approval of the same action."""
    trying: bool = False
    """A builder's try asks before it changes anything."""
    form: dict[str, Json] | None = None
    """For a task: its fields, as they are declared."""


class Receipt(Shape):
    table: str
    operation: str
    count: int
    keys: list[Json]


class Result(Shape):
    run: str | None
    """Null where the request was turned away before a run began."""
    status: Status
    conversation: str | None
    output: Json
    waiting: Waiting | None
    error: Error | None
    usage: Usage
    receipts: list[Receipt]
    """What the run committed, also where it failed afterwards."""


class Action(Shape):
    name: str
    kind: str
    description: str
    writes: bool
    input: Json
    """A JSON Schema."""
    examples: list[Json]


class Agent(Shape):
    name: str
    display_name: str
    icon: str | None
    description: str
    parents: list[str]
    suggestions: list[str]


class Run(Shape):
    run: str
    user: str
    action: str
    status: Status
    conversation: str | None
    snapshot: str
    started_at: str
    ended_at: str | None
    input: Any
    error: Error | None
    tried_as: str | None
    """For a builder's try: the user whose rights applied."""
    values_withheld: bool = False


class Step(Shape):
    path: str
    kind: str
    name: str
    status: str
    input: Any
    output: Any
    error: Error | None
    started_at: str
    seconds: float | None
    input_tokens: int | None
    output_tokens: int | None
    usage: Usage | None = None
    """For a step of a workflow: all model calls beneath it."""
    values_withheld: bool = False
    steps: list["Step"]


class Trace(Run):
    waiting: Waiting | None
    usage: Usage
    steps: list[Step]


class WaitingRun(Shape):
    run: str
    user: str
    action: str
    conversation: str | None
    asked_at: str
    may_answer: bool
    waiting: Waiting
    case: str | None


class Conversation(Shape):
    conversation: str
    name: str
    agent: str
    used_at: str
    type: Literal["chat", "automation", "try"]
    closed: bool
    """An automation closes when its one task has ended."""


class Exchange(Shape):
    message: str
    files: list[Json]
    agent: str
    started_at: str
    result: Result


class Upload(Shape):
    """It stands for the file wherever an input takes one."""

    upload: str
    name: str
    size: int


class ListedUpload(Upload):
    uploaded_at: str


class ListedArtifact(Shape):
    id: str
    name: str
    run: str
    made_at: str


class Artifact(ListedArtifact):
    content: Any


class Notification(Shape):
    id: str
    type: str
    text: str
    run: str
    conversation: str | None
    made_at: str
    link: str
    """Its page in the console."""
    read: bool


class ListedNotification(Notification):
    case: str | None


class Problem(Shape):
    file: str
    line: int
    message: str


class Definitions(Shape):
    files: list[str]
    problems: list[Problem]
    """While there is one, the last good definitions serve."""


class DefinitionFile(Shape):
    file: str
    text: str
    version: str
    """Send it as If-Match when you save or delete the file."""
