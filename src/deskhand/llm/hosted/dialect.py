"""What differs from one provider to the next."""

import re
from abc import ABC, abstractmethod

from pydantic_ai.embeddings import EmbeddingModel
from pydantic_ai.models import Model as LibraryModel
from pydantic_ai.settings import ModelSettings

from deskhand.core.errors import ModelError
from deskhand.llm.hosted.endpoint import Endpoint
from deskhand.llm.hosted.recording import RecordingClient
from deskhand.llm.messages import ModelRequest


class Dialect(ABC):
    call_ids = re.compile(r"[A-Za-z0-9_-]{1,64}")
    """The ids that the provider accepts for calls in the history."""
    marks_cache = False
    """Whether the provider wants to be told where the fixed part of a prompt ends."""
    needs_plain_root = False
    """Whether a reply's schema must be a plain object at its root."""
    restricts_input_names = False
    """Whether it refuses a tool for the characters in the name of an input."""
    highest_temperature = 2.0
    fewest_max_tokens = 1
    numbers_vectors = True
    """Whether the one reply to a batch of texts may give their vectors in another order."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint

    def http_client(self, *, chat: bool = True) -> RecordingClient:
        return RecordingClient(self.endpoint)

    @abstractmethod
    def connect(self, http: RecordingClient) -> LibraryModel:
        """The model, with its SDK's own retries turned off."""

    def connect_embeddings(self, http: RecordingClient) -> EmbeddingModel:
        raise ModelError(f"The provider {self.endpoint.model.provider} has no embedding models.")

    def texts_per_try(self, usual: int) -> int:
        return usual

    def adapted(self, request: ModelRequest) -> ModelRequest:
        return request

    def settings(self, model: LibraryModel, request: ModelRequest) -> ModelSettings:
        settings = ModelSettings()
        if most_tokens := request.longest_reply(self.endpoint.model.max_tokens):
            settings["max_tokens"] = max(most_tokens, self.fewest_max_tokens)
        if request.temperature is not None and self.accepts_temperature(model):
            settings["temperature"] = min(request.temperature, self.highest_temperature)
        return settings

    def accepts_temperature(self, model: LibraryModel) -> bool:
        return True
