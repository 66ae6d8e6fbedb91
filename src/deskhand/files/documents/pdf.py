"""Reads the lines on a PDF's pages, with where they stand and how they are set."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from deskhand.files.documents.apart import apart
from deskhand.files.documents.blocks import Block, NoText, Unreadable, one_line
from deskhand.files.documents.pdf_layout import laid_out
from deskhand.files.documents.pdf_margins import BROKEN_WORD, Line, without_running_lines

MAX_PAGES = 5_000

_LINE = re.compile(f"[^\r\n{BROKEN_WORD}]+{BROKEN_WORD}?")
_WORD = re.compile(r"\S+")
_BOLD = re.compile(rb"bold|black|heavy|cmbx", re.IGNORECASE)
_MOST_CHARACTERS_ON_A_SCAN = 100
_ADVICE = "Run text recognition (OCR) on it."


class PdfText(NamedTuple):
    blocks: list[Block]
    pages: int
    warning: str | None
    """Where some pages could not be read."""
    has_scans: bool


def read_pdf(path: Path, *, keep_margins: bool = False) -> PdfText:
    return apart(partial(_read_pdf, path, keep_margins))


def _read_pdf(path: Path, keep_margins: bool) -> PdfText:
    pages: list[list[Line]] = []
    scanned, damaged = [], []
    with path.open("rb") as file, closing(opened_pdf(file)) as pdf:
        if len(pdf) > MAX_PAGES:
            raise Unreadable(f"has {len(pdf):,} pages, and the limit is {MAX_PAGES:,}. Split it.")
        for number in range(1, len(pdf) + 1):
            try:
                lines, is_scanned = _read_page(pdf, number)
            except pdfium.PdfiumError:
                lines, is_scanned = [], False
                damaged.append(number)
            pages.append(lines)
            scanned += [number] * is_scanned
    blocks = laid_out(
        [line for page in pages for line in page] if keep_margins else without_running_lines(pages)
    )
    if scanned and (not blocks or len(scanned) == len(pages)):
        raise NoText(f"is scanned: its pages are pictures, with no text. {_ADVICE}")
    if damaged and not blocks:
        raise Unreadable("is damaged: its pages cannot be read. Save it again.")
    return PdfText(blocks, len(pages), _warning(scanned, damaged), bool(scanned))


def opened_pdf(file: BinaryIO) -> Any:
    """Only for work that is done `apart`. PDFium must not be entered by two threads either."""
    try:
        return pdfium.PdfDocument(file)
    except pdfium.PdfiumError as error:
        # PDFium's last error outlives the document that caused it, so the file is asked too.
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        file.seek(0)
        if is_locked and b"/Encrypt" in file.read():
            raise Unreadable("is encrypted. Save a copy without the password.") from None
        raise Unreadable("is damaged, or is not a PDF. Save it again.") from None


def _warning(scanned: list[int], damaged: list[int]) -> str | None:
    parts = [
        f"{cause} pages ({_ranges(numbers)})"
        for cause, numbers in (("scanned", scanned), ("damaged", damaged))
        if numbers
    ]
    advice = _ADVICE if scanned else "Save it again."
    return f"has {' and '.join(parts)}, which were not read. {advice}" if parts else None


def _ranges(numbers: list[int]) -> str:
    runs = (
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _read_page(pdf: Any, number: int) -> tuple[list[Line], bool]:
    with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text:
        _, bottom, _, top = page.get_bbox()
        lines = list(_lines(text, number, bottom, top))
        characters = sum(len(line.text) for line in lines)
        if characters > _MOST_CHARACTERS_ON_A_SCAN:
            return lines, False
        # A scanner may stamp a line of real text on its picture.
        pictures = [each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
        covered = sum((east - west) * (north - south) for west, south, east, north in pictures)
        fills_it = covered > 0.6 * page.get_width() * page.get_height()
        return lines, fills_it or (bool(pictures) and not characters)


def _lines(text: Any, page: int, bottom: float, top: float) -> Iterator[Line]:
    # Read one by one, since only then is a character's place in the text also its index.
    codes = (raw.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
    characters = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
    for line in _LINE.finditer(characters):
        words = list(_WORD.finditer(characters, line.start(), line.end()))
        if not words:
            continue
        middle = words[len(words) // 2].start()
        size = _size(text, middle)
        left = text.get_charbox(words[0].start(), loose=True)[0]
        right = text.get_charbox(words[-1].end() - 1, loose=True)[2]
        yield Line(
            cells=tuple(_cells(text, words, size)),
            page=page,
            left=left,
            right=right,
            from_top=top - _baseline(text, middle),
            page_height=top - bottom,
            size=size,
            is_bold=all(_is_bold(text, each.start()) for each in (words[0], words[-1])),
        )


def _cells(text: Any, words: list[re.Match[str]], size: float) -> Iterator[str]:
    """A gap far wider than a space parts the columns of a table."""
    cell = words[0][0]
    for before, word in pairwise(words):
        ends = text.get_charbox(before.end() - 1, loose=True)[2]
        if text.get_charbox(word.start(), loose=True)[0] - ends > 1.5 * size:
            yield one_line(cell)
            cell = ""
        cell += " " + word[0]
    yield one_line(cell) + BROKEN_WORD * cell.endswith(BROKEN_WORD)


def _size(text: Any, index: int) -> float:
    """Many programs set every font at one point, and scale it."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text.raw, index, matrix)
    size = raw.FPDFText_GetFontSize(text.raw, index) * math.hypot(matrix.c, matrix.d)
    return round(abs(float(size)), 1) or 1.0


def _baseline(text: Any, index: int) -> float:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(text.raw, index, x, y)
    return y.value


def _is_bold(text: Any, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text.raw, index, name, len(name), None)
    return bool(_BOLD.search(name.value))
