"""From a call's input to a model's request. All that can be refused is refused here, unpaid."""

from collections.abc import Sequence
from dataclasses import replace

from deskhand.core.errors import InputError
from deskhand.core.files import File
from deskhand.core.values import Json
from deskhand.llm.images.families import MASK, REGION, SIZE, WAYS
from deskhand.llm.images.painter import Painter
from deskhand.llm.images.request import ImageRequest, Operation, Size
from deskhand.llm.images.sizes import size_in

EDITS = ("inpaint", "outpaint")


def ways_of(painters: Sequence[Painter], operation: Operation) -> list[str]:
    return [way for way in WAYS if any(each.family.can(operation, way) for each in painters)]


def painter_for(painters: Sequence[Painter], operation: Operation, given: Json) -> Painter:
    """The first that can do what the call asks."""
    ways = ways_of(painters, operation)
    said = [way for way in ways if way in given]
    if operation in EDITS and len(said) != 1:
        choice = " or ".join(f"'{way}'" for way in said or ways)
        raise InputError(f"Give only one of {choice}." if said else f"Say where, with {choice}.")
    return next(each for each in painters if each.family.can(operation, next(iter(said), None)))


def request_for(
    painter: Painter, operation: Operation, given: Json, source: File | None
) -> ImageRequest:
    """It blocks."""
    texts = {name: _text(painter, given, name) for name in ("prompt", REGION)}
    request = ImageRequest(
        operation, Size(0, 0), given.get("count", 1), prompt=texts["prompt"], region=texts[REGION]
    )
    if SIZE in given:
        request = replace(request, size=size_in(given[SIZE]))
        painter.family.require_size(request.size, painter.model.label)
    return request if source is None else _with_image(request, painter, given, source)


def _text(painter: Painter, given: Json, name: str) -> str:
    text: str = given.get(name, "")
    if len(text) > painter.family.longest_text:
        raise InputError(
            f"'{name}' has {len(text):,} characters, and {painter.model.label} takes "
            f"{painter.family.longest_text:,}."
        )
    return text


def _with_image(request: ImageRequest, painter: Painter, given: Json, source: File) -> ImageRequest:
    from deskhand.connectors.images import canvas

    picture = canvas.picture_in(source)
    own = Size(*picture.size)
    size = painter.family.sizes.nearest(own, source.name, painter.model.label)
    if SIZE in given:
        widened, kept = canvas.centred(picture, request.size)
        return replace(request, image=widened, mask=kept)
    mask = canvas.mask_in(given[MASK], own, size) if MASK in given else None
    return replace(request, size=size, image=canvas.scaled(picture, size), mask=mask)
