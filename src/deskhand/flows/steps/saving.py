"""`save`."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sqlglot import exp

from deskhand.calls.approval import write
from deskhand.core.context import Caller, Context
from deskhand.core.declaration_checks import check_approval
from deskhand.core.errors import DefinitionError, DeskhandError, InputError, SourceError
from deskhand.core.principal import Operation
from deskhand.core.problems import Report
from deskhand.core.values import Json, plain, to_text
from deskhand.data.changes import Change, Changes
from deskhand.data.gate import Gate
from deskhand.data.permits import Permits, grants_through
from deskhand.data.sql.language import bound_names
from deskhand.data.table import Table
from deskhand.flows.asking.fields import letters
from deskhand.flows.foresight import Foresight, Shape
from deskhand.flows.outputs import TABLE, table
from deskhand.flows.scope import Flow
from deskhand.flows.step import Step
from deskhand.flows.steps.rows import columns_for, rows_for

MAX_SAVED_ROWS = 100_000


async def save(context: Context, step: Step, flow: Flow) -> Json:
    rows = rows_for(context, step, flow)
    if len(rows) > MAX_SAVED_ROWS:
        cause = f"A step may save {MAX_SAVED_ROWS:,} rows, and these are {len(rows):,}."
        raise DeskhandError(f"{cause} Nothing was written.", code="too_many_rows")
    insist_on_the_right(context, step, flow.owner)
    if not rows:
        return table([])
    owner = context.workspace.actions[flow.owner]
    action = replace(owner, inputs=flow.declared, approval=step.approval, share={}, before=None)
    given = {name: value for name, value in flow.values.items() if name in flow.declared}
    given |= _named_by_when(context, step, flow)
    return await write(context, action, given, str(step.save), partial(_write_all, step, rows))


def _when_of(caller: Caller, step: Step) -> exp.Expr | None:
    if step.approval is None or step.approval.when is None:
        return None
    gate = Gate(caller, caller.workspace.get(Table, str(step.save)).source)
    return gate.language.expression(step.approval.when)


def _named_by_when(context: Context, step: Step, flow: Flow) -> Json:
    """No more of the earlier steps than the approval's condition reads: the approver sees it."""
    when, scope = _when_of(context, step), flow.scope(context)
    named: Json = {}
    for path in sorted(bound_names(when), reverse=True) if when else ():
        *holders, last = parts = path.split(".")
        if parts[0] in (*flow.outputs, *flow.values) and parts[0] not in flow.declared:
            within = named
            for name in holders:
                within = within.setdefault(name, {})
            within[last] = scope.get(path)
    return named


def insist_on_the_right(caller: Caller, step: Step, owner: str) -> None:
    operations: list[Operation] = ["create", "update"] if _upserts(step) else ["create"]
    grants_through(caller.principal, str(step.save), operations, owner)


def _upserts(step: Step) -> bool:
    return step.operation == "upsert" or bool(step.match)


def _write_all(step: Step, rows: Sequence[Json], _given: Json, changes: Changes) -> Json:
    sight = changes.session.sight
    permits = Permits(sight.principal, sight.declared(str(step.save)), changes.action)
    fields = _fields_for(dict.fromkeys(name for row in rows for name in row), permits)
    records = [_record(row, fields, permits) for row in rows]
    match = _match_of(step, permits, fields.values())
    _refuse_rivals(records, match)
    saved = []
    for number, record in enumerate(records, 1):
        change = Change(permits.view.name, record)
        try:
            saved += changes.upsert(change, match) if match else changes.create(change)
        except SourceError:
            raise
        except DeskhandError as error:
            raise type(error)(f"Row {number:,}: {error.message}", code=error.code) from None
    return table(plain(saved))


def _fields_for(columns: Collection[str], permits: Permits) -> dict[str, str]:
    """`Unit price` meets `unit_price`. A column that meets nothing is an error, and not lost."""
    fields: dict[str, str] = {}
    for column in columns:
        known = permits.unhidden(permits.view.shape.columns)
        alike = [each for each in known if letters(each) == letters(column)]
        field = alike[0] if len(alike) == 1 else permits.field(column)
        if rival := next((name for name, taken in fields.items() if taken == field), None):
            raise InputError(f"The columns '{rival}' and '{column}' both mean {field}.")
        fields[column] = field
    return fields


def _record(row: Json, fields: dict[str, str], permits: Permits) -> Json:
    """An empty cell leaves a field that cannot be empty to its default."""
    columns = permits.view.shape.columns
    named = ((columns[fields[name]], value) for name, value in row.items())
    return {
        column.name: value
        for column, value in named
        if value is not None or column.nullable or not column.has_default
    }


def _match_of(step: Step, permits: Permits, fields: Collection[str]) -> list[str]:
    if not _upserts(step):
        return []
    match = [*_fields_for(step.match, permits).values()] or list(permits.view.shape.key)
    if not match or not set(match) <= set(fields):
        cause = f"the rows lack {', '.join(match)}" if match else f"{step.save} has no key"
        raise DefinitionError(f"An upsert cannot find its rows: {cause}. Give it a `match`.")
    return match


def _refuse_rivals(records: Sequence[Json], match: Sequence[str]) -> None:
    """The later of two rows for one record would wipe out the earlier."""
    first: dict[str, int] = {}
    for position, record in enumerate(records if match else ()):
        key = [record.get(field) for field in match]
        earlier = first.setdefault(to_text(key), position)
        if None not in key and records[earlier] != record:
            raise InputError(
                f"Rows {earlier + 1:,} and {position + 1:,} have the same {', '.join(match)}, and "
                "differ. Nothing was written."
            )


def check_save(step: Step, sight: Foresight, report: Report) -> Shape:
    workspace, name = sight.workspace, str(step.save)
    columns = columns_for(step, sight, report)
    check_approval(step.approval, workspace, report.at("approval"))
    if step.match and step.operation not in (None, "upsert"):
        report.at("match").error("`match` goes with `operation: upsert`.")
    if not workspace.expect(Table.namespace, name, report.at("save")):
        return Shape.of(TABLE)
    if reason := workspace.get(Table, name).why_read_only(workspace):
        report.at("save").error(reason)
    elif sight.caller:
        _check_when(step, sight, sight.caller, report.at("approval", "when"))
        return Shape.of(TABLE, _checked_fields(step, sight.caller, columns, report))
    return Shape.of(TABLE)


def _check_when(step: Step, sight: Foresight, admin: Caller, report: Report) -> None:
    with report.catching():
        if (when := _when_of(admin, step)) is None:
            return
        for path in bound_names(when):
            sight.shape_at(path)
        if loose := [each for each in when.find_all(exp.Column) if not each.parent_select]:
            raise DefinitionError(
                f"`when` sees no single row, so it has no '{loose[0].name}'. Name an input or an "
                "earlier step, as in :total.amount."
            )


def _checked_fields(
    step: Step, admin: Caller, columns: Collection[str] | None, report: Report
) -> Collection[str] | None:
    # A table that cannot be reached says so itself.
    with suppress(DeskhandError):
        name = str(step.save)
        view = Gate(admin, admin.workspace.get(Table, name).source).sight.declared(name)
        permits = Permits(admin.principal, view, "")
        with report.at("save").catching():
            fields = view.fields if columns is None else _fields_for(columns, permits).values()
            _match_of(step, permits, fields)
        return view.fields
    return None
