"""An action: anything that can be called by name."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from deskhand.core.approval import Approval
from deskhand.core.errors import DeskhandError
from deskhand.core.link import Link
from deskhand.core.principal import Principal
from deskhand.core.settings import Settings
from deskhand.core.share import Share
from deskhand.core.types import Inputs
from deskhand.core.values import Json

if TYPE_CHECKING:
    from deskhand.core.context import Caller, Context

Columns = Mapping[str, str | None]
"""The fields of a result's rows, each with its type where that is known."""


class Example(Settings):
    """A request, and the input that answers it. A small model learns an action from these."""

    ask: str
    """What a person would say."""
    input: dict[str, Any] = {}
    """The input that the action should then get."""


@dataclass(frozen=True)
class Doubt:
    """A text that a filter looks for, and the values among which it could find it."""

    field: str
    text: str
    values: Sequence[str]
    settle: Callable[[str, str], str] = lambda written, _: written
    """Takes what the model wrote and the value that was meant, and puts that in."""


@dataclass(frozen=True)
class Guide:
    """What a model needs to write the first input of an open-ended action, such as SQL."""

    instructions: str
    examples: tuple[Example, ...] = ()
    notes: str = ""
    """Facts that bear on this request only, kept apart so that the rest can be cached."""
    opening: str = ""
    """How every valid value begins."""
    mend: Callable[[str], str] = str
    """Corrects what the model wrote, where that needs no judgment."""
    guesses_a_record: Callable[[str], bool] = lambda _: False
    """Whether what the model wrote picks a record by a number that nobody gave."""
    doubts: Callable[[str], Sequence[Doubt]] = lambda _: ()
    """The filters of what the model wrote that look for a text which is not stored. It blocks."""
    values_for: Callable[[str, str], Sequence[str]] = lambda *_: ()
    """For an input's name and a text: the few values of the fields so named. It blocks."""
    vocabulary: frozenset[str] = frozenset()
    """The stems of the names of what the action can reach."""
    stored: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """The request's phrases that are stored values, with the stems of where they are stored."""
    given: Json = field(default_factory=dict)
    """The action's other inputs, where the request states them."""
    question: str = ""
    """The request as the model should read it, where those inputs take care of a part of it."""


@dataclass(frozen=True)
class Action:
    name: str
    kind: str
    description: str
    inputs: Inputs
    run: Callable[["Context", Json], Awaitable[Json]]
    writes: bool = False
    outputs: Inputs = field(default_factory=dict)
    examples: tuple[Example, ...] = ()
    before: str | None = None
    approval: Approval | None = None
    share: Mapping[str, Share] = field(default_factory=dict)
    link: Link | None = None
    lists_records: bool = False
    """Its rows may be records of one table, which the console can then show by the same filters."""
    uses: tuple[str, ...] = ()
    """The names of the actions that it may call in turn."""
    table: str | None = None
    """For a search: the table whose records it finds."""
    administrative: bool = False
    """Left out of a role's `*`."""
    only_by_name: bool = False
    """Left out of an agent's tools where they name only its definition."""
    for_everyone: bool = False
    may_answer: bool = False
    """A question may set it off although it counts as writing, since it cannot reach the data."""
    shows_its_changes: bool = False
    """It gets its approval itself, as through `calls.approval.write`, which shows the rows."""
    informs_only: bool = False
    """Its result helps a model to use another action, and is not shown to the user."""
    answers_in_words: bool = False
    """Its first input is a question, and its output a `text` with `citations`, for the user."""
    tailor: Callable[["Caller", "Action"], "Action | None"] | None = None
    """Returns the action as one caller sees it, or None where it is of no use to them."""
    describe: Callable[["Caller", "Action"], "Action"] | None = None
    """Where only a live system knows its inputs: returns the action with them, or raises why it
    cannot. It may block."""
    describe_in_a_run: Callable[["Context", "Action"], Awaitable["Action"]] | None = None
    """Where that system may be away: like `describe`, and journalled, so that a replay does not
    need the system."""
    unavailable: str | None = None
    """In an agent's tool: why that system could not describe it."""
    topics: frozenset[str] = frozenset()
    """The stems of names that its inputs take, which lead a request to the agent that has it."""
    guide: Callable[["Caller", str], Guide] | None = None
    columns: Callable[["Caller", Json], Columns | None] | None = None
    """For an action that gives rows: what they will hold, for this caller and this input."""
    open_conversation: Callable[["Caller", str, Json], None] | None = None
    """For an agent that is queued: makes the conversation with this id, for this input."""
    stands_for: str | None = None
    """Where an agent knows an action by a name of its own: the action's."""

    @property
    def real_name(self) -> str:
        return self.stands_for or self.name

    @property
    def owner(self) -> str:
        """The definition that offers it: `Shop` for `Shop.query`."""
        return self.real_name.partition(".")[0]

    def granted_to(self, principal: Principal) -> bool:
        if principal.is_admin or self.for_everyone or self.name in principal.actions:
            return True
        return not self.administrative and not principal.actions.isdisjoint({"*", self.owner})

    def offered_to(self, caller: "Caller") -> "Action | None":
        if not self.granted_to(caller.principal):
            return None
        try:
            action = self.described_for(caller)
        except DeskhandError:
            return None
        return self.tailor(caller, action) if self.tailor else action

    def described_for(self, caller: "Caller") -> "Action":
        return self.describe(caller, self) if self.describe else self


Actions = Mapping[str, Action]
