"""The client for hosted models: one time limit and one count of retries around each reply."""

import asyncio
import importlib
import os
import random
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from deskhand.core.errors import ModelError
from deskhand.llm.hosted.endpoint import Endpoint
from deskhand.llm.messages import Decoding, ModelReply, ModelRequest
from deskhand.llm.model import Model

if TYPE_CHECKING:
    from deskhand.llm.hosted.dialect import Dialect

_FIRST_WAIT = 0.5
_LONGEST_BACKOFF = 8.0
_LONGEST_RETRY_AFTER = 20.0

# Two threads that enter an SDK's circular imports at once can each see half a module.
_importing = threading.Lock()


class HostedClient:
    """Holds no connection between calls, so any event loop may use it at any time."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def name(self) -> str:
        return f"{self._model.provider}:{self._model.id}"

    @property
    def decoding(self) -> Decoding:
        return self._model.effective_decoding

    async def complete(self, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply:
        endpoint = Endpoint.of(self._model, self.name)
        dialect = _dialect_for(endpoint)
        deadline = asyncio.get_running_loop().time() + self._model.timeout
        try:
            async with asyncio.timeout_at(deadline) as limit:
                return await self._ask_with_retries(dialect, request, on_text, deadline)
        except TimeoutError:
            if not limit.expired():
                raise
            raise endpoint.timed_out() from None

    async def _ask_with_retries(
        self,
        dialect: "Dialect",
        request: ModelRequest,
        on_text: Callable[[str], None],
        deadline: float,
    ) -> ModelReply:
        from deskhand.llm.hosted.attempt import Attempt
        from deskhand.llm.hosted.failures import Transient

        retried = 0
        while True:
            attempt = Attempt(dialect, request, on_text)
            try:
                return await attempt.run()
            except Transient as failure:
                wait = _backoff(retried) if failure.retry_after is None else failure.retry_after
                left = deadline - asyncio.get_running_loop().time()
                spent = retried == self._model.retries or wait > min(left, _LONGEST_RETRY_AFTER)
                if spent or attempt.has_shown_text:
                    raise ModelError(failure.message, code=failure.code) from None
            await asyncio.sleep(wait)
            retried += 1


def _backoff(retried: int) -> float:
    return min(_FIRST_WAIT * 2.0**retried, _LONGEST_BACKOFF) * random.uniform(0.75, 1)


def _dialect_for(endpoint: Endpoint) -> "Dialect":
    os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")
    provider = endpoint.model.provider.replace("-", "_")
    with _importing:
        importlib.import_module("deskhand.llm.hosted.attempt")
        module = importlib.import_module(f"deskhand.llm.hosted.providers.{provider}")
    return cast("Dialect", module.DIALECT(endpoint))
