"""Google, through the Gemini API."""

from google.genai import Client
from google.genai.types import HttpOptions, HttpRetryOptions
from pydantic_ai.models import Model as LibraryModel
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.providers.google import GoogleProvider

from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.recording import RecordingClient, tls_context


class Google(Dialect):
    def connect(self, http: RecordingClient) -> LibraryModel:
        options = HttpOptions(
            base_url=self.endpoint.base_url,
            httpx_async_client=http,
            retry_options=HttpRetryOptions(attempts=1),
            extra_body={"store": False},
            # The SDK would read the certificates again for clients that it never uses.
            client_args={"verify": tls_context()},
            async_client_args={"verify": tls_context(), "ssl": tls_context()},
        )
        sdk = Client(vertexai=False, api_key=self.endpoint.key, http_options=options)
        return GoogleModel(self.endpoint.id, provider=GoogleProvider(client=sdk))


DIALECT = Google
