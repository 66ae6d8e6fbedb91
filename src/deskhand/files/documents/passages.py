"""Cuts a document along its structure, into passages that an embedding model can read whole."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from deskhand.files.documents.blocks import MAX_HEADING_CHARACTERS, Block, cleaned, one_line

# MiniLM reads 256 tokens. The rest is room for the headings, and for an estimate that is low.
PASSAGE_TOKENS = 150

_MOST_CHARACTERS_IN_A_TOKEN = 6
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|[0-9]{1,2}|\S")
_SENTENCE_END = re.compile(r"(?<=[^\s.]{2}[.!?])\s+(?=[^\sa-z])|(?<=[。\uff01\uff1f])")
_ROW = re.compile(r"^[^:;.]{1,40}: .*; [^:;.]{1,40}: | \| ")
# Where a text that is too long is cut, from the best place to the worst. Nothing is left out.
_CUTS = (
    re.compile(r"(?<=\n)"),
    re.compile(r"(?<=[^\s.]{2}[.!?] )(?=[^a-z])|(?<=[。\uff01\uff1f])"),
    re.compile(r"(?<=[;,] )"),
    re.compile(r"(?<= )"),
    re.compile(r"(.{50})", re.DOTALL),
)


@dataclass(frozen=True)
class Passage:
    text: str
    trail: tuple[str, ...] = ()
    """The headings that it stands under, the outermost first."""
    page: int | None = None
    """Counted from 1. Only a PDF has pages."""

    @property
    def section(self) -> str | None:
        return " > ".join(self.trail) or None


def cut(blocks: Iterable[Block]) -> Iterator[Passage]:
    """No passage reaches across a heading or the end of a page."""
    for (trail, page), placed in groupby(_placed(blocks), lambda each: (each[0], each[1].page)):
        texts = (("\n" if block.tight else "\n\n") + block.text for _, block in placed)
        for text in _packed(texts):
            if text.strip():
                yield Passage(text.strip("\n").rstrip(), trail, page)


def as_text(passages: Iterable[Passage]) -> str:
    """Passages as one text, with Markdown's headings and a mark at the top of each page."""
    parts: list[str] = []
    last = Passage("")
    for passage in passages:
        if passage.page != last.page:
            parts.append(f"[Page {passage.page}]")
        for depth, heading in enumerate(passage.trail, 1):
            if passage.trail[:depth] != last.trail[:depth]:
                parts.append(f"{'#' * depth} {heading}")
        parts.append(passage.text)
        last = passage
    return "\n\n".join(parts)


def sentences(text: str) -> list[str]:
    """None reaches across a line, and a row of a table counts as one."""
    found: list[str] = []
    for line in text.splitlines():
        found += [line] if _ROW.search(line) else _SENTENCE_END.split(line)
    return [each.strip() for each in found if each.strip()]


def _placed(blocks: Iterable[Block]) -> Iterator[tuple[tuple[str, ...], Block]]:
    """Each paragraph with its headings. A heading with nothing under it counts as a paragraph."""
    above: list[Block] = []
    is_bare = False
    for block in _tidied(blocks):
        if block.level is None:
            yield _trail(above), block
        else:
            if is_bare and (above[-1].level or 0) >= block.level:
                yield _trail(above[:-1]), above[-1]
            above = [*(each for each in above if (each.level or 0) < block.level), block]
        is_bare = block.level is not None
    if is_bare:
        yield _trail(above[:-1]), above[-1]


def _trail(headings: list[Block]) -> tuple[str, ...]:
    return tuple(heading.text for heading in headings)


def _tidied(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        is_heading = block.level is not None and len(block.text) <= MAX_HEADING_CHARACTERS
        text = one_line(block.text) if is_heading else cleaned(block.text).rstrip()
        if text:
            yield replace(block, text=text, level=block.level if is_heading else None)


def _packed(texts: Iterable[str], cuts: tuple[re.Pattern[str], ...] = _CUTS) -> Iterator[str]:
    """Joins neighbours while they fit, and cuts up a text that does not fit by itself."""
    held, size = "", 0.0
    for text in texts:
        tokens = max(len(_TOKEN.findall(text)), len(text) / _MOST_CHARACTERS_IN_A_TOKEN)
        if size + tokens > PASSAGE_TOKENS and held:
            yield held
            held, size = "", 0.0
        if tokens > PASSAGE_TOKENS:
            yield from _packed(cuts[0].split(text), cuts[1:])
        else:
            held, size = held + text, size + tokens
    yield held
