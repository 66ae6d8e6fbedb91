"""OpenAI's Images API."""

import asyncio
import base64
from typing import Any, cast

import openai
from PIL import Image, ImageOps
from pydantic_ai.models.openai._errors import map_api_errors

from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.providers.openai import OpenAI
from deskhand.llm.hosted.recording import RecordingClient
from deskhand.llm.images.request import ImageReply, ImageRequest, as_png

# The API has no field for a described region, and its endpoint for variations is retired.
_INSTRUCTIONS = {
    "inpaint": "Change only this part of the image, and keep all else exactly as it is: {}",
    "outpaint": "Keep this part of the image exactly as it is, and repaint all around it: {}",
}
_VARY = "Make a variation of this image, with the same subject and style."


async def ask(dialect: Dialect, http: RecordingClient, request: ImageRequest) -> ImageReply:
    images = cast(OpenAI, dialect).sdk(http).images
    settings: dict[str, Any] = {
        "model": dialect.endpoint.id,
        "prompt": _prompt(request),
        "n": request.count,
        "size": str(request.size),
        "quality": request.quality or openai.omit,
        "output_format": "png",
    }
    with map_api_errors(dialect.endpoint.id):
        if request.image is None:
            reply = await images.generate(**settings)
        else:
            reply = await images.edit(**settings, **await asyncio.to_thread(_files, request))
    if not reply.data:
        raise ValueError("The reply holds no image.")
    tokens = (reply.usage.input_tokens, reply.usage.output_tokens) if reply.usage else ()
    return ImageReply([base64.b64decode(each.b64_json) for each in reply.data], *map(int, tokens))


def _prompt(request: ImageRequest) -> str:
    if request.operation == "variation":
        return f"{_VARY}\n{request.prompt}".strip()
    if request.region:
        instruction = _INSTRUCTIONS[request.operation].format(request.region)
        return f"{instruction}\nWhat to paint: {request.prompt}"
    return request.prompt


def _files(request: ImageRequest) -> dict[str, Any]:
    pictures = {"image": request.image}
    if request.mask is not None:
        # What is transparent gets repainted.
        pictures["mask"] = mask = Image.new("RGBA", request.size, "black")
        mask.putalpha(ImageOps.invert(request.repainted()))
    return {name: (f"{name}.png", as_png(each), "image/png") for name, each in pictures.items()}
