"""What each family of image models can do, so that `check` and a call know without asking."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from deskhand.core.errors import DefinitionError
from deskhand.llm.images.request import Operation, Size
from deskhand.llm.images.sizes import Sizes, shape_among
from deskhand.llm.model import Model

MASK, REGION, SIZE = "mask", "region", "size"
WAYS = (MASK, REGION, SIZE)
"""The inputs by which an edit is told its area."""
STABILITY_SHAPES = ("1:1", "16:9", "9:16", "3:2", "2:3", "5:4", "4:5", "21:9", "9:21")

Abilities = Mapping[Operation, tuple[str, ...]]


@dataclass(frozen=True)
class Family:
    format: str
    """The module of `formats` that speaks to it."""
    abilities: Abilities
    """Its operations, each edit with its ways."""
    sizes: Sizes
    longest_text: int
    images_per_request: int
    shapes: tuple[str, ...] = ()
    """For a model that draws a shape, and chooses the pixels itself."""

    def can(self, operation: Operation, way: str | None) -> bool:
        return operation in self.abilities and way in (None, *self.abilities[operation])

    def require_size(self, size: Size, model: str) -> None:
        if self.shapes:
            shape_among(self.shapes, size, model)
        else:
            self.sizes.require(size, model)


_GPT_IMAGE = Family(
    "gpt_image",
    {"text_to_image": (), "inpaint": (MASK, REGION), "outpaint": WAYS, "variation": ()},
    Sizes(16, 16, 3840, 655_360, 8_294_400, most_stretch=3),
    longest_text=30_000,
    images_per_request=10,
)
_NOVA_CANVAS = Family(
    "nova_canvas",
    {**_GPT_IMAGE.abilities, "remove_background": ()},
    Sizes(16, 320, 4096, 0, 4_194_303, most_stretch=4),
    longest_text=1_024,
    images_per_request=5,
)
# Its own limit is 9,437,184 pixels, which as a PNG can pass Bedrock's 25 MB for a request.
_STABILITY = Family(
    "stability",
    {},
    Sizes(1, 64, 4096, 0, 4_194_304, most_stretch=2.5),
    longest_text=10_000,
    images_per_request=1,
)


def _stability(abilities: Abilities) -> Family:
    shapes = STABILITY_SHAPES if "text_to_image" in abilities else ()
    return replace(_STABILITY, abilities=abilities, shapes=shapes)


_FAMILIES: dict[str, dict[str, Family]] = {
    "openai": {"gpt-image-2": _GPT_IMAGE},
    "bedrock": {
        "amazon.nova-canvas": _NOVA_CANVAS,
        "stability.stable-image-core": _stability({"text_to_image": ()}),
        "stability.stable-image-ultra": _stability({"text_to_image": ()}),
        "stability.sd3-5-large": _stability({"text_to_image": (), "variation": ()}),
        "stability.stable-image-inpaint": _stability({"inpaint": (MASK,), "outpaint": (MASK,)}),
        "stability.stable-image-search-replace": _stability({"inpaint": (REGION,)}),
        "stability.stable-outpaint": _stability({"outpaint": (SIZE,)}),
        "stability.stable-image-remove-background": _stability({"remove_background": ()}),
    },
}
_LATER_GPT_IMAGE = re.compile(r"gpt-image-[3-9]")


def family_of(model: Model) -> Family:
    """By a part of the id, since Bedrock's may stand after a geography, or within an ARN."""
    if model.provider not in _FAMILIES:
        raise DefinitionError(
            f"{model.name} cannot make images, because its provider is {model.provider}. "
            f"Use {' or '.join(_FAMILIES)}."
        )
    known, written = _FAMILIES[model.provider], _LATER_GPT_IMAGE.sub("gpt-image-2", model.id or "")
    if found := [family for part, family in known.items() if part in written]:
        return found[0]
    raise DefinitionError(
        f"{model.name} needs the `id` of an image model. Deskhand knows those of "
        f"{model.provider} that hold: {', '.join(known)}."
    )
