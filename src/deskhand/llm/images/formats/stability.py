"""Stability AI's models on Bedrock."""

import base64
from functools import partial

from deskhand.core.values import Json
from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.failures import Transient
from deskhand.llm.hosted.recording import RecordingClient
from deskhand.llm.images.families import STABILITY_SHAPES
from deskhand.llm.images.formats.invoking import as_text, invoke
from deskhand.llm.images.request import ImageReply, ImageRequest
from deskhand.llm.images.sizes import shape_among

_FILTERED = "Filter reason"
# 0 gives the image back, and 1 ignores it.
_STRENGTH_OF_A_VARIATION = 0.5
_VARY = "The same subject, in the same style"


async def ask(dialect: Dialect, http: RecordingClient, request: ImageRequest) -> ImageReply:
    reply = await invoke(http, partial(_body, request, dialect.endpoint.id))
    reason = next(filter(None, reply.get("finish_reasons") or ()), "")
    if reason.startswith(_FILTERED):
        return ImageReply([])
    if reason:
        http.may_be_billed = False
        raise Transient(f"The model {dialect.endpoint.name} gave up on the image. Try again.")
    return ImageReply([base64.b64decode(reply["images"][0])])


def _body(request: ImageRequest, model: str) -> Json:
    body: Json = {"output_format": "png"} | ({"prompt": request.prompt} if request.prompt else {})
    if request.operation == "text_to_image":
        return body | {"aspect_ratio": shape_among(STABILITY_SHAPES, request.size, model)}
    if "stable-outpaint" in model:
        return body | _widening(request)
    if request.operation == "variation":
        body = {"prompt": _VARY, "mode": "image-to-image", **body}
        body["strength"] = _STRENGTH_OF_A_VARIATION
    elif request.region:
        body["search_prompt"] = request.region
    elif request.mask is not None:
        body["mask"] = as_text(request.repainted())
    return body | {"image": as_text(request.image)}


def _widening(request: ImageRequest) -> Json:
    """This model takes the image by itself, and the pixels to add on each side."""
    assert request.image is not None and request.mask is not None
    left, up, right, down = kept = request.mask.getbbox() or (0, 0, 0, 0)
    beyond = {"right": request.size.width - right, "down": request.size.height - down}
    return {"image": as_text(request.image.crop(kept)), "left": left, "up": up, **beyond}
