"""Amazon Nova Canvas."""

import base64
import random
from functools import partial

from PIL import ImageOps

from deskhand.core.values import Json
from deskhand.llm.hosted.dialect import Dialect
from deskhand.llm.hosted.recording import RecordingClient
from deskhand.llm.images.formats.invoking import as_text, invoke
from deskhand.llm.images.request import ImageReply, ImageRequest

_TASKS = {
    "text_to_image": ("TEXT_IMAGE", "textToImageParams"),
    "inpaint": ("INPAINTING", "inPaintingParams"),
    "outpaint": ("OUTPAINTING", "outPaintingParams"),
    "variation": ("IMAGE_VARIATION", "imageVariationParams"),
    "remove_background": ("BACKGROUND_REMOVAL", "backgroundRemovalParams"),
}
_HIGHEST_SEED = 858_993_459


async def ask(dialect: Dialect, http: RecordingClient, request: ImageRequest) -> ImageReply:
    reply = await invoke(http, partial(_body, request))
    # `error` is there only where moderation has held images back.
    if not (reply.get("images") or reply.get("error")):
        raise ValueError("The reply holds no image.")
    return ImageReply([base64.b64decode(each) for each in reply.get("images") or ()])


def _body(request: ImageRequest) -> Json:
    task, key = _TASKS[request.operation]
    if request.operation == "remove_background":
        return {"taskType": task, key: {"image": as_text(request.image)}}
    config = {
        "numberOfImages": request.count,
        "quality": "premium" if request.quality == "high" else "standard",
        # Its own seed is fixed, so a second call would give the same image.
        "seed": random.randint(0, _HIGHEST_SEED),
    }
    if request.operation in ("text_to_image", "variation"):
        config |= request.size._asdict()
    return {"taskType": task, key: _parameters(request), "imageGenerationConfig": config}


def _parameters(request: ImageRequest) -> Json:
    given: Json = {"text": request.prompt} if request.prompt else {}
    if request.operation == "text_to_image":
        return given
    if request.operation == "variation":
        return given | {"images": [as_text(request.image)]}
    if request.mask is None:
        given["maskPrompt"] = request.region
    else:
        # Black marks the area, in both edits.
        given["maskImage"] = as_text(ImageOps.invert(request.mask).convert("RGB"))
    return given | {"image": as_text(request.image)}
