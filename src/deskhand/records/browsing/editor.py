"""The built-in actions through which a person changes one record by hand."""

import asyncio
from collections.abc import Iterable
from functools import partial

from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.conversion import convert_all
from deskhand.core.definition import ActionDefinition
from deskhand.core.errors import InputError, Refused
from deskhand.core.principal import Operation
from deskhand.core.types import Input
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.changes import Changes
from deskhand.data.commit import commit_once
from deskhand.data.results import capped
from deskhand.records.browsing.records import Records, version_of

_TABLE = {"table": Input()}
_VALUES = {"values": Input(type="object")}
_RECORD = {"key": Input(type="object"), "version": Input()}
_INPUTS: dict[Operation, dict[str, Input]] = {
    "create": _TABLE | _VALUES,
    "update": _TABLE | _RECORD | _VALUES,
    "delete": _TABLE | _RECORD,
}


class TableEditor(ActionDefinition):
    """They are in no list. Anyone may call them, since the gate lets them write only where a
    role's `via` names them."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        for operation, inputs in _INPUTS.items():
            yield self.build_action(
                workspace,
                partial(_edit, operation),
                name=f"{self.name}.{operation}",
                description=f"{operation.capitalize()}s one record by hand.",
                inputs=inputs,
                writes=True,
                for_everyone=True,
                tailor=lambda caller, action: None,
            )


async def _edit(operation: Operation, context: Context, given: Json) -> Json:
    records = await asyncio.to_thread(Records, context, given["table"])
    editable = await asyncio.to_thread(records.editable, operation)
    values = convert_all(editable, given.get("values", {}))
    key = {} if operation == "create" else records.checked_key(given["key"])
    if operation == "update" and not values:
        raise InputError("No new value was given, so nothing was written.")
    writer = records.writer(operation)

    def work(changes: Changes) -> Json:
        if key:
            _insist_on_version(records.stored(changes.session, key), given["version"])
        [row] = writer.change(changes, records.fields, values | key)
        return capped(list(row), [list(row.values())], 1)

    return dict(await commit_once(context, records.view.table.source, writer.name, work))


def _insist_on_version(row: Json | None, version: str) -> None:
    """Inside the write's transaction, so that no other change can come in between."""
    if row is None:
        cause = "This record is gone, or is no longer yours to see. Nothing was written."
        raise Refused(cause, code="no_match")
    if version_of(row) != version:
        cause = "This record has changed since you opened it, so nothing was written."
        raise Refused(cause, code="record_changed")
