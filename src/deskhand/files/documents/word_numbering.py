"""Works out the numbers that Word shows before clauses and list entries, but does not store."""

import re
from typing import Any

from lxml import etree

NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
}
_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"))


def find(element: Any, path: str, **variables: Any) -> list[Any]:
    """python-docx gives some elements an `xpath` of its own, which takes no namespaces."""
    found: list[Any] = etree._Element.xpath(element, path, namespaces=NAMESPACES, **variables)
    return found


def setting(element: Any, path: str, **variables: str) -> str:
    return str(next(iter(find(element, f"{path}/@w:val", **variables)), ""))


class Numbering:
    def __init__(self, definitions: Any | None) -> None:
        self._definitions = definitions
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, numbering: str, depth: int) -> str:
        """Such as `4.2` or `(b)`, or a dash for any bullet."""
        if self._definitions is None:
            return "-"
        use = "w:num[@w:numId=$id]"
        scheme = setting(self._definitions, f"{use}/w:abstractNumId", id=numbering)
        if self._of_level(scheme, depth, "numFmt") in ("", "bullet"):
            return "-"
        counts = {level: n for level, n in self._counts.get(scheme, {}).items() if level <= depth}
        counts[depth] = counts[depth] + 1 if depth in counts else self._start(scheme, depth)
        override = f"{use}/w:lvlOverride[@w:ilvl={depth}]/w:startOverride"
        restart = setting(self._definitions, override, id=numbering)
        if restart and (numbering, depth) not in self._begun:
            counts[depth] = int(restart)
        self._begun.add((numbering, depth))
        self._counts[scheme] = counts
        pattern = self._of_level(scheme, depth, "lvlText")
        return re.sub(r"%([1-9])", lambda place: self._shown(scheme, int(place[1]) - 1), pattern)

    def _shown(self, scheme: str, depth: int) -> str:
        number = self._counts[scheme].get(depth, self._start(scheme, depth))
        form = self._of_level(scheme, depth, "numFmt")
        if not form.endswith(("Letter", "Roman")) or not 0 < number < 400:
            return str(number)
        laps, letter = divmod(number - 1, 26)
        shown = _roman(number) if form.endswith("Roman") else chr(ord("a") + letter) * (laps + 1)
        return shown.upper() if form.startswith("upper") else shown

    def _start(self, scheme: str, depth: int) -> int:
        return int(self._of_level(scheme, depth, "start") or 1)

    def _of_level(self, scheme: str, depth: int, name: str) -> str:
        path = f"w:abstractNum[@w:abstractNumId=$id]/w:lvl[@w:ilvl={depth}]/w:{name}"
        return setting(self._definitions, path, id=scheme)


def _roman(number: int) -> str:
    shown = ""
    for value, letters in _ROMAN:
        times, number = divmod(number, value)
        shown += letters * times
    return shown + "i" * number
