"""How large rules are, once the segments that they use are written out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from deskhand.connectors.audiences.contents import Contents, Filed
from deskhand.connectors.audiences.parts import Segment
from deskhand.connectors.audiences.rules import OF_A_VALUE, Rule, Rules
from deskhand.core.words import folded

MAX_LEVELS = 12
MAX_TESTS = 200
MAX_BEHAVIOUR_TESTS = 40
"""Each is a join, and SQLite and MariaDB take only about 60."""
MAX_VALUES = 10_000


@dataclass(frozen=True)
class Size:
    levels: int = 0
    tests: int = 0
    behaviour_tests: int = 0
    values: int = 0

    @property
    def excess(self) -> str | None:
        for size, most, what in (
            (self.levels, MAX_LEVELS, "levels of rules within rules"),
            (self.tests, MAX_TESTS, "tests"),
            (self.behaviour_tests, MAX_BEHAVIOUR_TESTS, "tests of behaviour"),
            (self.values, MAX_VALUES, "values"),
        ):
            if size > most:
                return f"{size:,} {what}, and the limit is {most:,}"
        return None


class Sizes:
    def __init__(self, contents: Contents) -> None:
        self._of_segments: dict[str, Size] = {}
        self.too_large: list[tuple[Filed[Segment], str]] = []
        for filed in contents.in_order:
            size = self.of(filed.item.rules)
            self.too_large += [(filed, size.excess)] if size.excess else []
            # A segment that is too large is reported by itself, and not in all that use it.
            self._of_segments[folded(filed.item.name)] = Size() if size.excess else size

    def of(self, rules: Rules) -> Size:
        return _together(map(self._of_one, rules))

    def _of_one(self, rule: Rule) -> Size:
        if rule.segment:
            inner = self._of_segments.get(folded(rule.segment), Size())
        elif parts := tuple(part for _, part in rule.parts()):
            inner = self.of(parts)
        else:
            given = rule.comparisons(OF_A_VALUE).values()
            values = sum(len(each) if isinstance(each, tuple) else 1 for each in given)
            inner = _together([Size(0, 1, int(bool(rule.behaviour)), values), self.of(rule.where)])
        return replace(inner, levels=inner.levels + 1)


def _together(parts: Iterable[Size]) -> Size:
    sizes = list(parts)
    return Size(
        max((each.levels for each in sizes), default=0),
        sum(each.tests for each in sizes),
        sum(each.behaviour_tests for each in sizes),
        sum(each.values for each in sizes),
    )
