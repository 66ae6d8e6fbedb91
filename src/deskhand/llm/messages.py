"""What is sent to a model and what comes back, in one form for every provider."""

from collections.abc import Callable
from typing import Any, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field

from deskhand.core.errors import ModelError
from deskhand.core.values import Json

Decoding = Literal["native", "constrained"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class ToolCall(_Frozen):
    id: str
    name: str
    arguments: str = "{}"
    """JSON text, exactly as the model wrote it. It may be empty or broken."""


class Image(_Frozen):
    label: str
    """What it shows, such as a file's name and a page. The model reads this before the image."""
    media_type: str
    width: int
    height: int
    content: bytes = Field(exclude=True, repr=False)
    """Left out of every dump, and so of the journal and of traces."""


class Message(_Frozen):
    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    images: tuple[Image, ...] = ()
    """In a user message, for a model with vision: they follow the text."""
    calls: tuple[ToolCall, ...] = ()
    answers: ToolCall | None = None
    """In a tool message: the call whose result `text` is."""
    opaque: Json | None = None
    """In an assistant message: what its provider wants back, such as signatures."""


class ToolSpec(_Frozen):
    name: str
    """As the action spells it. A client adapts it where its provider allows fewer characters."""
    description: str
    parameters: Json


class ModelRequest(_Frozen):
    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    reply_schema: Json | None = None
    """The JSON Schema that the reply's text must follow."""
    opening: str = ""
    """How a one-line reply must begin. Only a client that decodes by grammar can enforce it."""
    temperature: float | None = None
    max_tokens: int | None = None
    fixed: int = 0
    """How many leading messages are the same in every such request, and worth caching."""
    cut_short: Callable[[str], str | None] | None = Field(None, exclude=True, repr=False)
    """Given the reply so far, returns the whole reply once the model only repeats itself. The
    embedded model is then stopped."""
    is_for_a_chat: bool = Field(False, exclude=True)

    @property
    def images(self) -> list[Image]:
        return [image for message in self.messages for image in message.images]

    def longest_reply(self, of_the_model: int | None) -> int | None:
        return min(filter(None, (self.max_tokens, of_the_model)), default=None)


class ModelReply(_Frozen):
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    opaque: Json | None = None
    reasoning: str | None = None
    """What the model thought first, where its provider tells."""
    model: str = ""
    """The model that answered, as its provider names it."""
    input_tokens: int = 0
    """All of the prompt, cached or not."""
    cached_tokens: int = 0
    output_tokens: int = 0
    wire: dict[str, Any] | None = None
    """The bodies of the `request` and the `response`, without addresses or headers."""

    def as_message(self) -> Message:
        return Message(role="assistant", text=self.text, calls=self.calls, opaque=self.opaque)


class WastedReply(ModelError):
    """A reply that is of no use, as one that was cut off, and whose tokens count all the same."""

    def __init__(self, message: str, *, code: str, reply: ModelReply) -> None:
        super().__init__(message, code=code)
        self.reply = reply


class Client(Protocol):
    """One model. It raises ModelError, with a message that says what to do."""

    @property
    def name(self) -> str: ...

    @property
    def decoding(self) -> Decoding: ...

    @property
    def vision(self) -> bool:
        """Whether its messages may hold images."""

    async def complete(self, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply:
        """Ask once. `on_text` gets the reply's text as it is written."""
