"""Column patterns, such as `*.*, !Employee.{BirthDate,Address}, !*.Fax`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache

from deskhand.core.errors import DefinitionError, shortened

MAX_PATTERNS = 10_000

_SEPARATOR = re.compile(r"[,\n](?![^{}]*\})")
_CHOICE = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True)
class Pattern:
    table: str
    column: str
    excludes: bool

    def matches(self, table: str, column: str) -> bool:
        return is_like(table, self.table) and is_like(column, self.column)


def is_like(name: str, pattern: str) -> bool:
    """Only `*` is special, and case does not count."""
    return fnmatchcase(name.casefold(), re.sub(r"[\[?]", r"[\g<0>]", pattern.casefold()))


@dataclass(frozen=True)
class ColumnPatterns:
    patterns: tuple[Pattern, ...]

    def picks(self, table: str, column: str) -> bool:
        """The last pattern that matches decides. A list that opens with `!` starts from all."""
        for pattern in reversed(self.patterns):
            if pattern.matches(table, column):
                return not pattern.excludes
        return not self.patterns or self.patterns[0].excludes


@lru_cache(maxsize=128)
def parse_patterns(text: str) -> ColumnPatterns:
    patterns: list[Pattern] = []
    for written in filter(None, map(str.strip, _SEPARATOR.split(text))):
        for spelled_out in _spelled_out(written.removeprefix("!")):
            table, dot, column = (part.strip() for part in spelled_out.rpartition("."))
            if not column or (dot and not table) or set("{}!") & set(spelled_out):
                raise DefinitionError(
                    f"{shortened(written)} is not a column pattern. Write Table, Table.Column or "
                    "Table.{A,B}, with * for any text and ! in front to leave out."
                )
            table, column = (table, column) if dot else (column, "*")
            patterns.append(Pattern(table, column, written.startswith("!")))
            if len(patterns) > MAX_PATTERNS:
                raise DefinitionError(f"The patterns spell out more than {MAX_PATTERNS:,} names.")
    return ColumnPatterns(tuple(patterns))


def _spelled_out(pattern: str) -> Iterable[str]:
    waiting = [pattern]
    while waiting:
        current = waiting.pop()
        if choice := _CHOICE.search(current):
            head, tail = current[: choice.start()], current[choice.end() :]
            waiting += [head + option.strip() + tail for option in reversed(choice[1].split(","))]
        else:
            yield current
