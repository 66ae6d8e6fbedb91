"""What the five generated operations on a table share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

from deskhand.core.action import Action, Columns
from deskhand.core.approval import Approval
from deskhand.core.context import Caller, Context
from deskhand.core.errors import Refused
from deskhand.core.types import Inputs
from deskhand.core.values import Json
from deskhand.data.gate import Gate
from deskhand.data.guide.result_columns import table_columns
from deskhand.data.table import Table
from deskhand.records.generated.examples import examples
from deskhand.records.generated.fields import Fields


@dataclass(frozen=True)
class TableOperation(ABC):
    summary: ClassVar[str]
    """Its description, with `{}` for the table."""
    requests: ClassVar[tuple[str, ...]]
    """The wordings of its examples. See `examples`."""
    writes: ClassVar[bool] = False

    name: str
    table: Table
    approval: Approval | None

    def action(self, kind: str) -> Action:
        return Action(
            self.name,
            kind,
            f"{self.summary.format(self.table.name)} {self.table.description}".strip(),
            inputs={},
            run=self.run,
            writes=self.writes,
            approval=self.approval if self.writes else None,
            shows_its_changes=self.writes,
            describe=self._describe,
            columns=self._columns,
        )

    @abstractmethod
    def insist_on_grant(self, caller: Caller) -> None:
        """Without the database, whose troubles are nothing to a caller who has no grant."""

    @abstractmethod
    def inputs(self, gate: Gate) -> Inputs: ...

    @abstractmethod
    async def run(self, context: Context, given: Json) -> Json: ...

    def gate(self, caller: Caller) -> Gate:
        return Gate(caller, self.table.source)

    def fields(self, gate: Gate) -> Fields:
        return Fields(gate.sight.view(self.table.name), loosely_typed=gate.language.loosely_typed)

    def key_inputs(self, fields: Fields) -> Inputs:
        key = fields.view.shape.key
        if not key or not set(key) <= set(fields.view.fields):
            raise Refused(f"{self.table.name} has no key by which {self.name} could find a row.")
        return fields.inputs(key, required=key)

    def _describe(self, caller: Caller, action: Action) -> Action:
        self.insist_on_grant(caller)
        inputs = self.inputs(self.gate(caller))
        return replace(
            action, inputs=inputs, examples=examples(self.requests, self.table.name, inputs)
        )

    def _columns(self, caller: Caller, given: Json) -> Columns:
        return table_columns(self.gate(caller), self.table.name)
