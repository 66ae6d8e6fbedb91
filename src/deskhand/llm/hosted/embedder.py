"""An embedding model at a provider."""

import asyncio
import hashlib
import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from deskhand.llm.hosted.client import dialect_for
from deskhand.llm.hosted.endpoint import Endpoint
from deskhand.llm.model import Model
from deskhand.llm.vectors import Vectors

TEXTS_PER_REQUEST = 64
MAX_CHARACTERS = 2_000
"""The rest of a longer text is not sent."""

_CREDENTIALS = re.compile(r"(?<=//)[^/]*@|\?.*")


class HostedEmbedder:
    """Holds no connection between calls, so any thread may use it at any time."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._name = f"{model.provider}:{model.id}"

    @property
    def identity(self) -> str:
        if self._model.provider not in ("openai-compatible", "azure"):
            return self._name
        # Two servers may give one name to different models. The address counts as it is written,
        # so that machines which reach one server by different routes still share their vectors.
        address = _CREDENTIALS.sub("", self._model.base_url or "").rstrip("/")
        return f"{self._name}@{hashlib.sha256(address.encode()).hexdigest()[:8]}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.zeros((0, 0), dtype=np.float32)
        # Providers refuse an empty text, and the whole batch with it.
        return asyncio.run(self._embed([text.strip()[:MAX_CHARACTERS] or "-" for text in texts]))

    async def _embed(self, texts: list[str]) -> Vectors:
        endpoint = Endpoint.of(self._model, self._name)
        dialect = dialect_for(endpoint)
        from deskhand.llm.hosted.embedding_attempt import embed_once
        from deskhand.llm.hosted.retries import with_retries

        batches: list[Vectors] = []
        most = dialect.texts_per_try(TEXTS_PER_REQUEST)
        for start in range(0, len(texts), most):
            width = batches[0].shape[1] if batches else None
            attempt = partial(embed_once, dialect, texts[start : start + most], width)
            batches.append(await with_retries(endpoint, attempt))
        return np.vstack(batches)
