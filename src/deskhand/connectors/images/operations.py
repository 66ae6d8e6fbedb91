"""The five operations, as callers and models see them."""

from dataclasses import dataclass

from deskhand.core.action import Example
from deskhand.core.files import FILE
from deskhand.core.types import OBJECT, Input, Inputs
from deskhand.llm.images.families import MASK, REGION, SIZE
from deskhand.llm.images.request import Operation

MAX_IMAGES_A_CALL = 4


def _optional(description: str, type: str = "string") -> Input:
    return Input(type=type, required=False, description=description)


def _prompt(description: str) -> Inputs:
    return {"prompt": Input(description=description)}


def _area(fate: str) -> Inputs:
    return {
        REGION: _optional(f"The area {fate}, in a few words."),
        MASK: _optional(f"In place of `region`: white for the area {fate}, else black.", FILE),
    }


_SOURCE = {
    "image": _optional("The image to work on.", FILE),
    "artifact": _optional(
        "In place of `image`: the id of an image that an earlier call made. With neither, the "
        "last that was made in the conversation."
    ),
}
_COUNT = {
    "count": Input(
        type="integer", default=1, min=1, max=MAX_IMAGES_A_CALL, description="How many images."
    )
}
OUTPUTS = {
    "artifacts": Input(
        type=f"{OBJECT}[]",
        description="The images, which the user is shown. Each has an `id`, and a `file`.",
    ),
    "note": _optional("Why there are fewer than were asked for."),
}


@dataclass(frozen=True)
class Offer:
    description: str
    inputs: Inputs
    examples: dict[str, dict[str, str]]

    @property
    def worked_examples(self) -> tuple[Example, ...]:
        return tuple(Example(ask=ask, input=given) for ask, given in self.examples.items())


OFFERS: dict[Operation, Offer] = {
    "text_to_image": Offer(
        "Draws a new image or picture from a description.",
        {
            **_prompt("What the image shows."),
            SIZE: _optional("Width and height in pixels, such as 1536x1024."),
            **_COUNT,
        },
        {
            "Draw a lighthouse at dusk": {"prompt": "a lighthouse at dusk"},
            "Make a picture of two green bicycles": {"prompt": "two green bicycles"},
        },
    ),
    "inpaint": Offer(
        "Repaints or replaces one area of an image, and keeps the rest.",
        {**_SOURCE, **_area("to repaint"), **_prompt("What to paint there."), **_COUNT},
        {"Replace the chair with a red sofa": {REGION: "the chair", "prompt": "a red sofa"}},
    ),
    "outpaint": Offer(
        "Keeps one area of an image and repaints its surroundings, or extends the image.",
        {
            **_SOURCE,
            **_area("to keep"),
            SIZE: _optional("In place of an area: extend it to this size, such as 1536x1024."),
            **_prompt("What to paint around it."),
            **_COUNT,
        },
        {
            "Keep the vase and put it on a beach": {REGION: "the vase", "prompt": "a beach"},
            "Extend it to 1536x1024 with more sky": {SIZE: "1536x1024", "prompt": "more sky"},
        },
    ),
    "variation": Offer(
        "Makes variations of an image.",
        {**_SOURCE, "prompt": _optional("What should differ."), **_COUNT},
        {"Make a variation of this image": {}},
    ),
    "remove_background": Offer(
        "Removes the background of an image, and leaves it transparent.",
        _SOURCE,
        {"Remove the background": {}},
    ),
}
