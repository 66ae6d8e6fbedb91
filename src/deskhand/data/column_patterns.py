"""Column patterns, such as `*.*, !Employee.{BirthDate,Address}, !*.Fax`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import product

from deskhand.core.errors import DefinitionError, shortened

MAX_PATTERNS = 10_000
MAX_CHARACTERS = 1_000_000

_WRITTEN = re.compile(r"(?:\{[^{}]*\}|[^,\n])++")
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
    characters = 0
    for written in filter(None, map(str.strip, _WRITTEN.findall(text))):
        for pieces in _spelled_out(written.removeprefix("!")):
            characters += sum(len(each) or 1 for each in pieces)
            if len(patterns) == MAX_PATTERNS or characters > MAX_CHARACTERS:
                raise DefinitionError(
                    f"The patterns spell out more than {MAX_PATTERNS:,} names, or "
                    f"{MAX_CHARACTERS:,} characters."
                )
            patterns.append(_pattern("".join(pieces), written))
    return ColumnPatterns(tuple(patterns))


def _spelled_out(pattern: str) -> Iterator[tuple[str, ...]]:
    """For each way to choose, the pieces of a name."""
    parts = enumerate(_CHOICE.split(pattern))
    return product(*(map(str.strip, each.split(",")) if at % 2 else [each] for at, each in parts))


def _pattern(name: str, written: str) -> Pattern:
    table, dot, column = (part.strip() for part in name.rpartition("."))
    if not column or (dot and not table) or set("{}!") & set(name):
        raise DefinitionError(
            f"{shortened(written)} is not a column pattern. Write Table, Table.Column or "
            "Table.{A,B}, with * for any text and ! in front to leave out."
        )
    table, column = (table, column) if dot else (column, "*")
    return Pattern(table, column, written.startswith("!"))
