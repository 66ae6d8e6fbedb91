"""The way to a language model: fallback in order, and every request journalled and metered."""

import threading
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from deskhand.core.context import MODEL, Context
from deskhand.core.errors import ModelError
from deskhand.core.values import Json
from deskhand.llm.alias import models_for, price_of
from deskhand.llm.embedded.client import EmbeddedClient
from deskhand.llm.hosted.client import HostedClient
from deskhand.llm.messages import Client, Decoding, ModelReply, ModelRequest
from deskhand.llm.model import Model
from deskhand.llm.usage.meter import Meter
from deskhand.runs.lanes import is_in_a_chat

T = TypeVar("T")


class _Speech:
    """Passes a reply on as it is written. Its server knows a key, and may repeat it in pieces."""

    def __init__(self, step: Context) -> None:
        self._step, self._secrets, self._held = step, step.workspace.secrets(), ""

    def hear(self, text: str) -> None:
        shown, self._held = self._secrets.mask_so_far(self._held + text)
        self._say(shown)

    def end(self) -> None:
        self._say(self._secrets.mask(self._held))

    def _say(self, text: str) -> None:
        if text:
            self._step.emit("text", {"text": text})


@dataclass(frozen=True)
class Asker:
    """One model, as one step of a run uses it."""

    context: Context
    client: Client
    meter: Meter

    @property
    def decoding(self) -> Decoding:
        return self.client.decoding

    async def ask(self, request: ModelRequest, *, spoken: bool = False) -> ModelReply:
        """With `spoken`, the reply's text is for the user, who gets it as it is written."""

        async def complete(step: Context) -> Json:
            in_a_chat = {"is_for_a_chat": is_in_a_chat(step.run_id, step.conversation)}
            asked = request.model_copy(update=in_a_chat)
            speech = _Speech(step) if spoken else None
            on_text = speech.hear if speech else lambda text: None
            reply = await self.meter.ask(step, self.client, asked, on_text)
            if speech:
                speech.end()
            return reply.model_dump(exclude_none=True)

        shown = request.model_dump(exclude_defaults=True) | {"decoding": self.decoding}
        return ModelReply.model_validate(
            await self.context.step(MODEL, self.client.name, shown, complete)
        )


class Models:
    def __init__(self, stand_in: Client | None = None) -> None:
        """A `stand_in` answers for every model and alias."""
        self._stand_in = stand_in
        self._lock = threading.Lock()
        self._clients: dict[Model, Client] = {}

    async def first_answer(
        self, context: Context, name: str, attempt: Callable[[Asker], Awaitable[T]]
    ) -> T:
        """Make the attempt with each of an alias's models in turn, until one answers."""
        failures: list[ModelError] = []
        for asker in self._candidates(context, name):
            try:
                return await attempt(asker)
            except ModelError as error:
                failures.append(error)
        messages = dict.fromkeys(error.message for error in failures)
        raise ModelError(" ".join(messages), code=failures[0].code)

    def asker(self, context: Context, model: Model) -> Asker:
        """For a model that is no definition of the workspace."""
        client = self._stand_in or self._client(context, model)
        return Asker(context, client, Meter(client.name, price_of(context.workspace, model)))

    def window(self, context: Context, name: str) -> int | None:
        """The tokens that an alias's first model holds, where that is known."""
        return None if self._stand_in else models_for(context.workspace, name)[0].known_window

    def _candidates(self, context: Context, name: str) -> list[Asker]:
        if self._stand_in:
            return [Asker(context, self._stand_in, Meter(self._stand_in.name))]
        return [self._defined(context, model) for model in models_for(context.workspace, name)]

    def _defined(self, context: Context, model: Model) -> Asker:
        meter = Meter(model.label, price_of(context.workspace, model), needs_a_price=True)
        return Asker(context, self._client(context, model), meter)

    def _client(self, context: Context, model: Model) -> Client:
        with self._lock:
            if model not in self._clients:
                embedded = model.provider == "embedded"
                folder = context.workspace.folder
                self._clients[model] = (
                    EmbeddedClient(model, folder) if embedded else HostedClient(model)
                )
            return self._clients[model]
