"""The models that an eval puts in place of the workspace's own."""

import hashlib
import threading
from collections.abc import Awaitable, Callable

from deskhand.core.context import Context
from deskhand.core.errors import DeskhandError
from deskhand.core.values import Json, to_text
from deskhand.evals.cases import Replay, Reply
from deskhand.llm.messages import Client, Decoding, ModelReply, ModelRequest, ToolCall
from deskhand.llm.models import Asker, Models, T


class ChosenModels(Models):
    def __init__(self, choice: str | None, stand_in: Client | None) -> None:
        """`choice` is a model or an alias for every use, or a channel such as `@preview`."""
        super().__init__(stand_in)
        self._choice = choice

    async def first_answer(
        self, context: Context, name: str, attempt: Callable[[Asker], Awaitable[T]]
    ) -> T:
        return await super().first_answer(context, self._in_place_of(name), attempt)

    def window(self, context: Context, name: str) -> int | None:
        return super().window(context, self._in_place_of(name))

    def _in_place_of(self, name: str) -> str:
        if self._choice and self._choice.startswith("@"):
            return name.partition("@")[0] + self._choice
        return self._choice or name


class Replayer:
    """A client that gives a case's recorded replies."""

    name = "replay"

    def __init__(self, replay: Replay | None) -> None:
        replay = replay or Replay(replies=())
        self._decoding, self.vision = replay.decoding, replay.vision
        self.ran_out = False
        self._unused, self._lock = list(replay.replies), threading.Lock()

    @property
    def decoding(self) -> Decoding:
        return next((each.decoding for each in self._unused[:1]), None) or self._decoding

    async def complete(self, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply:
        reply, number = self._take(digest_of(request.model_dump(exclude_defaults=True)))
        calls = [
            ToolCall(
                id=f"call_{number}_{position}",
                name=each.action,
                arguments=each.input if isinstance(each.input, str) else to_text(each.input),
            )
            for position, each in enumerate(reply.calls)
        ]
        return ModelReply(text=reply.text, calls=tuple(calls), model=self.name)

    def _take(self, digest: str) -> tuple[Reply, int]:
        """A request that has changed since, as after an edit to a prompt, gets the next reply."""
        with self._lock:
            if not self._unused:
                self.ran_out = True
                raise DeskhandError("The case has no more recorded replies.", code="replay_ended")
            position = next((n for n, each in enumerate(self._unused) if each.to == digest), 0)
            return self._unused.pop(position), len(self._unused)


def digest_of(request: Json) -> str:
    """Of a request as a trace shows it."""
    texts = [each.get("text", "") for each in request["messages"]]
    return hashlib.sha256(to_text(texts).encode(errors="replace")).hexdigest()[:8]
