"""A CMMN file's case, as a tree of plan items with their sentries and rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from deskhand.core.errors import DefinitionError, suggestion
from deskhand.flows.diagrams.xml import (
    MAX_ELEMENTS,
    Diagram,
    Element,
    children,
    namespace,
    tag,
    text_of,
    title,
)

NAMESPACE = "http://www.omg.org/spec/CMMN/20151109/MODEL"
MAX_ITEMS = 1_000
MAX_NESTING = 30

STAGES = ("casePlanModel", "stage")
TASKS = ("task", "humanTask", "processTask", "caseTask", "decisionTask")
LISTENERS = ("eventListener", "userEventListener", "timerEventListener")
MILESTONE = "milestone"
REQUIRED, REPETITION, MANUAL = "requiredRule", "repetitionRule", "manualActivationRule"


@dataclass(frozen=True)
class Criterion:
    """A sentry, as one item uses it."""

    key: str
    is_an_entry: bool
    sentry: Element
    awaited: tuple[tuple[str, str], ...]
    """For each onPart, the id of a plan item and its event."""


@dataclass(eq=False)
class Item:
    element: Element
    definition: Element
    parent: "Item | None"
    criteria: list[Criterion] = field(default_factory=list)
    inner: list["Item"] = field(default_factory=list)

    @cached_property
    def id(self) -> str:
        return self.element.get("id", "")

    @cached_property
    def type(self) -> str:
        return tag(self.definition)

    @property
    def title(self) -> str:
        return title(self.element if self.element.get("name", "").strip() else self.definition)

    @property
    def ids(self) -> tuple[str, str]:
        """Either may name it."""
        return self.id, self.definition.get("id", "")

    @property
    def is_blocking(self) -> bool:
        return self.definition.get("isBlocking", "").strip().lower() not in ("false", "0")

    @property
    def entries(self) -> list[Criterion]:
        return [each for each in self.criteria if each.is_an_entry]

    def rule(self, name: str) -> "Element | None":
        """The item's own, or else its definition's."""
        controls = children(self.element, "itemControl")
        controls += children(self.definition, "defaultControl")
        return next((rule for control in controls for rule in children(control, name)), None)

    def and_within(self) -> Iterator["Item"]:
        yield self
        for each in self.inner:
            yield from each.and_within()


class Model:
    """Making one raises DiagramError where the file's parts do not hang together."""

    def __init__(self, diagram: Diagram, case_id: str | None) -> None:
        self.diagram = diagram
        if tag(diagram.root) != "definitions" or namespace(diagram.root) != NAMESPACE:
            cause = f"This is not CMMN 1.1, whose namespace is {NAMESPACE}."
            raise diagram.error_at(diagram.root, cause)
        self._by_id = self._index()
        self.case = self._case(case_id)
        if len(plans := children(self.case, "casePlanModel")) != 1:
            raise diagram.error_at(self.case, "It needs one casePlanModel.")
        self.items: dict[str, Item] = {}
        self._elements_used = 0
        self.root = self._item(plans[0], plans[0], None, 0)

    def referred(self, reference: str | None) -> "Element | None":
        return self._by_id.get((reference or "").strip().rpartition(":")[2])

    def _index(self) -> dict[str, Element]:
        by_id: dict[str, Element] = {}
        for element in self.diagram.root.iter(f"{{{NAMESPACE}}}*"):
            if (own := element.get("id")) and by_id.setdefault(own, element) is not element:
                raise self.diagram.error_at(element, "Another element has the same id.")
        return by_id

    def _case(self, wanted: str | None) -> Element:
        cases = {each.get("id", ""): each for each in children(self.diagram.root, "case")}
        if wanted is not None and wanted not in cases:
            hint = suggestion(wanted, cases)
            raise DefinitionError(f"{self.diagram.file} has no case '{wanted}'.{hint}")
        if wanted is None and len(cases) != 1:
            several = f"It holds the cases {', '.join(cases)}. Name one as `case`."
            raise self.diagram.error_at(self.diagram.root, several if cases else "It has no case.")
        return next(iter(cases.values())) if wanted is None else cases[wanted]

    def _item(self, element: Element, definition: Element, parent: Item | None, depth: int) -> Item:
        item = Item(element, definition, parent)
        if cause := self._misfit(item, depth):
            raise self.diagram.error_at(element, cause)
        self.items[item.id] = item
        if item.type not in STAGES:
            self._count_a_use(definition)
        criteria = children(element, "entryCriterion", "exitCriterion")
        item.criteria = [self._criterion(str(n), each) for n, each in enumerate(criteria)]
        for each in children(definition, "planItem") if item.type in STAGES else ():
            item.inner.append(
                self._item(each, self._target(each, "definitionRef"), item, depth + 1)
            )
        return item

    def _misfit(self, item: Item, depth: int) -> str | None:
        if item.parent and not item.id:
            return "It needs an id."
        if item.id in self.items:
            return "Its stage is used twice, or within itself. That is not supported."
        if depth > MAX_NESTING or len(self.items) > MAX_ITEMS:
            return f"A case may have {MAX_ITEMS:,} plan items, in {MAX_NESTING} levels."
        return None

    def _criterion(self, key: str, element: Element) -> Criterion:
        if tag(sentry := self._target(element, "sentryRef")) != "sentry":
            raise self.diagram.error_at(element, "Its sentryRef names no sentry.")
        self._count_a_use(sentry)
        awaited = tuple(
            (self._target(each, "sourceRef").get("id", ""), text_of(each, "standardEvent"))
            for each in children(sentry, "planItemOnPart")
        )
        return Criterion(key, tag(element) == "entryCriterion", sentry, awaited)

    def _count_a_use(self, shared: Element) -> None:
        """Any number of items can name one sentry or task, which is then read for each."""
        self._elements_used += sum(1 for _ in shared.iter())
        if self._elements_used > MAX_ELEMENTS:
            cause = f"Counted at each use, the case's parts have over {MAX_ELEMENTS:,} elements."
            raise self.diagram.error_at(shared, cause)

    def _target(self, element: Element, attribute: str) -> Element:
        if (target := self.referred(element.get(attribute))) is None:
            written = element.get(attribute, "")
            raise self.diagram.error_at(element, f"Its {attribute} '{written}' names nothing.")
        return target
