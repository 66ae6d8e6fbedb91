"""Image files and the pages of a PDF, as pictures of a size that every provider takes."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

import pypdfium2 as pdfium
from PIL import ExifTags, Image, ImageSequence

from deskhand.core.errors import InputError
from deskhand.files.documents.apart import apart
from deskhand.files.documents.blocks import Unreadable
from deskhand.files.documents.pdf import opened_pdf

MAX_PIXELS = 80_000_000
LONGEST_SIDE = 1_568
MEDIA_TYPE = "image/jpeg"

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP")
_QUALITY = 85
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class TooManyPages(InputError):
    pass


@dataclass(frozen=True)
class Picture:
    content: bytes
    width: int
    height: int


def is_image(content: bytes) -> bool:
    try:
        _opened(content).close()
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return False
    return True


def pictures_of_image(content: bytes, name: str, most: int) -> list[Picture]:
    """Each page of a TIFF, and the first frame of anything else."""
    with _reading(content, name) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        _refuse_many(name, count, most)
        frames = ImageSequence.Iterator(image)
        image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        return [_encoded(_upright(frames[number], name)) for number in range(count)]


def upright_image(content: bytes, name: str) -> Image.Image:
    """The first frame in its full size, as RGB or RGBA."""
    with _reading(content, name) as image:
        return _upright(image, name)


def on_paper(image: Image.Image) -> Image.Image:
    """Made anew, so that a photo's metadata, such as where it was taken, goes to no model."""
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image if image.mode == "RGBA" else None)
    return paper


@contextmanager
def _reading(content: bytes, name: str) -> Iterator[Image.Image]:
    try:
        with _opened(content) as image:
            _refuse_large(image, name)
            yield image
    except Image.DecompressionBombError:
        raise _too_large(name) from None
    except (OSError, ValueError, TypeError, SyntaxError, EOFError, IndexError):
        raise InputError(
            f"{name} is damaged, or is not an image that can be read. Save it as PNG or JPEG."
        ) from None


def pictures_of_pdf(content: bytes, name: str, most: int) -> list[Picture]:
    try:
        return apart(partial(_pages_drawn, content, name, most))
    except Unreadable as reason:
        raise InputError(f"{name} {reason}") from None


def _pages_drawn(content: bytes, name: str, most: int) -> list[Picture]:
    try:
        with closing(opened_pdf(io.BytesIO(content))) as pdf:
            _refuse_many(name, len(pdf), most)
            return list(_rendered(pdf))
    except pdfium.PdfiumError:
        raise InputError(f"{name} is damaged: a page cannot be drawn. Save it again.") from None


def _opened(content: bytes) -> Image.Image:
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        return Image.open(io.BytesIO(content), formats=_FORMATS)


def _rendered(pdf: pdfium.PdfDocument) -> Iterator[Picture]:
    # Without this, what was typed into a form's fields is not drawn.
    pdf.init_forms()
    for number in range(len(pdf)):
        with closing(pdf[number]) as page:
            scale = LONGEST_SIDE / max(*page.get_size(), 1)
            with closing(page.render(scale=scale)) as bitmap:
                yield _encoded(bitmap.to_pil())


def _upright(frame: Image.Image, name: str) -> Image.Image:
    _refuse_large(frame, name)
    if frame.mode in ("I", "F"):
        # Their range is not stated, and a guess would give a blank page.
        raise InputError(f"{name} has 32-bit or signed levels. Save it as PNG or JPEG.")
    frame.load()
    image = _with_square_pixels(frame)
    if (turn := _TURNS.get(_orientation_of(frame))) is not None:
        image = image.transpose(turn)
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 257)
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def _orientation_of(frame: Image.Image) -> int:
    """Pillow's `exif_transpose` also writes all tags anew, and fails at any odd one."""
    try:
        return int(frame.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, TypeError, struct.error):
        return 1


def _with_square_pixels(frame: Image.Image) -> Image.Image:
    """A standard fax has half as many lines to the inch as dots."""
    across, down = frame.info.get("dpi", (0, 0)) if frame.format == "TIFF" else (0, 0)
    if not 0 < down * 1.5 < across < down * 5:
        return frame
    return frame.resize((frame.width, round(frame.height * across / down)))


def _encoded(image: Image.Image) -> Picture:
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    on_paper(image).save(encoded := io.BytesIO(), "JPEG", quality=_QUALITY)
    return Picture(encoded.getvalue(), *image.size)


def _refuse_large(frame: Image.Image, name: str) -> None:
    if frame.width * frame.height > MAX_PIXELS:
        raise _too_large(name)


def _refuse_many(name: str, count: int, most: int) -> None:
    if count > most:
        raise TooManyPages(f"{name} has {count:,} page{'s' * (count > 1)}")


def _too_large(name: str) -> InputError:
    return InputError(f"{name} has more than {MAX_PIXELS:,} pixels. Save it smaller.")
