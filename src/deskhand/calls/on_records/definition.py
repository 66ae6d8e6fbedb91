"""The base of the kinds whose action can run on a table's records."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from deskhand.calls.on_records.batch import Batch
from deskhand.calls.on_records.one import OneRecord
from deskhand.calls.on_records.saving import check_saving
from deskhand.core.action import Action
from deskhand.core.approval import ApprovalSetting
from deskhand.core.context import Caller, Context
from deskhand.core.declaration_checks import check_approval, check_fields
from deskhand.core.definition import ActionDefinition
from deskhand.core.errors import DefinitionError, DeskhandError, ModelError, SourceError
from deskhand.core.problems import Report
from deskhand.core.types import Input
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.sight import View
from deskhand.data.table import Table

_NOT_THE_RECORDS_FAULT = ("cancelled", "budget_exceeded", "run_diverged", "state_unavailable")
_ABOUT_ONE_REPLY = ("reply_cut_off", "prompt_too_long", "content_filtered")


class OnRecords(ActionDefinition):
    """A `table` gives it `NAME.record`, and `save` also `NAME.save` and `NAME.batch`."""

    rows_at_once: ClassVar[int] = 5
    """A batch saves so many records in one transaction."""
    takes_a_step_each: ClassVar[bool] = True
    """Whether `outputs_for` calls the action for each record, so that a replay needs the same."""

    table: str | None = None
    """The table on whose records it runs."""
    lookup: str | None = None
    """A search that turns a name into the `key` of a record."""
    save: dict[str, str] = {}
    """For each field to write, the output that goes there. Dots lead into an output."""
    save_approval: ApprovalSetting = None
    """Like `approval`, for saving. Its `when` binds `:key` and the outputs. A batch asks once,
    before it starts, whatever the `when`."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return super().keys_that_need_a_value() | {"save_approval"}

    def fields_read(self, caller: Caller, view: View) -> Mapping[str, str]:
        """By input, the visible field that fills it. It may block."""
        raise NotImplementedError

    def output_types(self, caller: Caller) -> Mapping[str, str]:
        """By name, or by a dotted path where a part of an output has a known type."""
        raise NotImplementedError

    async def output_for(self, context: Context, given: Json) -> Json:
        return await context.use(self.name, given)

    async def outputs_for(
        self, context: Context, inputs: Sequence[Json]
    ) -> Sequence[Json | DeskhandError]:
        """For a batch. What would go wrong for any record is raised, and ends it."""
        return [await self._output_or_error(context, given) for given in inputs]

    def record_actions(self, workspace: Workspace) -> Iterable[Action]:
        if self.table is None:
            return
        yield OneRecord(self).reading()
        if self.save:
            yield OneRecord(self).saving()
        if self.save and self.approval is None:
            yield Batch(self).action()

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        check_approval(self.save_approval, workspace, report.at("save_approval"))
        if self.save_approval and not self.save:
            report.at("save_approval").error("`save_approval` needs `save`: the fields to write.")
        if self.table is not None:
            workspace.expect(Table.namespace, self.table, report.at("table"))
            self._check_lookup(workspace, report)
        for key in ("save", "lookup") if self.table is None else ():
            if getattr(self, key):
                report.at(key).error(f"`{key}` needs a `table`.")

    def check_live(self, caller: Caller, report: Report) -> None:
        if self.table is not None and self.save:
            check_saving(self, caller, report)

    def _check_lookup(self, workspace: Workspace, report: Report) -> None:
        check_fields({"lookup": Input(lookup=self.lookup)}, workspace, report)
        search = workspace.actions.get(self.lookup or "")
        if search and search.table not in (None, self.table):
            message = f"{search.name} finds records of {search.table}, not of {self.table}."
            report.at("lookup").error(message)

    async def _output_or_error(self, context: Context, given: Json) -> Json | DeskhandError:
        try:
            return await self.output_for(context, given)
        except DeskhandError as error:
            if _would_befall_any_record(error):
                raise
            return error


def _would_befall_any_record(error: DeskhandError) -> bool:
    if isinstance(error, ModelError):
        return error.code not in _ABOUT_ONE_REPLY
    return isinstance(error, SourceError | DefinitionError) or error.code in _NOT_THE_RECORDS_FAULT
