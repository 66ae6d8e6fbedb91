"""Mistakes in definitions, and where they are."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from deskhand.core.errors import DefinitionError, DeskhandError

KeyPath = tuple[str | int, ...]

_REPORTED_AT_THEIR_ORIGIN = (
    "broken_reference",
    "invalid_source",
    "source_unavailable",
    "missing_table",
    "invalid_rule",
)


@dataclass(frozen=True)
class Problem:
    file: str
    line: int
    message: str
    advice: bool = False
    path: KeyPath = field(default=(), compare=False)
    """The keys that lead to it within its document. The last may be one that is missing."""

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("file", "line", "message", "advice")}

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {'advice: ' if self.advice else ''}{self.message}"


class InvalidWorkspace(DefinitionError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(str(problem) for problem in self.problems))


@dataclass(frozen=True)
class Document:
    """One YAML document, and the line of each of its keys."""

    file: str
    data: Any
    lines: Mapping[KeyPath, int] = field(default_factory=dict)

    def problem(self, at: KeyPath, message: str, *, advice: bool = False) -> Problem:
        found: KeyPath = ()
        missing: KeyPath = ()
        for key in at:
            if (*found, key) in self.lines:
                found = (*found, key)
            elif key != 0:  # A lone entry written without brackets has no index in the file.
                missing = (key,)
                break
        return Problem(self.file, self.lines.get(found, 1), message, advice, found + missing)


@dataclass(frozen=True)
class Report:
    """Collects the problems of one definition. `at` narrows it to a key."""

    document: Document
    problems: list[Problem]
    path: KeyPath = ()

    def at(self, *keys: str | int) -> "Report":
        return Report(self.document, self.problems, (*self.path, *keys))

    def error(self, message: str) -> None:
        self.problems.append(self.document.problem(self.path, message))

    def advise(self, message: str) -> None:
        self.problems.append(self.document.problem(self.path, message, advice=True))

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Report what the block raises, unless it only follows from a mistake elsewhere."""
        try:
            yield
        except DeskhandError as error:
            if error.code not in _REPORTED_AT_THEIR_ORIGIN:
                self.error(error.message)
