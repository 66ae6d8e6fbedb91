"""The client for hosted language models."""

import importlib
import importlib.util
import os
import threading
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, cast

from deskhand.core.errors import ModelError
from deskhand.llm.hosted.endpoint import Endpoint
from deskhand.llm.messages import Decoding, ModelReply, ModelRequest
from deskhand.llm.model import NO_AWS_SDK, Model
from deskhand.llm.usage.estimate import tokens_of

if TYPE_CHECKING:
    from deskhand.llm.hosted.dialect import Dialect

# Two threads that enter an SDK's circular imports at once can each see half a module.
_importing = threading.Lock()


class HostedClient:
    """Holds no connection between calls, so any event loop may use it at any time."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def name(self) -> str:
        return self._model.label

    @property
    def decoding(self) -> Decoding:
        return self._model.effective_decoding

    @property
    def vision(self) -> bool:
        return self._model.has_vision

    async def complete(self, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply:
        self._refuse_too_long(request)
        endpoint = Endpoint.of(self._model, self.name)
        dialect = dialect_for(endpoint)
        from deskhand.llm.hosted.attempt import Attempt
        from deskhand.llm.hosted.failures import Transient
        from deskhand.llm.hosted.retries import with_retries

        async def ask() -> ModelReply:
            attempt = Attempt(dialect, dialect.adapted(request), on_text)
            try:
                return await attempt.run()
            except Transient as failure:
                raise (failure.as_final() if attempt.has_shown_text else failure) from None

        return await with_retries(endpoint, ask)

    def _refuse_too_long(self, request: ModelRequest) -> None:
        window = self._model.known_window
        if window and (tokens := tokens_of(request)) > window:
            raise ModelError(
                f"The prompt has about {tokens:,} tokens, and the `window` of the model "
                f"{self.name} holds {window:,}. Shorten it, or use a model with a larger window.",
                code="prompt_too_long",
            )


def dialect_for(endpoint: Endpoint) -> "Dialect":
    os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
    provider = endpoint.model.provider.replace("-", "_")
    if provider == "bedrock" and not importlib.util.find_spec("boto3"):
        raise ModelError(NO_AWS_SDK)
    imported("deskhand.llm.hosted.attempt")
    return cast("Dialect", imported(f"deskhand.llm.hosted.providers.{provider}").DIALECT(endpoint))


def imported(module: str) -> ModuleType:
    with _importing:
        return importlib.import_module(module)
