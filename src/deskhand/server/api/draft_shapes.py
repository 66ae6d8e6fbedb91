"""What the routes for editors answer."""

from typing import Any

from deskhand.server.api.shapes import Shape


class OutlineEntry(Shape):
    kind: str
    name: str
    description: str
    file: str | None
    """Null for one that is built in."""


class OutlineKind(Shape):
    name: str
    description: str
    namespace: str
    """The set of names that it belongs to."""


class Outline(Shape):
    definitions: list[OutlineEntry]
    kinds: list[OutlineKind]
    files: list[str]
    actions: list[str]
    """With operations, such as `Shop.query`."""


class OutlineFields(Shape):
    fields: list[str]


class KindSchema(Shape):
    json_schema: dict[str, Any]


class FoundProblem(Shape):
    file: str
    line: int
    message: str
    advice: bool


class FoundProblems(Shape):
    problems: list[FoundProblem]


class DraftProblem(FoundProblem):
    path: list[str | int]
    """The keys that lead to it within its definition."""
    stops_saving: bool


class DraftProblems(Shape):
    problems: list[DraftProblem]
