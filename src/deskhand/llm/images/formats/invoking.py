"""Bedrock's InvokeModel, whose body each maker of models defines."""

import base64
import json
from collections.abc import Callable
from typing import Any, cast

import anyio.to_thread
from PIL.Image import Image
from pydantic_ai.models.bedrock import _map_api_errors

from deskhand.core.values import Json
from deskhand.llm.hosted.aws.carrier import Carrier
from deskhand.llm.hosted.recording import RecordingClient
from deskhand.llm.images.request import as_png

_JSON = "application/json"


async def invoke(http: RecordingClient, body: Callable[[], Json]) -> Any:
    def call() -> Any:
        model, sdk = http.endpoint.id, cast(Carrier, http).sdk
        with _map_api_errors(model):
            sent = json.dumps(body())
            reply = sdk.invoke_model(modelId=model, body=sent, contentType=_JSON, accept=_JSON)
        return json.loads(reply["body"].read())

    # Not on one of asyncio's few threads, which the journal and name lookups need meanwhile.
    return await anyio.to_thread.run_sync(call, abandon_on_cancel=True)


def as_text(image: Image | None) -> str:
    return base64.b64encode(as_png(image)).decode()
