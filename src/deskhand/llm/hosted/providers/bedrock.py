"""Amazon Bedrock, through the Converse API."""

from typing import cast

from pydantic_ai.embeddings import EmbeddingModel, EmbeddingSettings
from pydantic_ai.embeddings.bedrock import BedrockEmbeddingModel
from pydantic_ai.models import Model as LibraryModel
from pydantic_ai.models.bedrock import BedrockConverseModel
from pydantic_ai.providers.bedrock import BedrockProvider
from pydantic_ai.settings import ModelSettings

from deskhand.llm.hosted.aws.carrier import REQUESTS_SIDE_BY_SIDE, Carrier
from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.recording import RecordingClient
from deskhand.llm.messages import Message, ModelRequest

# With a Claude model's own limit, which is the default, the library streams whatever it is told.
_MAX_TOKENS_UNSTREAMED = 16_384
_REFUSE_TEMPERATURE = (
    "anthropic_disallows_sampling_settings",
    "bedrock_disallows_sampling_settings",
)


class Bedrock(Dialect):
    marks_cache = True
    needs_plain_root = True
    restricts_input_names = True
    highest_temperature = 1.0
    numbers_vectors = False

    def http_client(self, *, chat: bool = True) -> RecordingClient:
        return Carrier(self.endpoint)

    def connect(self, http: RecordingClient) -> LibraryModel:
        return BedrockConverseModel(self.endpoint.id, provider=_provider(http))

    def connect_embeddings(self, http: RecordingClient) -> EmbeddingModel:
        settings = EmbeddingSettings(truncate=True)
        return BedrockEmbeddingModel(self.endpoint.id, provider=_provider(http), settings=settings)

    def texts_per_try(self, usual: int) -> int:
        """Amazon's own models take one text a request, and a retry repeats the whole batch."""
        return usual if "cohere." in self.endpoint.id else REQUESTS_SIDE_BY_SIDE

    def adapted(self, request: ModelRequest) -> ModelRequest:
        """Converse refuses earlier calls in a request that offers no tools."""
        if request.tools:
            return request
        return request.model_copy(update={"messages": tuple(map(_in_words, request.messages))})

    def settings(self, model: LibraryModel, request: ModelRequest) -> ModelSettings:
        settings = super().settings(model, request)
        if not self.endpoint.model.stream and model.profile.get("anthropic_max_output_tokens"):
            settings.setdefault("max_tokens", _MAX_TOKENS_UNSTREAMED)
        if request.fixed and model.profile.get("supports_cache"):
            settings["cache"] = {"messages": False}
        return settings

    def accepts_temperature(self, model: LibraryModel) -> bool:
        return not any(map(model.profile.get, _REFUSE_TEMPERATURE))


def _provider(http: RecordingClient) -> BedrockProvider:
    return BedrockProvider(bedrock_client=cast(Carrier, http).sdk)


def _in_words(message: Message) -> Message:
    if message.answers:
        return Message(role="user", text=f"The result of {message.answers.name}:\n{message.text}")
    if not message.calls:
        return message
    calls = [f"I called {call.name} with {call.arguments}." for call in message.calls]
    return Message(role="assistant", text="\n".join(filter(None, [message.text, *calls])))


DIALECT = Bedrock
