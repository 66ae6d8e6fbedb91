"""One call of an operation: its image is found, the model is asked, and the results are kept."""

import asyncio
import hashlib
import io
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from deskhand.connectors.images.ordering import painter_for, request_for
from deskhand.core.context import MODEL, NOTE, Context
from deskhand.core.errors import DeskhandError, InputError
from deskhand.core.files import File
from deskhand.core.values import Json, plain, to_text
from deskhand.llm.images.painter import Painter
from deskhand.llm.images.request import ImageRequest, Operation, Quality
from deskhand.llm.messages import ModelReply
from deskhand.runs.artifacts import Artifacts, MadeImage
from deskhand.runs.crash_points import crash_point

_FORMATS = ("PNG", "JPEG", "WEBP")


async def make(
    context: Context,
    painters: Sequence[Painter],
    operation: Operation,
    quality: Quality | None,
    given: Json,
) -> Json:
    painter = painter_for(painters, operation, given)
    source = None if operation == "text_to_image" else await _source(context, given)
    request = await asyncio.to_thread(request_for, painter, operation, given, source)
    shown = plain(given | {"operation": operation, "image": source, "size": str(request.size)})
    made: list[Json] = []
    why = "A content filter held back the rest."
    for start in range(0, request.count, most := painter.family.images_per_request):
        part = replace(request, count=min(most, request.count - start), quality=quality)
        asked = shown | {"count": part.count}
        try:
            work = partial(_paid_once, painter, part, asked)
            made += (await context.step(MODEL, painter.model.label, asked, work))["artifacts"]
        except DeskhandError as error:
            if not made or error.code == "cancelled":
                raise
            why = error.message
            break
    short = {"note": f"Only {len(made)} of {request.count} images were made. {why}"}
    return {"artifacts": made} | (short if len(made) < request.count else {})


async def _source(context: Context, given: Json) -> File:
    """An agent hands a new attachment to each call, so `artifact` goes before `image`."""
    if "image" in given and "artifact" not in given:
        image: File = given["image"]
        return image
    key = given.get("artifact") or (await context.step(NOTE, "last image", {}, _last))["id"]
    return await asyncio.to_thread(context.services[Artifacts].file, key, context.principal.owner)


async def _last(step: Context) -> Json:
    keys = await asyncio.to_thread(step.services[Artifacts].last_images, step)
    if not keys:
        raise InputError(
            "There is no image to work on. Give a file as 'image', or an id as 'artifact'.",
            code="unknown_file",
        )
    if len(keys) > 1:
        raise InputError(f"Say which image is meant, as 'artifact': {', '.join(keys)}.")
    return {"id": keys[0]}


async def _paid_once(painter: Painter, request: ImageRequest, asked: Json, step: Context) -> Json:
    """A step that is cut off, or tried afresh, finds the images that it has paid for."""
    store, used = step.services[Artifacts], ModelReply()
    order = hashlib.sha256(to_text([painter.model.label, asked]).encode()).hexdigest()
    if not (made := await asyncio.to_thread(store.kept_images, step, order, request.count)):
        images, used = await painter.paint(step, request)
        checked = [await asyncio.to_thread(_checked, each, painter) for each in images]
        made = await asyncio.to_thread(store.keep_images, step, order, checked[: request.count])
        crash_point("after_images")
    about = {"model": painter.model.id, "text": ", ".join(each["name"] for each in made)}
    return used.model_dump(exclude_none=True) | about | {"artifacts": made}


def _checked(content: bytes, painter: Painter) -> MadeImage:
    """The bytes stay as they came, with any watermark or statement of origin."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            image.verify()
            return MadeImage(content, str(image.format).lower(), *image.size)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise DeskhandError(
            f"The model {painter.model.label} sent something that is no image. "
            "Trying again may help, and is charged for.",
            code="action_failed",
        ) from None
