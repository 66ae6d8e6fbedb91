"""Recovers headings, paragraphs, lists and tables from how a PDF's lines are set."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from deskhand.files.documents.blocks import (
    LOWEST_LEVEL,
    Block,
    Room,
    could_be_a_heading,
    table_blocks,
)
from deskhand.files.documents.pdf_margins import BROKEN_WORD, Line, body_size
from deskhand.files.documents.plain import LIST_ENTRY

_LARGER = 1.12
_BULLET = re.compile("^[•◦▪●\ue000-\uf8ff] ?")
_LABEL = re.compile(r"\W|\(?\w{1,3}(\.\d+)*[.)]|\d+(\.\d+)+")
_CONTENTS_ENTRY = re.compile(r"(\. ?){6}\s*\d+$")
_BROKEN = re.compile(rf"\b(\w*){BROKEN_WORD} ?(\w*)")


def laid_out(lines: list[Line]) -> list[Block]:
    lines = [_tidied(line) for line in lines if not _CONTENTS_ENTRY.search(line.text)]
    layout = _Layout(lines)
    return [block for group in layout.groups() for block in layout.blocks(group)]


def _tidied(line: Line) -> Line:
    """A bullet or a clause's number is no column, however far it stands from its text."""
    first, *rest = line.cells
    if rest and _LABEL.fullmatch(first):
        first = f"{first} {rest.pop(0)}"
    return replace(line, cells=(_BULLET.sub("- ", first), *rest))


class _Layout:
    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._body = body_size(lines)
        larger = {round(line.size) for line in lines if line.size > _LARGER * self._body}
        self._heading_sizes = sorted(larger, reverse=True)
        self._words = set(re.findall(r"[\w-]+", " ".join(line.text for line in lines).lower()))
        steps = Counter(
            round(below.from_top - line.from_top)
            for line, below in pairwise(lines)
            if line.size == below.size == self._body and below.text[:1].islower()
        )
        usual = max(steps, key=lambda step: steps[step], default=0) / (self._body or 1)
        self._spacing = usual if 1 <= usual <= 2.5 else 1.3

    def groups(self) -> Iterator[list[Line]]:
        """The lines of each paragraph, heading or table."""
        group: list[Line] = []
        for line in self._lines:
            if group and not self._runs_on(group[-1], line):
                yield group
                group = []
            group.append(line)
        if group:
            yield group

    def _runs_on(self, above: Line, line: Line) -> bool:
        if above.page != line.page:
            return False
        if len(above.cells) > 1 or len(line.cells) > 1:
            return len(above.cells) > 1 and len(line.cells) > 1
        if above.text.endswith(BROKEN_WORD):
            return True
        if round(above.size) != round(line.size) or LIST_ENTRY.match(line.text):
            return False
        if line.text[:1].islower() and not above.text.endswith("."):
            return True
        step = (line.from_top - above.from_top) / line.size
        return above.is_bold == line.is_bold and -0.5 < step < 1.2 * self._spacing

    def blocks(self, group: list[Line]) -> Iterator[Block]:
        first = group[0]
        if len(first.cells) > 1 and len(group) > 1:
            yield from _table(group)
            return
        text = _BROKEN.sub(self._mended, "".join(_joined(group)))
        level = self._level(first, text)
        yield Block(text, level, first.page, tight=bool(LIST_ENTRY.match(text)))

    def _level(self, first: Line, text: str) -> int | None:
        if first.size > _LARGER * self._body and not text.endswith((".", ",", ";")):
            return min(self._heading_sizes.index(round(first.size)) + 1, LOWEST_LEVEL - 1)
        is_alone = len(first.cells) == 1 and not text.startswith("- ")
        return LOWEST_LEVEL if first.is_bold and is_alone and could_be_a_heading(text) else None

    def _mended(self, broken: re.Match[str]) -> str:
        """The hyphen stays in a code, and in a word that has it elsewhere in the document."""
        hyphenated = f"{broken[1]}-{broken[2]}"
        keeps_it = not broken[2].islower() or hyphenated.lower() in self._words
        return hyphenated if keeps_it else broken[1] + broken[2]


def _joined(group: list[Line]) -> Iterator[str]:
    """A line that stopped where the next word would have fitted was ended on purpose."""
    edge = max(line.right for line in group)
    yield group[0].text
    for above, line in pairwise(group):
        room = (len(line.text.partition(" ")[0]) + 2) * 0.6 * line.size
        is_ended = above.right + room < edge and not line.text[:1].islower()
        yield ("\n" if is_ended else " ") + line.text


def _table(group: list[Line]) -> Iterator[Block]:
    """Where cells are empty or wrapped, nothing says which column a value belongs to."""
    rows = [[cell.replace(BROKEN_WORD, "-") for cell in line.cells] for line in group]
    if len(set(map(len, rows))) == 1:
        has_header = group[0].is_bold and not group[1].is_bold
        yield from table_blocks(rows, Room(), has_header=has_header, page=group[0].page)
        return
    for position, row in enumerate(rows):
        yield Block(" | ".join(row), page=group[0].page, tight=position > 0)
