"""The images of a result, as content that a client shows."""

import base64
from contextlib import suppress

from mcp_types import CallToolResult, ImageContent

from deskhand.core.context import Caller
from deskhand.core.errors import InputError
from deskhand.core.files import File
from deskhand.core.values import Json
from deskhand.runs.artifacts import Artifacts, images_in

MOST_IMAGES_SHOWN = 8
LARGEST_IMAGE_SENT_WHOLE = 750_000


def images_of(reply: CallToolResult) -> list[Json]:
    return images_in((reply.structured_content or {}).get("output") or {})[:MOST_IMAGES_SHOWN]


def shown(viewer: Caller, images: list[Json]) -> list[ImageContent]:
    """It blocks. An approver gets the result of another's run, and not its images."""
    content = []
    for each in images:
        with suppress(InputError):
            file = viewer.services[Artifacts].file(each["id"], viewer.principal.name)
            content.append(_content(file))
    return content


def _content(file: File) -> ImageContent:
    """Clients refuse large results, so a large image goes as a smaller JPEG."""
    from deskhand.files.pictures import MEDIA_TYPE, pictures_of_image

    data, media_type = file.content, f"image/{file.name.rpartition('.')[2]}"
    if len(data) > LARGEST_IMAGE_SENT_WHOLE:
        data, media_type = pictures_of_image(data, file.name, 1)[0].content, MEDIA_TYPE
    return ImageContent(data=base64.b64encode(data).decode(), mime_type=media_type)
