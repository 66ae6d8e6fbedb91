"""What a file of eval cases holds."""

from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from deskhand.core.errors import shortened
from deskhand.core.settings import Many, Settings
from deskhand.evals.expectations import Edit, Expect, shorthand_for
from deskhand.llm.messages import Decoding


class Answer(Settings):
    """An answer to a pause. Its key says which sort of pause it is for."""

    text: str | None = None
    """The reply to a question, or beside `approve` a reason."""
    choose: Any = None
    """An option's key or name, or `none`."""
    approve: bool | None = None
    """For an approval or a task. `false` declines any pause."""
    values: dict[str, Any] | None = None
    """A task's form."""
    by: str | None = None
    """Who answers; the turn's user by default."""
    if_asked: bool = False
    """Whether it is right, too, not to ask."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if all(each is None for each in (self.text, self.choose, self.approve, self.values)):
            raise ValueError("An answer needs `text`, `choose`, `approve` or `values`.")
        return self

    def suits(self, pause: str) -> bool:
        if self.choose is not None:
            return pause == "choice"
        if self.values is not None:
            return pause == "task"
        if self.approve is None:
            return pause == "question"
        return pause in ("approval", "task", *(() if self.approve else ("choice", "question")))


def _answer(raw: Any) -> Any:
    return raw if isinstance(raw, dict) else {"approve" if isinstance(raw, bool) else "text": raw}


class Stub(Settings):
    """What an action gives in place of its work."""

    action: str
    """The action."""
    input: dict[str, Any] = {}
    """Only for calls with these values."""
    output: dict[str, Any] = {}
    """Its output."""
    error: str | None = None
    """The message with which it fails instead."""


class ToolCall(Settings):
    """An action that a recorded model called."""

    action: str
    """Its name, as the model was offered it."""
    input: Any = {}
    """An object, or text exactly as the model wrote it."""


class Reply(Settings):
    """One recorded reply of a model."""

    text: str = ""
    """What it wrote."""
    calls: Many[ToolCall] = ()
    """What it called."""
    to: str | None = None
    """A digest of its request, which keeps the replies of parallel steps apart."""
    decoding: Decoding | None = None
    """How it was asked for, where not as the others."""


class Replay(Settings):
    """What stands in for every model with `--replay`."""

    replies: Many[Annotated[Reply, shorthand_for("text")]]
    """In the order in which they were given."""
    decoding: Decoding = "native"
    """How the model was asked."""
    vision: bool = False
    """Whether it was sent images."""


class Asker(Settings):
    as_: str | None = Field(None, alias="as")
    """The user. By default: the case's, the file's, or admin."""
    agent: str | None = None
    """The agent that is asked. By default: the case's, the file's, or the Assistant."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"as"}


class Turn(Asker):
    """A message or a call, with the answers to its pauses."""

    ask: str | None = None
    """The message."""
    files: Many[str] = ()
    """Files to attach to it, relative to the case's file."""
    call: str | None = None
    """An action to call, in place of a message."""
    input: dict[str, Any] = {}
    """That action's input."""
    texts: dict[str, str] = {}
    """Texts to supply, by the name of their definition."""
    answers: Many[Annotated[Answer, BeforeValidator(_answer)]] = ()
    """The answers to its pauses, in order. Each must be asked for."""
    expect: Expect | None = None
    """What must hold afterwards."""

    @model_validator(mode="after")
    def _asks_or_calls(self) -> Self:
        if (self.ask is None) == (self.call is None):
            raise ValueError("Give either `ask`, with a message, or `call`, with an action.")
        for key, partner in (("input", "call"), ("files", "ask")):
            if getattr(self, key) and getattr(self, partner) is None:
                raise ValueError(f"`{key}` goes with `{partner}`.")
        return self


class Setting(Asker):
    tags: Many[str] = ()
    """Words by which cases are picked and counted. A case has its file's too."""
    now: datetime | None = None
    """The day or the moment at which it happens, in UTC unless it has an offset."""
    stubs: Many[Stub] = ()
    """Replies for actions that must not really run. A case's own go before its file's."""

    @field_validator("now", mode="before")
    @classmethod
    def _a_moment(cls, raw: Any) -> datetime:
        text = str(raw).strip()
        try:
            # Noon is on the same day in nearly every time zone.
            moment = datetime.fromisoformat(f"{text}T12:00" if len(text) <= 10 else text)
        except ValueError:
            moment = datetime.min
        if not 1900 <= moment.year < 3000:
            raise ValueError(
                f"'now' must be like 2026-03-31 or 2026-03-31 09:30, not {shortened(raw)}."
            )
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Case(Turn, Setting):
    """One turn that is judged, and what leads up to it."""

    name: str | None = None
    """Its name in reports; its message or its action by default."""
    given: Many[Edit] = ()
    """Changes that admin makes to the scratch copy first."""
    after: Many[Annotated[Turn, shorthand_for("ask")]] = ()
    """Earlier turns of the same conversation."""
    expect: Expect
    """What must hold afterwards."""
    replay: Replay | None = None
    """Recorded replies of the model."""

    @property
    def title(self) -> str:
        return " ".join(str(self.name or self.ask or self.call).split())


class CaseFile(Setting):
    """Cases, and the settings that they share."""

    trust: Many[str] = ()
    """Python actions and plug-ins that write only through Deskhand, and so may really run."""
    cases: Many[Case]
    """The cases."""
