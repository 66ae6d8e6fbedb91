"""Writes an action's outputs to the fields of the record that it ran on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from deskhand.calls.on_records.records import Records
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, Refused, shortened, suggestion
from deskhand.core.problems import Report
from deskhand.core.scalars import SCALARS
from deskhand.core.types import ANY, OBJECT, Input
from deskhand.core.values import Json, to_text
from deskhand.data.changes import Change, Changes
from deskhand.data.condition import rehearse
from deskhand.data.permits import Permits
from deskhand.data.scan import Key, Scan
from deskhand.data.shape import Column

if TYPE_CHECKING:
    from deskhand.calls.on_records.definition import OnRecords

_FITTING = {
    "boolean": ("boolean", "integer"),
    "integer": ("integer", "decimal", "string"),
    "decimal": ("decimal", "string"),
    "string": ("string", "choice"),
    "date": ("date", "datetime", "string"),
    "datetime": ("datetime", "string"),
}
_FOR_A_COMPOSITE = ("json", "string")
_MOST_PARTS_NAMED = 10


class Saving:
    """Making one refuses what no record could be given."""

    def __init__(
        self, caller: Caller, definition: "OnRecords", records: Records, action: str
    ) -> None:
        self._scan, types = records.scan, definition.output_types(caller)
        self._paths = {self._scan.field(name): path for name, path in definition.save.items()}
        Permits(caller.principal, self._scan.view, action).grants("update", self._paths)
        for field, path in self._paths.items():
            _insist_on_a_fit(self._scan, field, path, types)
        self._promised = [each for each in self._paths.values() if _is_promised(each, types)]

    @property
    def fields(self) -> list[str]:
        return list(self._paths)

    def would_change(self, record: Json, output: Json) -> bool:
        return bool(self._values_in(output) != record["saved"])

    def write(self, changes: Changes, pairs: Sequence[tuple[Json, Json]]) -> None:
        """Each record gets its output, or an error is raised."""
        values = {to_text(record["key"]): self._values_in(output) for record, output in pairs}
        change = Change(
            self._scan.view.name,
            dict.fromkeys(self._paths),
            where=[self._scan.among([record["key"] for record, _ in pairs])],
            expect="one" if len(pairs) == 1 else len(pairs),
            by_row=lambda identity: _own(values, identity),
        )
        if len(changes.update(change)) != len(pairs):
            raise Refused("Some of these records may not be changed.", code="no_match")

    def _values_in(self, output: Json) -> Json:
        for path in self._promised:
            _insist_on_being_given(output, path)
        columns = self._scan.view.shape.columns
        return {f: _rounded(_at(output, path), columns[f]) for f, path in self._paths.items()}


def _own(values: Mapping[str, Json], key: Key) -> Json:
    if (found := values.get(to_text(key))) is None:
        raise Refused("The key does not pick out one record.", code="constraint")
    return found


def as_approved(definition: "OnRecords", caller: Caller, action: Action, key: Input) -> Action:
    """The action that saves, as `save_approval` sees it: with the outputs for its inputs."""
    types = definition.output_types(caller).items()
    outputs = {
        name: Input(type=type_name if type_name in SCALARS else OBJECT, required=False)
        for name, type_name in types
        if "." not in name
    }
    return replace(action, approval=definition.save_approval, inputs=outputs | {"key": key})


def check_saving(definition: "OnRecords", caller: Caller, report: Report) -> None:
    scan = Scan(caller, str(definition.table))
    if reason := scan.view.table.why_read_only(caller.workspace):
        report.at("save").error(reason)
    elif not scan.has_key:
        report.at("save").error(f"{definition.table} has no key. Give the table a `key`.")
    for name, path in definition.save.items():
        with report.at("save", name).catching():
            field = scan.field(name)
            if (types := _known_types(definition, caller)) is not None:
                _insist_on_a_fit(scan, field, path, types)
    when = definition.save_approval and definition.save_approval.when
    if when and all(each.advice for each in report.problems):
        with report.at("save_approval", "when").catching():
            action = caller.workspace.actions[f"{definition.name}.save"]
            key = Records(caller, definition).key_input()
            rehearse(caller, as_approved(definition, caller, action, key), when)


def _known_types(definition: "OnRecords", caller: Caller) -> Mapping[str, str] | None:
    """None after a mistake that the kind's own check names."""
    try:
        return definition.output_types(caller)
    except DefinitionError:
        return None


def _insist_on_a_fit(scan: Scan, field: str, path: str, types: Mapping[str, str]) -> None:
    column, type_name = scan.view.shape.columns[field], _type_at(path, types)
    if field in scan.view.shape.key or column.derived:
        cause = "is worked out by the database" if column.derived else "is part of the key"
        raise DefinitionError(f"{field} {cause}, so no output can be saved there.")
    fitting = _FITTING.get(type_name, _FOR_A_COMPOSITE)
    if type_name != ANY and column.type not in (*fitting, "other"):
        raise DefinitionError(
            f"'{path}' is of type {type_name}, and {field} is of type {column.type}. "
            f"Save it to a field of type {' or '.join(fitting)}."
        )


def _type_at(path: str, types: Mapping[str, str]) -> str:
    whole = path.partition(".")[0]
    if path in types:
        return types[path]
    if f"{whole}.*" in types:
        return types[f"{whole}.*"]
    has_known_parts = any(each.startswith(f"{whole}.") for each in types)
    if whole not in types or types[whole] in SCALARS or has_known_parts:
        raise DefinitionError(f"There is no output '{path}'.{suggestion(path, types)}")
    return ANY


def _is_promised(path: str, types: Mapping[str, str]) -> bool:
    """A part of an open object may be there for one record and not for the next."""
    return (path in types and path.count(".") < 2) or f"{path.partition('.')[0]}.*" in types


def _insist_on_being_given(output: Json, path: str) -> None:
    """Only a trained model knows its task and its classes, so `check` cannot see this."""
    name, _, part = path.partition(".")
    whole = output.get(name)
    if name not in output and path not in output:
        raise DefinitionError(f"`save` names '{path}', and the outputs are: {', '.join(output)}.")
    if part and isinstance(whole, Mapping) and part not in whole:
        known = ", ".join(shortened(each) for each in islice(whole, _MOST_PARTS_NAMED))
        raise DefinitionError(f"`save` names '{path}', and {name} has such parts as {known}.")


def _at(value: Any, path: str) -> Any:
    """A class such as `2.5` is a name with a dot in it."""
    if not isinstance(value, Mapping):
        return None
    first, _, rest = path.partition(".")
    return value[path] if path in value else _at(value.get(first), rest)


def _rounded(value: Any, column: Column) -> Any:
    if isinstance(value, float) and column.type == "integer":
        return round(value)
    is_scaled = isinstance(value, float) and column.scale is not None
    return round(value, column.scale) if is_scaled else value
