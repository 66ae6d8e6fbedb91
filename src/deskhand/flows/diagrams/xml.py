"""Reads a diagram's XML, and places mistakes at its elements."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from deskhand.core.errors import DefinitionError
from deskhand.core.problems import Document, Problem, Report

if TYPE_CHECKING:
    from lxml.etree import _Element

Element: TypeAlias = "_Element"

MAX_DEPTH = 100
MAX_ELEMENTS = 50_000

_TOO_DEEP = f"Elements are nested more than {MAX_DEPTH} deep."


class DiagramError(DefinitionError):
    """A mistake at a line of a diagram. Only `reporting` tells of it, so it is told once."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem), code="broken_reference")
        self.problem = problem


@contextmanager
def reporting(report: Report) -> Iterator[None]:
    try:
        yield
    except DiagramError as error:
        report.problems.append(error.problem)


@dataclass(frozen=True)
class _AtAnElement(Document):
    """Its data is the element's label, which opens every message."""

    def problem(self, at: tuple[str | int, ...], message: str, *, advice: bool = False) -> Problem:
        return super().problem((), f"{self.data}: {message}", advice=advice)


@dataclass(frozen=True)
class Diagram:
    file: str
    root: Element

    def report_at(self, element: Element, report: Report) -> Report:
        """What is told to it has this file, and the element's line, type and id."""
        return Report(self._place_of(element), report.problems)

    def error_at(self, element: Element, message: str) -> DiagramError:
        return DiagramError(self._place_of(element).problem((), message))

    def _place_of(self, element: Element) -> Document:
        return _AtAnElement(self.file, label(element), {(): element.sourceline or 1})


def read_diagram(file: str, content: bytes) -> Diagram:
    """In the encoding that the file declares. Nothing that it refers to is read."""
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = f"This is not valid XML: {' '.join(error.msg.split())}."
        cause = _TOO_DEEP if "Excessive depth" in error.msg else cause
        raise DiagramError(Problem(file, error.lineno or 1, cause)) from None
    if root.getroottree().docinfo.doctype:
        raise DiagramError(Problem(file, 1, "A diagram may have no DOCTYPE. Take it out."))
    diagram = Diagram(file, root)
    _insist_on_limits(diagram)
    return diagram


def _insist_on_limits(diagram: Diagram) -> None:
    level, count = [diagram.root], 0
    for _ in range(MAX_DEPTH):
        if (count := count + len(level)) > MAX_ELEMENTS:
            cause = f"The file has over {MAX_ELEMENTS:,} elements. Split it."
            raise DiagramError(Problem(diagram.file, 1, cause))
        level = [child for element in level for child in element]
    if level:
        raise diagram.error_at(level[0], _TOO_DEEP)


def tag(element: Element) -> str:
    """Its type, without the namespace."""
    return str(element.tag).rpartition("}")[2]


def namespace(element: Element) -> str:
    return str(element.tag).rpartition("}")[0].removeprefix("{")


def children(element: Element, *tags: str) -> list[Element]:
    """Those in the element's own namespace: all, or of these types."""
    own = namespace(element)
    return list(element.iterchildren(*(f"{{{own}}}{each}" for each in tags or "*")))


def text_of(element: Element, child: str) -> str:
    """The text within the first child of this type, or nothing."""
    return next(("".join(each.itertext()).strip() for each in children(element, child)), "")


def vendor_attribute(element: Element, name: str) -> str | None:
    """An attribute in any modeller's namespace, such as `candidateGroups`."""
    found = (value for key, value in element.attrib.items() if key.endswith(f"}}{name}"))
    return next(found, None)


def settings_among(element: Element, names: Collection[str]) -> list[str]:
    """Those of these attributes that it has a value for, in any namespace or none."""
    given = (str(key).rpartition("}")[2] for key, value in element.items() if value.strip())
    return [each for each in given if each in names]


def title(element: Element) -> str:
    """Its name on one line, or else its id."""
    return " ".join(element.get("name", "").split()) or element.get("id", "")


def label(element: Element) -> str:
    """As a message names it. One without an id is named by the nearest that has one."""
    if own := element.get("id"):
        name = f" ({title(element)[:60]})" if title(element) != own else ""
        return f"{tag(element)} '{own[:200]}'{name}"
    holder = next((each for each in element.iterancestors() if each.get("id")), None)
    return tag(element) if holder is None else f"{tag(element)} in {label(holder)}"


def extensions(element: Element, *tags: str) -> list[Element]:
    """What modellers have added to an element, at any depth."""
    added = (each for holder in children(element, "extensionElements") for each in holder.iter())
    return [each for each in added if tag(each) in tags]


def is_true(attribute: str | None) -> bool:
    return (attribute or "").strip().lower() in ("true", "1")
