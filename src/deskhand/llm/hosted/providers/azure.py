"""Azure OpenAI, through its v1 API, which has OpenAI's formats."""

import re
from typing import cast

from openai import AsyncAzureOpenAI, AsyncOpenAI
from pydantic_ai.providers import Provider
from pydantic_ai.providers.azure import AzureProvider

from deskhand.llm.hosted.providers.openai import OpenAI
from deskhand.llm.hosted.providers.openai_compatible import NotOpenAIsClient
from deskhand.llm.hosted.recording import RecordingClient


class Azure(OpenAI):
    def http_client(self, *, chat: bool = True) -> RecordingClient:
        return NotOpenAIsClient(self.endpoint)

    def provider(self, http: RecordingClient) -> Provider[AsyncOpenAI]:
        # Azure's portal shows a resource's address both bare and with a deployment's path.
        resource = str(self.endpoint.base_url).partition("?")[0].rstrip("/")
        resource = re.sub(r"(?<!/)/openai(/.*)?$", "", resource)
        sdk = self.sdk(http).with_options(base_url=f"{resource}/openai/v1")
        # The SDK's Azure class adds an `api-version`, which v1 refuses.
        return AzureProvider(openai_client=cast(AsyncAzureOpenAI, sdk))


DIALECT = Azure
