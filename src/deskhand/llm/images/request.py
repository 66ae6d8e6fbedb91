"""What an image model is asked, and what comes back, in one form for every provider."""

import io
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from PIL.Image import Image

Operation = Literal["text_to_image", "inpaint", "outpaint", "variation", "remove_background"]
Quality = Literal["low", "medium", "high"]


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def pixels(self) -> int:
        return self.width * self.height

    @property
    def shape(self) -> float:
        return self.width / self.height


@dataclass(frozen=True)
class ImageRequest:
    operation: Operation
    size: Size
    count: int = 1
    quality: Quality | None = None
    prompt: str = ""
    region: str = ""
    """The area in words, where there is no mask."""
    image: "Image | None" = None
    """Upright and opaque, and of `size`."""
    mask: "Image | None" = None
    """Of `size`. White marks the area, which `inpaint` repaints and `outpaint` keeps."""

    def repainted(self) -> "Image":
        """The mask with white for what changes, whichever the operation."""
        from PIL import ImageOps

        assert self.mask is not None
        return self.mask if self.operation == "inpaint" else ImageOps.invert(self.mask)


@dataclass(frozen=True)
class ImageReply:
    images: list[bytes]
    """Fewer than were asked for, or none, where a content filter held some back."""
    input_tokens: int = 0
    output_tokens: int = 0


def as_png(image: "Image | None") -> bytes:
    assert image is not None
    image.save(encoded := io.BytesIO(), "PNG", compress_level=3)
    return encoded.getvalue()
