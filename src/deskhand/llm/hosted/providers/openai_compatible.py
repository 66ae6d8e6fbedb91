"""Any server that speaks Chat Completions."""

import re
from collections.abc import AsyncIterator

import httpx2
from openai import AsyncOpenAI
from pydantic_ai.embeddings import EmbeddingModel, EmbeddingSettings
from pydantic_ai.embeddings.openai import OpenAIEmbeddingModel
from pydantic_ai.models import Model as LibraryModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

from deskhand.llm.hosted import chat_repair
from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.endpoint import Endpoint
from deskhand.llm.hosted.providers.openai import reasons_by_default
from deskhand.llm.hosted.recording import RecordingClient

_BY_MISTRAL = re.compile(r"(mi|code|dev|mini|magi)stral|(mi|pi|vo)xtral", re.IGNORECASE)
_HEADERS_SENT = {
    "host",
    "accept",
    "accept-encoding",
    "content-type",
    "content-length",
    "user-agent",
}


class NotOpenAIsClient(RecordingClient):
    def prepare(self, request: httpx2.Request) -> None:
        # The SDK adds headers from OPENAI_* variables, which are meant for OpenAI alone.
        for name in set(request.headers) - _HEADERS_SENT:
            del request.headers[name]
        if self.endpoint.key:
            request.headers["authorization"] = f"Bearer {self.endpoint.key}"


class _ChatClient(NotOpenAIsClient):
    def repair(self, body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        if self.endpoint.model.stream:
            return chat_repair.as_stream(body)
        return chat_repair.as_completion(body)


class OpenAICompatible(Dialect):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        self.call_ids = re.compile(r"[A-Za-z0-9]{9}" if _BY_MISTRAL.search(endpoint.id) else r".+")

    def http_client(self, *, chat: bool = True) -> RecordingClient:
        return _ChatClient(self.endpoint) if chat else NotOpenAIsClient(self.endpoint)

    def _provider(self, http: RecordingClient) -> OpenAICompatibleProvider:
        sdk = AsyncOpenAI(
            api_key="never-sent", base_url=self.endpoint.base_url, http_client=http, max_retries=0
        )
        return OpenAICompatibleProvider("openai-compatible", openai_client=sdk)

    def connect_embeddings(self, http: RecordingClient) -> EmbeddingModel:
        # The SDK would ask for base64, which not every server writes.
        settings = EmbeddingSettings(extra_body={"encoding_format": "float"})
        provider = self._provider(http)
        return OpenAIEmbeddingModel(self.endpoint.id, provider=provider, settings=settings)

    def connect(self, http: RecordingClient) -> LibraryModel:
        provider = self._provider(http)
        return OpenAIChatModel(self.endpoint.id, provider=provider, profile=self._profile())

    def _profile(self) -> OpenAIModelProfile:
        """What the most servers understand."""
        known = OpenAICompatibleProvider.model_profile(self.endpoint.id) or {}
        profile = OpenAIModelProfile(
            json_schema_transformer=None,
            supports_json_schema_output=True,
            openai_supports_strict_tool_definition=False,
            openai_chat_supports_multiple_system_messages=False,
            openai_chat_supports_max_completion_tokens=bool(known.get("openai_supports_reasoning")),
            openai_chat_streaming_repeats_usage_totals=True,
            openai_chat_streaming_requires_finish_reason=True,
        )
        if not self.endpoint.model.stream:
            # The library would cut <think> tags out of the middle of a reply, JSON strings too.
            profile["thinking_tags"] = ("<\0>", "</\0>")
        return profile

    def accepts_temperature(self, model: LibraryModel) -> bool:
        return not reasons_by_default(model)


DIALECT = OpenAICompatible
