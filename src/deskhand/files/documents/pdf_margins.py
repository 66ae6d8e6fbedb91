"""Finds the running headers, footers and page numbers among a PDF's lines."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

BROKEN_WORD = "\x02"
"""What PDFium gives for a hyphen at the end of a line."""

_MARGIN = 0.14
_PAGE_OF = re.compile(r"(?i)\bpage (\d{1,5})\b|\b(\d{1,5}) ?(?:/|of) ?\d{1,5}$")
_OUTER_NUMBER = re.compile(r"^\W*(\d{1,5})\b|\b(\d{1,5})\W*$")
_ONLY_A_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?(\d{1,5})(?: ?(?:/|of) ?\d{1,5})?\W*")


@dataclass(frozen=True)
class Line:
    cells: tuple[str, ...]
    page: int
    left: float
    right: float
    from_top: float
    page_height: float
    size: float
    is_bold: bool

    @property
    def text(self) -> str:
        return " ".join(self.cells)


def body_size(lines: list[Line]) -> float:
    """The size in which most of the text is set."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=lambda size: sizes[size], default=0)


def without_running_lines(pages: list[list[Line]]) -> list[Line]:
    """A running line stands in a margin, at the same height on many pages."""
    lines = [line for page in pages for line in page]
    body = body_size(lines)
    marks = {line: set(_marks(line, body)) for page in pages for line in _in_the_margins(page)}
    seen = Counter(mark for _, mark in {(line.page, m) for line in marks for m in marks[line]})
    often = max(2, 0.4 * sum(map(bool, pages)))
    running = {
        line for line in marks if _is_its_number(line) or any(seen[m] >= often for m in marks[line])
    }
    return [line for line in lines if line not in running] or lines


def _in_the_margins(page: list[Line]) -> Iterator[Line]:
    """Up to three lines at either edge, where a gap parts them from the text."""
    downward = sorted(page, key=lambda line: line.from_top)
    for inward in (downward, downward[::-1]):
        held = []
        for line, following in zip(inward[:3], [*inward[1:4], None], strict=False):
            if _MARGIN < line.from_top / line.page_height < 1 - _MARGIN:
                break
            held.append(line)
            if following is None or _is_parted(line, following):
                yield from held
                held = []


def _is_parted(line: Line, following: Line) -> bool:
    is_a_table = len(line.cells) == len(following.cells) > 1
    return abs(line.from_top - following.from_top) > (3 if is_a_table else 1.7) * line.size


def _marks(line: Line, body: float) -> Iterator[tuple[int, str | int]]:
    """What it would share with its like on other pages: its words, or a number that keeps step."""
    height = round(min(line.from_top, line.page_height - line.from_top) / 3)
    yield height, line.text
    if line.size > body or line.text.endswith("."):
        return
    for found in (*_PAGE_OF.finditer(line.text), *_OUTER_NUMBER.finditer(line.text)):
        is_apart = found.re is _PAGE_OF or found[0] in line.cells or found[0] == line.text
        if is_apart or re.search(r"[|·•\u2013-] \d+$|^\d+ [|·•\u2013-]", line.text):
            yield height, int(found[1] or found[2]) - line.page


def _is_its_number(line: Line) -> bool:
    found = _ONLY_A_PAGE_NUMBER.fullmatch(line.text)
    return found is not None and int(found[1]) == line.page
