"""The sizes that an image model takes."""

import math
import re
from dataclasses import dataclass

from deskhand.core.errors import InputError, shortened
from deskhand.llm.images.request import Size

_WRITTEN = re.compile(r"\s*([1-9]\d{0,4})\s*[x\u00d7*]\s*([1-9]\d{0,4})\s*", re.IGNORECASE)
_ALIKE = 0.03


def size_in(text: str) -> Size:
    if not (found := _WRITTEN.fullmatch(text)):
        raise InputError(
            f"'size' must be a width and a height in pixels, such as 1536x1024, "
            f"not {shortened(text)}."
        )
    return Size(int(found[1]), int(found[2]))


def _stretch_of(size: Size) -> float:
    return max(size) / min(size)


@dataclass(frozen=True)
class Sizes:
    step: int
    """Each side is a multiple of it."""
    shortest_side: int
    longest_side: int
    fewest_pixels: int
    most_pixels: int
    most_stretch: float
    """The longer side over the shorter."""

    def allow(self, size: Size) -> bool:
        return (
            all(side % self.step == 0 for side in size)
            and self.shortest_side <= min(size) <= max(size) <= self.longest_side
            and self.fewest_pixels <= size.pixels <= self.most_pixels
            and _stretch_of(size) <= self.most_stretch
        )

    def nearest(self, size: Size, what: str, model: str) -> Size:
        """The allowed size of the same shape that needs the least scaling."""
        if _stretch_of(size) > self.most_stretch:
            raise InputError(
                f"{what} is {size}, and {model} takes no side that is more than "
                f"{self.most_stretch:g} times the other."
            )
        least = max(self.shortest_side / min(size), math.sqrt(self.fewest_pixels / size.pixels))
        most = min(self.longest_side / max(size), math.sqrt(self.most_pixels / size.pixels))
        widths, heights = (self._around(side * min(max(least, 1), most)) for side in size)
        allowed = filter(self.allow, (Size(w, h) for w in widths for h in heights))
        ideal = [side * min(max(least, 1), most) for side in size]
        return min(allowed, key=lambda each: math.dist(each, ideal))

    def _around(self, side: float) -> range:
        middle = round(side / self.step) * self.step
        return range(middle - 3 * self.step, middle + 4 * self.step, self.step)

    def require(self, size: Size, model: str) -> None:
        if not self.allow(size):
            nearest = self.nearest(size, "'size'", model)
            raise InputError(f"{model} cannot make {size}. The nearest size is {nearest}.")


def shape_among(shapes: tuple[str, ...], size: Size, model: str) -> str:
    """For a model that takes a shape such as 16:9, and chooses the pixels itself."""
    for shape in shapes:
        if math.isclose(Size(*map(int, shape.split(":"))).shape, size.shape, rel_tol=_ALIKE):
            return shape
    raise InputError(f"{model} cannot make the shape of {size}. It makes {', '.join(shapes)}.")
