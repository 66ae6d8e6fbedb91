"""The `table_toolset` kind."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from deskhand.core.action import Action
from deskhand.core.approval import ApprovalSetting
from deskhand.core.context import Caller
from deskhand.core.definition import ACTION, ActionDefinition, Definition
from deskhand.core.problems import Report
from deskhand.core.settings import Many, WithShortForm
from deskhand.core.workspace import Workspace
from deskhand.data.condition import rehearse
from deskhand.data.table import Table
from deskhand.records.generated.operation import TableOperation
from deskhand.records.generated.reads import GetRow, ListRows
from deskhand.records.generated.writes import CreateRow, DeleteRow, RowWrite, UpdateRow

Verb = Literal["list", "get", "create", "update", "delete"]

_OPERATIONS: dict[Verb, type[TableOperation]] = {
    "list": ListRows,
    "get": GetRow,
    "create": CreateRow,
    "update": UpdateRow,
    "delete": DeleteRow,
}


class OfferedTable(WithShortForm):
    """One table of a `table_toolset`. A name alone is short for `{table: NAME}`."""

    key_alone = "table"

    table: str
    """A declared table."""
    operations: Many[Verb] | None = None
    """The operations for this table, where they are not the toolset's."""
    approval: ApprovalSetting = None
    """The approval for these writes, where it is not the toolset's."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"operations", "approval"}


class TableToolset(Definition):
    """Actions that are made from tables, with inputs from the live schema: `NAME.list_TABLE`,
    `NAME.get_TABLE`, `NAME.create_TABLE`, `NAME.update_TABLE` and `NAME.delete_TABLE`. Each user
    is offered those that their roles allow."""

    namespace = ACTION
    name_pattern = ActionDefinition.name_pattern

    tables: Many[OfferedTable]
    """The tables. One may come twice, with different operations."""
    operations: Many[Verb] = tuple(_OPERATIONS)
    """The operations to offer for each table."""
    approval: ApprovalSetting = None
    """`required`, or the conditions under which a create, update or delete waits for a person's
    consent. `when` binds the table's fields by the names of their inputs."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"operations", "approval"}

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        for entry in self.tables:
            yield from (each.action(self.kind) for each in self._operations(entry, workspace))

    def only_creates(self, action: str) -> bool:
        return action.startswith(f"{self.name}.create_")

    def check(self, workspace: Workspace, report: Report) -> None:
        _check_approvers(self, workspace, report)
        if not self.tables:
            report.at("tables").error("`tables` is empty. Name at least one table.")
        offered: set[str] = set()
        for position, entry in enumerate(self.tables):
            at = report.at("tables", position)
            _check_approvers(entry, workspace, at)
            if not workspace.expect(Table.namespace, entry.table, at):
                continue
            names = {each.name for each in self._operations(entry, workspace)}
            if not names:
                at.error(
                    f"No operation is left for {entry.table}. A dataset has only list and get."
                )
            if twice := sorted(names & offered):
                at.error(f"An earlier entry offers {twice[0]} too.")
            offered |= names

    def check_live(self, caller: Caller, report: Report) -> None:
        for position, entry in enumerate(self.tables):
            at = report.at("tables", position)
            with at.catching():
                operations = list(self._operations(entry, caller.workspace))
                self._check_entry(operations, caller, at)

    def _check_entry(self, operations: list[TableOperation], caller: Caller, at: Report) -> None:
        if not (needing := [each for each in operations if not isinstance(each, ListRows)]):
            return
        gate = needing[0].gate(caller)
        gate.database.require_usable()
        fields = needing[0].fields(gate)
        if not fields.view.shape.key and not all(isinstance(e, CreateRow) for e in needing):
            at.advise(
                f"{fields.view.name} has no key, so it gets no get, update or delete. Give the "
                "table a `key`, or name its `operations`."
            )
        first = next((each for each in needing if isinstance(each, RowWrite)), None)
        if first and first.approval and first.approval.when is not None:
            action = first.with_every_field(first.action(self.kind), fields)
            rehearse(caller, action, first.approval.when, first.table.source)

    def _operations(self, entry: OfferedTable, workspace: Workspace) -> Iterator[TableOperation]:
        table, stem = workspace.get(Table, entry.table), re.sub(r"\W+", "_", entry.table)
        for verb in dict.fromkeys(
            self.operations if entry.operations is None else entry.operations
        ):
            operation = _OPERATIONS[verb]
            if not (operation.writes and table.is_read_only(workspace)):
                yield operation(
                    f"{self.name}.{verb}_{stem}", table, entry.approval or self.approval
                )


def _check_approvers(holder: TableToolset | OfferedTable, workspace: Workspace, at: Report) -> None:
    for position, role in enumerate(holder.approval.by if holder.approval else ()):
        workspace.expect("role", role, at.at("approval", "by", position))
