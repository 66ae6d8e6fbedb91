"""Google, through the Gemini API."""

from google.genai import Client
from google.genai.types import HttpOptions, HttpRetryOptions
from pydantic_ai.embeddings import EmbeddingModel
from pydantic_ai.embeddings.google import GoogleEmbeddingModel, GoogleEmbeddingSettings
from pydantic_ai.models import Model as LibraryModel
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.providers.google import GoogleProvider

from deskhand.core.values import Json
from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.recording import RecordingClient


class Google(Dialect):
    def connect(self, http: RecordingClient) -> LibraryModel:
        return GoogleModel(self.endpoint.id, provider=self._provider(http, {"store": False}))

    def connect_embeddings(self, http: RecordingClient) -> EmbeddingModel:
        # A query and a record are embedded alike. Each generation of model is told so differently.
        if self.endpoint.id == "gemini-embedding-2":
            settings = GoogleEmbeddingSettings(google_task="sentence similarity")
        else:
            settings = GoogleEmbeddingSettings(google_task_type="SEMANTIC_SIMILARITY")
        provider = self._provider(http, None)
        return GoogleEmbeddingModel(self.endpoint.id, provider=provider, settings=settings)

    def _provider(self, http: RecordingClient, extra_body: Json | None) -> GoogleProvider:
        options = HttpOptions(
            base_url=self.endpoint.base_url,
            httpx_async_client=http,
            retry_options=HttpRetryOptions(attempts=1),
            extra_body=extra_body,
            # The SDK would read the certificates again for clients that it never uses.
            client_args={"verify": http.certificates()},
            async_client_args={"verify": http.certificates(), "ssl": http.certificates()},
        )
        sdk = Client(vertexai=False, api_key=self.endpoint.key, http_options=options)
        return GoogleProvider(client=sdk)


DIALECT = Google
