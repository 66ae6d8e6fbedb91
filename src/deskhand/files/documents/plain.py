"""Reads plain text, whose only structure is its blank lines and the look of its headings."""

import re
from collections.abc import Iterator
from pathlib import Path

from deskhand.files.documents.blocks import Block, Unreadable, could_be_a_heading, one_line

LIST_ENTRY = re.compile(r"\s*([-*•◦▪●\u2013]|\(?\d{1,3}(\.\d{1,3})*[.)]|\(?[a-z]\))\s")

_UNDERLINE = re.compile(r"={3,}|-{3,}")
_MARKED_HEADING = re.compile(r"(#{1,6}) +(.+)")
_SHORTEST_WRAPPED_LINE = 55


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable("is not UTF-8 text. Save it as UTF-8.") from None
    if "\0" in text:
        raise Unreadable("is not UTF-8 text: it holds NUL characters. Save it as UTF-8.")
    return text


def text_blocks(text: str) -> list[Block]:
    lines = "\n".join(line.rstrip() for line in text.splitlines())
    paragraphs = (each for each in re.split(r"\n{2,}", lines.strip("\n")) if each)
    return [block for each in paragraphs for block in _blocks(each.split("\n"))]


def _blocks(lines: list[str]) -> Iterator[Block]:
    first = one_line(lines[0])
    if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1].strip()):
        yield Block(first, level=1 if "=" in lines[1] else 2)
        lines = lines[2:]
    elif marked := _MARKED_HEADING.fullmatch(first):
        yield Block(marked[2], level=len(marked[1]))
        lines = lines[1:]
    elif _begins_with_capitals(lines):
        yield Block(first, level=3)
        lines = lines[1:]
    yield Block("".join(_unwrapped(lines)))


def _begins_with_capitals(lines: list[str]) -> bool:
    """Whether the first line is a heading, and not the start of a table, a list or a sentence."""
    first, *rest = lines
    if not (first.isupper() and could_be_a_heading(one_line(first))):
        return False
    if not rest:
        return True
    runs_on = rest[0].isupper() or rest[0].lstrip()[:1].islower()
    return not (runs_on or _has_columns(first) or LIST_ENTRY.match(first) or ": " in first)


def _has_columns(line: str) -> bool:
    return "\t" in line.strip() or "   " in line.strip() or "|" in line


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """Joins the lines of prose that an editor wrapped. Lists and columns keep theirs."""
    runs_on = False
    for position, line in enumerate(lines):
        has_columns = _has_columns(line)
        if runs_on and not has_columns and not LIST_ENTRY.match(line):
            yield " " + line.strip()
        else:
            yield "\n" + line if position else line
        runs_on = len(line) >= _SHORTEST_WRAPPED_LINE and not has_columns
