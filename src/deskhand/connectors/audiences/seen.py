"""An audience as one caller sees it. What rests on a field hidden from them is not there."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from deskhand.connectors.audiences.contents import Filed
from deskhand.connectors.audiences.parts import Findable, Folder, Journey, Segment
from deskhand.connectors.audiences.rules import WINDOWS, Rule, Rules, tests_in
from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, Refused
from deskhand.core.words import as_spelt_in, folded
from deskhand.data.gate import Gate
from deskhand.data.shape import Column
from deskhand.data.sight import View
from deskhand.data.table import Table

if TYPE_CHECKING:
    from deskhand.connectors.audiences.audience import Audience


class Seen:
    """Making one blocks, as its methods do."""

    def __init__(self, audience: "Audience", caller: Caller) -> None:
        self.audience, self.caller = audience, caller
        table = caller.workspace.get(Table, audience.table)
        self.gate = Gate(caller, table.source, self._is_on_offer)
        self.key = audience.key_in(table, table.shape(self.gate.database))
        self.customers = self.gate.sight.view(audience.table)
        if not self.customers.fields:
            user = caller.principal.name
            raise Refused(f"{audience.name} uses data that the roles of {user} do not cover.")

    @cached_property
    def behaviours(self) -> dict[str, View]:
        """Those that the caller can tie to a customer."""
        return {
            name: self.gate.sight.view(name)
            for name, each in self.audience.behaviours.items()
            if self.key in self.customers.fields and self._shows(name, each.customer)
        }

    def column(self, table: str, field: str) -> Column:
        view = self.gate.sight.view(table)
        if as_spelt_in(view.shape.columns, field) and not self._is_on_offer(table, field):
            listed = "`attributes`" if table == self.audience.table else f"`fields` of {table}"
            raise DefinitionError(f"To use {field} in a rule, add it to the {listed}.")
        return view.shape.columns[view.table.field_named(field, view.fields)]

    @cached_property
    def segments(self) -> list[Filed[Segment]]:
        every = self.audience.contents.segments
        return [each for each in every if folded(each.item.name) in self._open_segments]

    @cached_property
    def journeys(self) -> list[Filed[Journey]]:
        every, known = self.audience.contents.journeys, self._open_segments
        return [each for each in every if self._can_judge(each.item.rules, known)]

    @cached_property
    def folders(self) -> list[Filed[Folder]]:
        """Without those whose whole content is hidden, since their names may say what it is."""
        in_use = {each.folder for each in (*self.segments, *self.journeys)}
        kept = []
        for filed in reversed(self.audience.contents.folders):
            folder = filed.item
            if folder.name in in_use or not (folder.segments or folder.journeys or folder.folders):
                kept.append(filed)
                in_use.add(filed.folder)
        return kept[::-1]

    def all_of(self, sort: str) -> Sequence[Filed[Findable]]:
        """`sort` is `segment`, `journey` or `folder`."""
        if sort == "folder":
            return self.folders
        return self.segments if sort == "segment" else self.journeys

    @cached_property
    def _open_segments(self) -> set[str]:
        known: set[str] = set()
        for filed in self.audience.contents.in_order:
            if self._can_judge(filed.item.rules, known):
                known.add(folded(filed.item.name))
        return known

    def _can_judge(self, rules: Rules, segments: set[str]) -> bool:
        # Nothing is hidden from admin, who is told of a field that has left the database.
        return self.caller.principal.is_admin or all(
            folded(test.segment) in segments if test.segment else self._can_test(test)
            for _, test in tests_in(rules)
        )

    def _can_test(self, test: Rule) -> bool:
        if test.behaviour is None:
            return self._shows(self.audience.table, str(test.tested))
        if test.behaviour not in self.behaviours:
            return False
        time = self.audience.behaviours[test.behaviour].time if test.comparisons(WINDOWS) else None
        fields = [time, test.sum, *(inner.field for _, inner in tests_in(test.where))]
        return all(self._shows(test.behaviour, field) for field in fields if field)

    def _shows(self, table: str, field: str) -> bool:
        if not self.caller.principal.grants_on(table, "read"):
            return False
        return as_spelt_in(self.gate.sight.view(table).fields, field) is not None

    def _is_on_offer(self, table: str, field: str) -> bool:
        if table == self.audience.table:
            listed = self.audience.attributes
            return not listed or bool(as_spelt_in([*listed, self.key], field))
        if (behaviour := self.audience.behaviours.get(table)) is None:
            return False
        listed = (*behaviour.fields, behaviour.customer, behaviour.time or behaviour.customer)
        return not behaviour.fields or bool(as_spelt_in(listed, field))
