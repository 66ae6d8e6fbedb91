"""`NAME.record` and `NAME.save`: an action on one stored record."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from deskhand.calls.approval import write
from deskhand.calls.on_records.records import Records
from deskhand.calls.on_records.saving import Saving, as_approved
from deskhand.core.action import Action
from deskhand.core.context import NOTE, Caller, Context
from deskhand.core.errors import Refused
from deskhand.core.values import Json
from deskhand.data.changes import Changes

if TYPE_CHECKING:
    from deskhand.calls.on_records.definition import OnRecords


@dataclass(frozen=True)
class OneRecord:
    definition: "OnRecords"

    def reading(self) -> Action:
        definition = self.definition
        return Action(
            f"{definition.name}.record",
            definition.kind,
            f"{definition.description} For a stored record of {definition.table}.".strip(),
            inputs={},
            run=self._give,
            describe=self._describe,
        )

    def saving(self) -> Action:
        definition = self.definition
        return replace(
            self.reading(),
            name=f"{definition.name}.save",
            description=f"{definition.description} Saves it to a record of {definition.table}.",
            run=self._save,
            writes=True,
            shows_its_changes=True,
            only_by_name=True,
        )

    def _describe(self, caller: Caller, action: Action) -> Action:
        records = Records(caller, self.definition)
        if action.writes:
            Saving(caller, self.definition, records, action.name)
        return records.with_other_inputs(action, {"key": records.key_input()})

    async def _give(self, context: Context, given: Json) -> Json:
        return (await self._worked_out(context, given))[1]

    async def _worked_out(self, context: Context, given: Json) -> tuple[Json, Json]:
        """The record, and the action's output for it."""

        async def read(step: Context) -> Json:
            return await asyncio.to_thread(lambda: Records(step, self.definition).one(given["key"]))

        record = await context.step(NOTE, "record", {}, read)
        others = {name: value for name, value in given.items() if name != "key"}
        return record, await self.definition.output_for(context, others | record["input"])

    async def _save(self, context: Context, given: Json) -> Json:
        record, output = await self._worked_out(context, given)
        records, saving, action = await asyncio.to_thread(self._prepared, context)
        work = partial(_write, records, saving, record, output)
        shown = {name: output.get(name) for name in action.inputs} | {"key": given["key"]}
        return await write(context, action, shown, str(self.definition.table), work)

    def _prepared(self, context: Context) -> tuple[Records, Saving, Action]:
        records = Records(context, self.definition)
        action = context.workspace.actions[f"{self.definition.name}.save"]
        saving = Saving(context, self.definition, records, action.name)
        return records, saving, as_approved(self.definition, context, action, records.key_input())


def _write(
    records: Records, saving: Saving, record: Json, output: Json, _: Json, changes: Changes
) -> Json:
    now = records.with_keys(changes.session, [record["key"]])
    if [each["digest"] for each in now] != [record["digest"]]:
        raise Refused(
            f"The record of {records.scan.view.name} has changed since it was read, so nothing "
            "was saved. Run this again.",
            code="record_changed",
        )
    if saving.would_change(record, output):
        saving.write(changes, [(record, output)])
    return output
