import os

import pytest

from tests.connectors.images.studio import KEY, Studio
from tests.llm.hosted.bedrock import keep_aws_on_loopback


@pytest.fixture
def studio(office, monkeypatch):
    keep_aws_on_loopback(monkeypatch, os.environ)
    monkeypatch.setenv("STUDIO_KEY", KEY)
    return Studio(office)
