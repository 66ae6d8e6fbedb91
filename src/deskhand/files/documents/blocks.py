"""What every format is read into: headings and paragraphs, in reading order."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

MAX_CHARACTERS = 20_000_000
MAX_HEADING_CHARACTERS = 150
LOWEST_LEVEL = 10
"""The level of a line that is a heading by its looks alone."""

_LEAST_FOR_A_MERGED_CELL = 10
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u2060\ud800-\udfff\ufeff\ufffe\uffff]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


class Unreadable(Exception):
    """Its text follows the document's name in a message."""


class NoText(Unreadable):
    """All that it has to show is pictures."""


class Room:
    """The characters that a document may still have. A small file can stand for far more, through
    merged cells and repeated labels, so those are counted before they are written out."""

    def __init__(self) -> None:
        self._left = MAX_CHARACTERS

    def take(self, characters: int) -> None:
        self._left -= characters
        if self._left < 0:
            raise Unreadable(f"holds more than {MAX_CHARACTERS:,} characters. Split it.")

    def take_cell(self, text: str, places: int) -> None:
        self.take(places * max(len(text), _LEAST_FOR_A_MERGED_CELL) if places > 1 else len(text))


@dataclass(frozen=True)
class Block:
    text: str
    level: int | None = None
    """Set for a heading. The title has the least."""
    page: int | None = None
    tight: bool = False
    """An entry of a list or a row of a table, which no blank line precedes."""


def cleaned(text: str) -> str:
    """Text as it would be typed, without characters that only steer the layout."""
    text = _LIGATURE.sub(
        lambda found: unicodedata.normalize("NFKC", found[0]), _COLOUR.sub("", text)
    )
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ")


def one_line(text: str) -> str:
    return " ".join(cleaned(text).split())


def could_be_a_heading(text: str) -> bool:
    is_short = len(text) <= MAX_HEADING_CHARACTERS / 2 and "\n" not in text
    return is_short and not text.endswith((".", ",", ";", "!")) and any(map(str.isalpha, text))


def table_blocks(
    rows: Sequence[Sequence[str]], room: Room, *, has_header: bool, page: int | None = None
) -> Iterator[Block]:
    """Each row names its columns, so that it makes sense in a passage without the others."""
    rows = [row for row in rows if any(row)]
    if len(rows) > 1 and (has_header or _looks_like_a_header(rows[0])):
        room.take(sum(_size_of_labels(rows[0], row) for row in rows[1:]))
        lines = ["; ".join(_labelled(rows[0], row)) for row in rows[1:]]
    else:
        lines = [" | ".join(row).strip(" |") for row in rows]
    for position, line in enumerate(lines):
        yield Block(line, page=page, tight=position > 0)


def _looks_like_a_header(row: Sequence[str]) -> bool:
    """Two columns are as often names with their values, and have no header."""
    return len(row) > 2 and all(0 < len(cell) < 40 and not re.search(r"\d", cell) for cell in row)


def _size_of_labels(header: Sequence[str], row: Sequence[str]) -> int:
    return sum(len(label) for label, cell in zip(header, row, strict=False) if cell)


def _labelled(header: Sequence[str], row: Sequence[str]) -> Iterator[str]:
    for label, cell in zip_longest(header[: len(row)], row, fillvalue=""):
        if cell:
            yield f"{label.rstrip(':')}: {cell}" if label else cell
