"""Keeps a file's byte order mark and line endings through an edit that saw neither."""

import re
from collections import Counter

_MARK = "\ufeff"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ENDING = re.compile(r"\r\n|\r|\n")


def in_the_manner_of(old: str, text: str) -> str:
    """`text` as the file `old` would have it. Text with endings of its own stays as typed."""
    mark = _MARK if old.startswith(_MARK) and not text.startswith(_MARK) else ""
    if "\r" in text or "\r" not in old:
        return mark + text
    written, new = _LINE.findall(old.removeprefix(_MARK)), _LINE.findall(text)
    seen = [_ENDING.sub("\n", line) for line in written]
    head = _shared_start(seen, new)
    tail = _shared_start(seen[head:][::-1], new[head:][::-1])
    ((usual, _),) = Counter(_ENDING.findall(old)).most_common(1)
    changed = [line.replace("\n", usual) for line in new[head : len(new) - tail]]
    return "".join([mark, *written[:head], *changed, *written[len(written) - tail :]])


def _shared_start(first: list[str], second: list[str]) -> int:
    most = min(len(first), len(second))
    return next((at for at in range(most) if first[at] != second[at]), most)
