"""The fields of an ask step: which may be declared, and whether records fit them."""

from collections.abc import Sequence
from typing import Any

from deskhand.core.conversion import convert
from deskhand.core.declaration_checks import check_fields
from deskhand.core.errors import DeskhandError, InputError, suggestion
from deskhand.core.problems import Report
from deskhand.core.scalars import SCALARS
from deskhand.core.settings import as_list
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.llm.structured.records import unless_blank
from deskhand.llm.structured.replies import tidy_value

MAX_FIELDS = 100
_MOST_FAULTS_NAMED = 10
_SELECTS = 'A select is a field with `options`, and a multi-select has `type: "string[]"` too.'


def letters(name: str) -> str:
    """`Unit price` and `unit_price` are one name, as they are to a save step."""
    return "".join(filter(str.isalnum, name.casefold()))


def check_asked(fields: Inputs, workspace: Workspace, report: Report) -> None:
    if not 0 < len(fields) <= MAX_FIELDS:
        report.error(
            f"`fields` takes 1 to {MAX_FIELDS} fields. Without the key, the output is text."
        )
    first: dict[str, str] = {}
    for name, declared in fields.items():
        if not letters(name):
            report.at(name).error(f"'{name}' cannot name a field. Use a letter or a digit.")
        elif (earlier := first.setdefault(letters(name), name)) != name:
            report.at(name).error(
                f"The field '{name}' repeats '{earlier}'. Give each its own name."
            )
        if fault := _fault_of(name, declared):
            report.at(name).error(fault)
        else:
            check_fields({name: declared}, workspace, report)


def _fault_of(name: str, declared: Input) -> str | None:
    if declared.type.removesuffix("[]") not in SCALARS:
        hint = f" {_SELECTS}" if "select" in declared.type else suggestion(declared.type, SCALARS)
        return f"'{name}' cannot have the type '{declared.type}'.{hint}"
    if declared.options == () or (declared.is_list and declared.options is None):
        return f"'{name}' is a {'multi-' * declared.is_list}select, so it needs `options`."
    return f"A model writes '{name}', so it has no `lookup`." if declared.lookup else None


def fitted(records: Sequence[Json], fields: Inputs) -> list[Json]:
    """All of them in the declared types, or an error that names each field which does not fit."""
    rows, faults = [], []
    for number, record in enumerate(records, 1):
        row = {}
        for name, declared in fields.items():
            try:
                row[name] = plain(_cell(name, declared, record.get(name)))
            except InputError as error:
                faults.append(f"Record {number:,} of {len(records):,}: {error.message}")
        rows.append(row)
    if faults:
        raise misfit(" ".join(faults[:_MOST_FAULTS_NAMED]))
    return rows


def misfit(cause: str) -> DeskhandError:
    return DeskhandError(f"The answer does not fit the fields. {cause}", code="invalid_output")


def _cell(name: str, declared: Input, written: Any) -> Any:
    value = declared.default if unless_blank(written) is None else written
    if value is None and declared.required:
        raise InputError(f"'{name}' is required, and is not stated.")
    if value is None or not declared.is_list:
        return convert(declared, tidy_value(value, declared), name)
    return list(dict.fromkeys(convert(declared.entry, each, name) for each in as_list(value)))
