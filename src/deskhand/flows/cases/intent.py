"""An intent, and who has access to a case, as they are written."""

from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from deskhand.core.settings import Many, Settings, WithShortForm
from deskhand.core.types import Input
from deskhand.flows.step import Step

CHANGE = "change"
RESULT = "result"


class CaseVariable(Input):
    """A variable of a case. It is declared like an input, but is empty until something sets it.
    The orchestrator reads its `description`."""

    required: bool = False
    """A variable may always be empty."""


class Access(Settings):
    """Others who have access to a case. Where both keys are given, both must hold."""

    roles: Many[str] = ()
    """The roles whose holders have access."""
    when: str | None = None
    """A SQL condition over the variables and the user, as in `:region = :user_region`."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"roles", "when"}

    @model_validator(mode="after")
    def _names_somebody(self) -> Self:
        if not self.roles and self.when is None:
            raise ValueError("Say who has access, with `roles`, `when` or both.")
        return self


class IntentExample(WithShortForm):
    """An event to which an intent applies. Text alone is short for `{ask: TEXT}`."""

    key_alone = "ask"

    ask: str | None = None
    """A message, or an instruction."""
    document: str | None = None
    """Or the name of a document."""
    type: str | None = None
    """That document's type."""
    input: dict[str, Any] = {}
    """The intent's inputs, as far as the text states them."""

    @model_validator(mode="after")
    def _is_one_event(self) -> Self:
        if (self.ask is None) == (self.document is None):
            raise ValueError("An example has `ask` or `document`: one of the two.")
        return self


class Effects(Settings):
    """What happens to the case itself."""

    set_: dict[str, Any] = Field({}, alias="set")
    """New values for variables, as templates."""
    reply: str | None = None
    """What to say in the chat, as a template. It sees the new values."""
    close: bool = False
    """Whether the case is then closed."""


class Intent(Effects):
    """Something that a case may come to need. Its `set`, `reply` and `close` take effect at once,
    before the next event is handled. Its `call` or `steps` are left for a worker."""

    name: str
    """Its name, which the orchestrator reads too."""
    description: str = ""
    """When it applies, for the orchestrator."""
    examples: Many[IntentExample] = ()
    """Events to which it applies. A small model needs two or three."""
    on: Many[Literal["message", "document", "evaluate", "change"]] = ()
    """The events at which it is considered. By default, the first three, and for an `automatic`
    one also `change`: the opening, `NAME.set`, and the end of any work."""
    when: str | None = None
    """A SQL condition that must hold, over the variables and the event."""
    roles: Many[str] = ()
    """Only an event from a holder of one of these roles can start it."""
    repeat: bool = False
    """Whether it may start more than once in a case. It never starts while it is under way."""
    automatic: bool = False
    """No model is asked: it starts as soon as `on`, `when` and `roles` allow."""
    inputs: dict[str, Input] = {}
    """Values that the model reads from the message. The chat asks for a missing required one."""
    call: str | None = None
    """Its work, as one action, whose output is `${result}`."""
    with_: dict[str, Any] = Field({}, alias="with")
    """That action's input, as templates."""
    steps: Many[Step] = ()
    """Or its work, as a workflow's steps."""
    when_done: Effects | None = None
    """What happens to the case once the work is done. It sees the steps' output."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"on", "when", "roles", "call"}

    @field_validator("when", mode="before")
    @classmethod
    def _truth_is_sql(cls, raw: Any) -> Any:
        return str(raw).upper() if isinstance(raw, bool) else raw

    @property
    def work(self) -> tuple[Step, ...]:
        if self.call is None:
            return self.steps
        return (Step.model_validate({"id": RESULT, "call": self.call, "with": self.with_}),)

    def is_considered_at(self, occasion: str) -> bool:
        return occasion in self.on if self.on else self.automatic or occasion != CHANGE
