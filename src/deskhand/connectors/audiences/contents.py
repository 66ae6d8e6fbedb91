"""The folders of an audience, laid flat, and what each segment rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Generic, TypeVar

from deskhand.connectors.audiences.parts import Findable, Folder, Segment
from deskhand.connectors.audiences.rules import Rules, tests_in
from deskhand.core.errors import DefinitionError
from deskhand.core.problems import KeyPath
from deskhand.core.words import folded

F = TypeVar("F", bound=Findable, covariant=True)


@dataclass(frozen=True)
class Filed(Generic[F]):
    item: F
    folder: str | None
    at: KeyPath
    """Its place in the definition."""


class Circle(DefinitionError):
    def __init__(self, segments: Sequence[Filed[Segment]]) -> None:
        names = " > ".join(each.item.name for each in segments)
        super().__init__(f"These segments go round in a circle: {names}.")
        self.at = segments[0].at


class Contents:
    def __init__(self, folders: Sequence[Folder]) -> None:
        self.folders = list(_laid_flat(folders, None, ()))
        self.segments = [
            Filed(segment, folder.item.name, (*folder.at, "segments", position))
            for folder in self.folders
            for position, segment in enumerate(folder.item.segments)
        ]
        self.journeys = [
            Filed(journey, folder.item.name, (*folder.at, "journeys", position))
            for folder in self.folders
            for position, journey in enumerate(folder.item.journeys)
        ]
        self._by_name = {folded(each.item.name): each for each in reversed(self.segments)}

    def segment(self, name: str) -> Segment | None:
        filed = self._by_name.get(folded(name))
        return filed.item if filed else None

    def segments_in(self, rules: Rules) -> list[Segment]:
        named = (self.segment(test.segment) for _, test in tests_in(rules) if test.segment)
        return [each for each in named if each]

    @cached_property
    def in_order(self) -> list[Filed[Segment]]:
        """Each segment after those that it uses. Raises `Circle`."""
        uses = {
            name: [folded(used.name) for used in self.segments_in(filed.item.rules)]
            for name, filed in reversed(self._by_name.items())
        }
        try:
            return [self._by_name[name] for name in TopologicalSorter(uses).static_order()]
        except CycleError as error:
            raise Circle([self._by_name[name] for name in reversed(error.args[1])]) from None

    def all_rules(self) -> Iterator[tuple[KeyPath, Rules]]:
        for segment in self.segments:
            yield (*segment.at, "rules"), segment.item.rules
        for journey in self.journeys:
            yield (*journey.at, "entry"), journey.item.entry
            for position, stage in enumerate(journey.item.stages):
                yield (*journey.at, "stages", position, "rules"), stage.rules


def _laid_flat(
    folders: Sequence[Folder], parent: str | None, at: KeyPath
) -> Iterator[Filed[Folder]]:
    for position, folder in enumerate(folders):
        yield (filed := Filed(folder, parent, (*at, "folders", position)))
        yield from _laid_flat(folder.folders, folder.name, filed.at)
