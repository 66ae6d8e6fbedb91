"""Turns a user's image and mask into what a model takes. Its functions block."""

import math

from PIL import Image, ImageOps

from deskhand.core.errors import InputError
from deskhand.core.files import File
from deskhand.files.pictures import on_paper, upright_image
from deskhand.llm.images.request import Size

MOST_GREY_IN_A_MASK = 0.25

_SMOOTHLY = Image.Resampling.LANCZOS
_SAME_SHAPE = 0.02
_GREYS = slice(48, 208)
_BLACK, _WHITE = 0, 255
_HOW_TO_MASK = "Paint the area white and the rest black, and save it without transparency."


def picture_in(file: File) -> Image.Image:
    return on_paper(upright_image(file.content, file.name))


def scaled(picture: Image.Image, size: Size) -> Image.Image:
    return picture.resize(size, _SMOOTHLY, reducing_gap=3)


def mask_in(file: File, of: Size, size: Size) -> Image.Image:
    """Pure black and white in `size`, from a mask that was drawn for an image of the size `of`."""
    drawn = upright_image(file.content, file.name)
    if not math.isclose(Size(*drawn.size).shape, of.shape, rel_tol=_SAME_SHAPE):
        raise InputError(
            f"The mask {file.name} is {Size(*drawn.size)}, and the image, turned upright, is "
            f"{of}. Give a mask of the same shape."
        )
    if drawn.mode == "RGBA" and drawn.getchannel("A").getextrema() != (_WHITE, _WHITE):
        # Some tools mean the transparent part, and others the painted one.
        raise InputError(f"The mask {file.name} has transparent pixels. {_HOW_TO_MASK}")
    grey = drawn.convert("L")
    mask = scaled(grey, size).point(lambda level: _WHITE if level > _WHITE / 2 else _BLACK)
    _refuse_unclear(grey, mask, file.name)
    return mask


def _refuse_unclear(grey: Image.Image, mask: Image.Image, name: str) -> None:
    if sum(grey.histogram()[_GREYS]) > MOST_GREY_IN_A_MASK * grey.width * grey.height:
        raise InputError(f"The mask {name} is not black and white. {_HOW_TO_MASK}")
    darkest, lightest = mask.getextrema()
    if darkest == lightest:
        lacking = "white" if lightest == _BLACK else "black"
        raise InputError(f"The mask {name} has no {lacking}. {_HOW_TO_MASK}")


def centred(picture: Image.Image, size: Size) -> tuple[Image.Image, Image.Image]:
    """The picture in the middle of a larger canvas, and the mask that marks it there."""
    if picture.width > size.width or picture.height > size.height:
        inner = ImageOps.contain(picture, size, _SMOOTHLY)
    else:
        inner = picture
    if inner.size == size:
        raise InputError(
            f"The image is {Size(*picture.size)}, so {size} leaves nothing to paint around it. "
            "Give a larger size, or another shape."
        )
    left, top = (size.width - inner.width) // 2, (size.height - inner.height) // 2
    canvas, mask = Image.new("RGB", size, "white"), Image.new("L", size, _BLACK)
    canvas.paste(inner, (left, top))
    mask.paste(_WHITE, (left, top, left + inner.width, top + inner.height))
    return canvas, mask
