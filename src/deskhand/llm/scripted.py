"""A model that follows a script, for tests. It is strict: any surprise fails the test."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from types import TracebackType
from typing import Any, Self

from deskhand.core.errors import DeskhandError, ModelError
from deskhand.core.values import to_text
from deskhand.llm.messages import Decoding, ModelReply, ModelRequest, ToolCall


@dataclass(frozen=True)
class Turn:
    """One reply. Make one with `say`, `call` or `fail`, and join calls with `+`."""

    text: str = ""
    calls: tuple[tuple[str, str], ...] = ()
    error: ModelError | None = None
    expected: tuple[str, ...] = ()
    may_call_anything: bool = False

    def expecting(self, *texts: str) -> "Turn":
        """The request that this answers must hold each of these texts."""
        return replace(self, expected=(*self.expected, *texts))

    def __add__(self, other: "Turn") -> "Turn":
        return Turn(
            text=self.text + other.text,
            calls=self.calls + other.calls,
            expected=self.expected + other.expected,
            may_call_anything=self.may_call_anything or other.may_call_anything,
        )


def say(text: str) -> Turn:
    return Turn(text=text)


def call(
    action: str, input: Mapping[str, Any] | str | None = None, *, offered: bool = True
) -> Turn:
    """Text is sent as the arguments unchanged. `offered=False` allows an action not on offer."""
    arguments = input if isinstance(input, str) else to_text(input or {})
    return Turn(calls=((action, arguments),), may_call_anything=not offered)


def fail(message: str, code: str = ModelError.code) -> Turn:
    return Turn(error=ModelError(message, code=code))


class ScriptedModel:
    """Use it in a `with` block, whose end raises AssertionError unless the script was followed."""

    name = "scripted"

    def __init__(self, *turns: Turn, decoding: Decoding = "native", vision: bool = False) -> None:
        self.decoding: Decoding = decoding
        self.vision = vision
        self.requests: list[ModelRequest] = []
        self._turns = list(turns)
        self._surprises: list[str] = []
        self._lock = threading.Lock()

    async def complete(self, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply:
        with self._lock:
            self.requests.append(request)
            number = len(self.requests)
            turn = self._turns.pop(0) if self._turns else None
        if surprise := _surprise(turn, request):
            self._surprises.append(f"Request {number}: {surprise}")
            raise DeskhandError(self._surprises[-1], code="script_not_followed")
        assert turn is not None
        if turn.error:
            raise turn.error
        if turn.text:
            on_text(turn.text)
        calls = [
            ToolCall(id=f"call_{number}_{position}", name=name, arguments=arguments)
            for position, (name, arguments) in enumerate(turn.calls, 1)
        ]
        return ModelReply(text=turn.text, calls=tuple(calls), model=self.name)

    def verify(self) -> None:
        left_over = (
            [f"{len(self._turns)} scripted turns were never asked for."] if self._turns else []
        )
        if problems := self._surprises or left_over:
            raise AssertionError("\n".join(problems))

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        error_type: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is None:
            self.verify()


def _surprise(turn: Turn | None, request: ModelRequest) -> str | None:
    if turn is None:
        return "the script has no more turns."
    offered = [tool.name for tool in request.tools]
    for name, _ in () if turn.may_call_anything else turn.calls:
        if name not in offered:
            return f"the script calls {name}, and the actions on offer are {offered}."
    said = "\n".join(message.text for message in request.messages)
    return next((f"it does not hold {text!r}." for text in turn.expected if text not in said), None)
