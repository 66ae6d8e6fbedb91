"""OpenAI, through the Responses API."""

from openai import AsyncOpenAI
from pydantic_ai.embeddings import EmbeddingModel
from pydantic_ai.embeddings.openai import OpenAIEmbeddingModel
from pydantic_ai.models import Model as LibraryModel
from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.providers import Provider
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.settings import ModelSettings

from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.recording import RecordingClient
from deskhand.llm.messages import ModelRequest


class OpenAI(Dialect):
    marks_cache = True
    needs_plain_root = True
    fewest_max_tokens = 16

    def sdk(self, http: RecordingClient) -> AsyncOpenAI:
        return AsyncOpenAI(
            api_key=self.endpoint.key,
            base_url=self.endpoint.base_url,
            http_client=http,
            max_retries=0,
        )

    def provider(self, http: RecordingClient) -> Provider[AsyncOpenAI]:
        return OpenAIProvider(openai_client=self.sdk(http))

    def connect_embeddings(self, http: RecordingClient) -> EmbeddingModel:
        return OpenAIEmbeddingModel(self.endpoint.id, provider=self.provider(http))

    def connect(self, http: RecordingClient) -> LibraryModel:
        return OpenAIResponsesModel(
            self.endpoint.id,
            provider=self.provider(http),
            profile=ModelProfile(supports_json_schema_output=True),
            settings=OpenAIResponsesModelSettings(openai_store=False),
        )

    def settings(self, model: LibraryModel, request: ModelRequest) -> ModelSettings:
        settings = super().settings(model, request)
        if request.fixed:
            settings["cache"] = True
        return settings

    def accepts_temperature(self, model: LibraryModel) -> bool:
        return not reasons_by_default(model)


def reasons_by_default(model: LibraryModel) -> bool:
    return bool(model.profile.get("thinking_enabled_by_default"))


DIALECT = OpenAI
