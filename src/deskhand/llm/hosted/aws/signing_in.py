"""A client of Bedrock, with an API key or with whatever credentials the AWS SDK finds."""

import os
import threading
import time
from functools import lru_cache
from typing import Any

import botocore
import botocore.session
from botocore.config import Config
from botocore.exceptions import (
    BotoCoreError,
    ClientError,
    InvalidRegionError,
    NoCredentialsError,
    NoRegionError,
)

from deskhand.core import environment, outgoing
from deskhand.core.errors import ModelError
from deskhand.llm.hosted.endpoint import Endpoint

# The SDK renews a role's credentials itself, and never reads a file of them again.
_SECONDS_OF_A_SESSION = 300
# A session is not safe for threads.
_one_at_a_time = threading.Lock()


def signed_in(endpoint: Endpoint) -> Any:
    """It blocks, since a role's credentials may have to be fetched."""
    settings = frozenset(each for each in os.environ.items() if each[0].startswith("AWS_"))
    try:
        with _one_at_a_time:
            session = _session(settings, time.monotonic() // _SECONDS_OF_A_SESSION)
            return _client(session, endpoint)
    except (NoRegionError, InvalidRegionError):
        raise ModelError(
            f"The model {endpoint.name} has no usable region. Give it a `region`, such as "
            "eu-west-1, or set AWS_REGION."
        ) from None
    except (BotoCoreError, ClientError) as error:
        _session.cache_clear()
        # The error's own words may hold what a credential process printed.
        raise ModelError(
            f"The model {endpoint.name} has no usable AWS credentials ({type(error).__name__}). "
            "Set AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or "
            "AWS_PROFILE.",
            code="model_key",
        ) from None


@lru_cache(maxsize=1)
def _session(settings: frozenset[tuple[str, str]], period: float) -> Any:
    """Its arguments only say when a new one is due."""
    session = botocore.session.Session()
    if not session.get_config_variable("ca_bundle"):
        session.set_config_variable("ca_bundle", outgoing.certificate_path())
    return session


def _client(session: Any, endpoint: Endpoint) -> Any:
    named = environment.resolve(endpoint.model.region or "") or os.environ.get("AWS_REGION")
    if not (region := named or session.get_config_variable("region")):
        raise NoRegionError
    if not endpoint.key:
        if (credentials := session.get_credentials()) is None:
            raise NoCredentialsError
        credentials.get_frozen_credentials()
    config = Config(
        retries={"total_max_attempts": 1, "mode": "standard"},
        signature_version=botocore.UNSIGNED if endpoint.key else "v4",
    )
    return session.create_client(
        "bedrock-runtime", region.strip(), endpoint_url=endpoint.base_url, config=config
    )
