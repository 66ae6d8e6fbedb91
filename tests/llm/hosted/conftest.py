import os

import pytest

from tests.llm.hosted import servers
from tests.llm.hosted.bedrock import BedrockServer, keep_aws_on_loopback


@pytest.fixture(autouse=True)
def no_provider_variables(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "DESKHAND_MODEL")):
            monkeypatch.delenv(name)
    keep_aws_on_loopback(monkeypatch, os.environ)


@pytest.fixture(params=servers.SERVERS, ids=lambda kind: kind.provider)
def server(request):
    with request.param() as running:
        yield running


@pytest.fixture(params=[True, False], ids=["streamed", "whole"])
def stream(request):
    return request.param


@pytest.fixture
def openai():
    with servers.OpenAIServer() as running:
        yield running


@pytest.fixture
def anthropic():
    with servers.AnthropicServer() as running:
        yield running


@pytest.fixture
def google():
    with servers.GoogleServer() as running:
        yield running


@pytest.fixture
def bedrock():
    with BedrockServer() as running:
        yield running


@pytest.fixture
def compatible():
    with servers.CompatibleServer() as running:
        yield running
