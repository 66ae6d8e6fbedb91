"""What `deskhand check` says about the steps of a write."""

from collections.abc import Iterable, Sequence

from sqlglot import exp

from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, shortened
from deskhand.core.problems import Report
from deskhand.core.scope import CLOCK_NAMES, Scope, is_attribute
from deskhand.core.templates import placeholders
from deskhand.core.types import OBJECT, Input
from deskhand.core.workspace import Workspace
from deskhand.data.gate import Gate
from deskhand.data.rewriting import select_from
from deskhand.data.sight import View
from deskhand.data.table import Table
from deskhand.records.write_step import ITEM, ChangeSettings, WriteStep

Located = Sequence[tuple[ChangeSettings, Report]]

_ANYTHING = Input(type=OBJECT)
_OPEN_ENDED = (OBJECT, "json", "other")
_UNUSED_KEYS: dict[str | None, tuple[str, ...]] = {
    "create": ("where", "match", "expect"),
    "update": ("match",),
    "delete": ("values", "set", "match"),
    "upsert": ("where", "expect"),
}


def check_steps(steps: Located, inputs: Iterable[str], workspace: Workspace) -> None:
    """The mistakes that show without a database."""
    taken, source = {*inputs, *CLOCK_NAMES, ITEM}, None
    for step, report in steps:
        _check_keys(step, report)
        _check_fields_given_once(step, report)
        if step.table and workspace.expect(Table.namespace, step.table, report.at("table")):
            own = workspace.get(Table, step.table).source
            is_declared = own in workspace.names("source")
            if reason := workspace.get(Table, step.table).why_read_only(workspace):
                report.at("table").error(reason)
            elif is_declared and own != (source := source or own):
                report.at("table").error(
                    "A write is one transaction, so its tables share one source."
                )
        if name := _id_of(step):
            if name in taken or is_attribute(name) or not name.isidentifier():
                report.at("id").error(f"'{name}' is taken, or is not a name. Choose another id.")
            taken.add(name)


def gate_of(steps: Iterable[ChangeSettings], caller: Caller) -> Gate | None:
    sources = {table.name: table.source for table in caller.workspace.all(Table)}
    return next((Gate(caller, sources[s.table]) for s in steps if s.table in sources), None)


def rehearse_steps(steps: Located, workspace: Workspace, gate: Gate, scope: Scope) -> None:
    """The mistakes that show against the live schema. A broken step does not hide the next."""
    tables = [t.name for t in workspace.all(Table) if t.source == gate.database.source.name]
    for step, report in steps:
        rows = _ANYTHING
        if step.table in tables:
            with report.catching():
                view = gate.sight.view(str(step.table))
                _rehearse(step, view, gate, _with_item(step, scope, report.at("each")), report)
                rows = _declaration_of_rows(step, view)
        if name := _id_of(step):
            scope = scope.plus({}, {name: _ANYTHING if name in scope.declared else rows})


def _id_of(step: ChangeSettings) -> str | None:
    return step.id if isinstance(step, WriteStep) else None


def _check_keys(step: ChangeSettings, report: Report) -> None:
    for key in ("table", "operation"):
        if getattr(step, key) is None:
            report.error(f"The key '{key}' is missing.")
    for key in _UNUSED_KEYS.get(step.operation, ()):
        if key in step.model_fields_set:
            report.at(key).error(f"`{key}` has no meaning with `operation: {step.operation}`.")
    if step.operation in ("update", "delete") and not step.where and step.expect != "many":
        report.error("Say which rows with `where`, or all of them with `expect: many`.")
    if step.operation in ("update", "upsert") and not step.values and not step.set:
        report.error(f"An {step.operation} needs `values` or `set`.")


def _check_fields_given_once(step: ChangeSettings, report: Report) -> None:
    for field in step.set:
        if field.lower() in map(str.lower, step.values):
            report.at("set", field).error(f"'{field}' is in both `values` and `set`.")


def _with_item(step: ChangeSettings, scope: Scope, report: Report) -> Scope:
    if step.each is None:
        return scope
    if isinstance(step.each, list) and step.each and not placeholders(step.each):
        return scope.plus({ITEM: step.each[0]}, {ITEM: _ANYTHING})
    item = _ANYTHING
    with report.catching():
        for path in placeholders(step.each):
            scope.get(path)
        if isinstance(step.each, str) and not _may_be_a_list(step.each, scope):
            raise DefinitionError(f"`each` needs a list, and {shortened(step.each)} is not one.")
        item = step.item_declaration(scope) or _ANYTHING
    return scope.plus({}, {ITEM: item})


def _may_be_a_list(template: str, scope: Scope) -> bool:
    paths = placeholders(template)
    if len(paths) != 1 or not (template.startswith("${") and template.endswith("}")):
        return False
    parts = paths[0].split(".")
    on_the_way = [scope.declaration(".".join(parts[: end + 1])) for end in range(len(parts))]
    return any(
        each is None or each.is_list or (each.type in _OPEN_ENDED and each.fields is None)
        for each in on_the_way
    )


def _rehearse(step: ChangeSettings, view: View, gate: Gate, scope: Scope, report: Report) -> None:
    _rehearse_fields(step, view, report)
    for field, template in step.values.items():
        for path in placeholders(template):
            with report.at("values", field).catching():
                scope.get(path)
    rows = exp.select("1") if step.operation == "create" else select_from(view.name)
    for field, text in step.set.items():
        with report.at("set", field).catching():
            # Tried as a filter, where the database refuses a sum over the rows being changed.
            value = exp.Cast(this=gate.language.expression(text), to=exp.DataType.build("TEXT"))
            gate.rehearse(rows.where(value.is_(exp.null())), scope)
    for position, line in enumerate(step.where):
        with report.at("where", position).catching():
            gate.rehearse(select_from(view.name).where(gate.language.expression(line)), scope)


def _rehearse_fields(step: ChangeSettings, view: View, report: Report) -> None:
    for key in ("values", "set"):
        for field in getattr(step, key):
            with report.at(key, field).catching():
                view.table.field_named(field, view.fields)
    for position, field in enumerate(step.match):
        with report.at("match", position).catching():
            view.table.field_named(field, view.fields)
            if field.lower() not in map(str.lower, step.values):
                raise DefinitionError(f"To match on '{field}', give it in `values`.")
    if step.operation == "upsert" and not step.match:
        _rehearse_match_on_key(step, view, report.at("operation"))


def _rehearse_match_on_key(step: ChangeSettings, view: View, report: Report) -> None:
    missing = [name for name in view.shape.key if name.lower() not in map(str.lower, step.values)]
    if not view.shape.key:
        report.error(f"{view.name} has no key, so an upsert needs `match`.")
    elif missing:
        report.error(
            f"This upsert would always create a row. Give {', '.join(missing)} in `values`, or "
            "name other fields in `match`."
        )


def _declaration_of_rows(step: ChangeSettings, view: View) -> Input:
    fields = {name: Input(type=column.type) for name, column in view.shape.columns.items()}
    return Input(type=OBJECT if step.gives_one_row else f"{OBJECT}[]", fields=fields)
