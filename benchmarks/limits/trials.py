"""What a trial of a limit is, and the limits as the docs state them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.limits.bench import Bench, Work

Prepare = Callable[[Bench, int], Work]
"""Makes an input of a size, and gives the work of handing it to the product."""

_PAGE = Path(__file__).parents[2] / "docs" / "limits.md"


@dataclass(frozen=True)
class Trial:
    limit: str
    """The words of its row, up to any comma."""
    prepare: Prepare
    times: int
    """The input beyond the limit is so many times the limit."""
    is_cut: bool
    """The work then gives whether it was cut, and is never refused."""
    only_beyond: bool

    @property
    def name(self) -> str:
        return f"{self.limit} ({self.prepare.__name__.replace('_', ' ')})"

    def is_called(self, words: str) -> bool:
        return words in self.name or self.prepare.__module__.endswith(f".{words}")

    @property
    def figure(self) -> int:
        return stated()[self.limit]


TRIALS: list[Trial] = []


def trial(
    limit: str, times: int = 10, *, is_cut: bool = False, only_beyond: bool = False
) -> Callable[[Prepare], Prepare]:
    def listed(prepare: Prepare) -> Prepare:
        TRIALS.append(Trial(limit, prepare, times, is_cut, only_beyond))
        return prepare

    return listed


@cache
def stated() -> dict[str, int]:
    rows = re.findall(r"^\| ([^|,]+)[^|]* \| ([\d,]+) \|", _PAGE.read_text("utf-8"), re.MULTILINE)
    return {what: int(figure.replace(",", "")) for what, figure in rows}
