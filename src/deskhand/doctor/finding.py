"""One thing that the doctor found."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from deskhand.runs.result import expected

Level = Literal["ok", "warning", "problem"]


@dataclass(frozen=True)
class Finding:
    area: str
    level: Level
    subject: str
    message: str
    """For a warning or a problem, it also says what to do."""


def guarded(area: str, subject: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    """A look that fails ends in a finding, so that the other looks are still taken."""
    try:
        yield from findings
    except Exception as error:
        yield Finding(area, "problem", subject, expected(error).message)
