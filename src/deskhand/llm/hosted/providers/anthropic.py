"""Anthropic, through the Messages API."""

from anthropic import AsyncAnthropic
from pydantic_ai.models import Model as LibraryModel
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.settings import ModelSettings

from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.recording import RecordingClient
from deskhand.llm.messages import ModelRequest

# With the model's own limit, which is the default, the library streams whatever it is told.
_MAX_TOKENS_UNSTREAMED = 16_384


class Anthropic(Dialect):
    marks_cache = True
    needs_plain_root = True
    restricts_input_names = True

    def connect(self, http: RecordingClient) -> LibraryModel:
        sdk = AsyncAnthropic(
            api_key=self.endpoint.key,
            base_url=self.endpoint.base_url,
            http_client=http,
            max_retries=0,
        )
        return AnthropicModel(
            self.endpoint.id,
            provider=AnthropicProvider(anthropic_client=sdk),
            profile=ModelProfile(supports_json_schema_output=True),
        )

    def settings(self, model: LibraryModel, request: ModelRequest) -> ModelSettings:
        settings = super().settings(model, request)
        if not self.endpoint.model.stream:
            settings.setdefault("max_tokens", _MAX_TOKENS_UNSTREAMED)
        if request.fixed:
            settings["cache"] = {"messages": False}
        return settings

    def accepts_temperature(self, model: LibraryModel) -> bool:
        # The version of the API that the SDK speaks refuses it for every model.
        return False


DIALECT = Anthropic
