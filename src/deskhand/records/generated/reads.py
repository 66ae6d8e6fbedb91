"""The generated operations that read."""

import asyncio
from abc import abstractmethod

from sqlglot import exp

from deskhand.core.context import Caller, Context
from deskhand.core.errors import InputError, Refused
from deskhand.core.scalars import SCALARS
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.data.gate import Gate
from deskhand.data.rewriting import select_from
from deskhand.data.sight import View
from deskhand.data.sql.names import cell
from deskhand.records.generated.conditions import TESTS, TYPED, condition, holding
from deskhand.records.generated.fields import Fields
from deskhand.records.generated.operation import TableOperation

ROWS_A_PAGE = 100
MAX_CONDITIONS = 50


class _Read(TableOperation):
    def insist_on_grant(self, caller: Caller) -> None:
        if not caller.principal.grants_on(self.table.name, "read"):
            raise Refused(f"{caller.principal.name} may not read rows of {self.table.name}.")

    async def run(self, context: Context, given: Json) -> Json:
        return await asyncio.to_thread(lambda: self.read(self.gate(context), given))

    @abstractmethod
    def read(self, gate: Gate, given: Json) -> Json: ...


class GetRow(_Read):
    summary = "Gets one row of {} by its key."
    requests = ("Show the row of {table} with {required}",)

    def inputs(self, gate: Gate) -> Inputs:
        return self.key_inputs(self.fields(gate))

    def read(self, gate: Gate, given: Json) -> Json:
        fields = self.fields(gate)
        query = select_from(self.table.name).where(*holding(fields, fields.values_in(given)))
        found = gate.read(query)
        if not found["rows"]:
            cause = f"No row of {self.table.name} that you may see has this key."
            raise Refused(cause, code="no_match")
        return found


class ListRows(_Read):
    summary = "Lists rows of {}. A field that is given must have that value."
    requests = ("List the {table}", "Which {table} have {optional}?")

    def inputs(self, gate: Gate) -> Inputs:
        fields, most = self.fields(gate), gate.database.source.max_rows
        if not fields.view.fields:
            raise Refused(f"{self.table.name} has no field that you may see.")
        comparable = _comparable(fields.view)
        return {
            **fields.inputs(comparable),
            **(_where_and_order(Input(options=tuple(comparable))) if comparable else {}),
            "show": _optional(
                "string[]", "The fields to return; all unless said.", options=fields.view.fields
            ),
            "limit": _optional(
                "integer", "The most rows.", default=min(ROWS_A_PAGE, most), min=1, max=most
            ),
            "offset": _optional(
                "integer", "The rows to skip, for more of a `truncated` list.", min=0
            ),
        }

    def read(self, gate: Gate, given: Json) -> Json:
        fields, offset = self.fields(gate), given.get("offset", 0)
        shown = [cell(field) for field in dict.fromkeys(given.get("show", ()))]
        query = select_from(self.table.name, shown).where(*filters_of(fields, given))
        query.order_by(*ordering_of(fields.view, given.get("order", [])), copy=False)
        if offset:
            query.offset(offset, copy=False)
        return gate.read(query, given["limit"], loose=[TYPED])


def _comparable(view: View) -> list[str]:
    return [f for f in view.fields if view.shape.columns[f].type not in ("json", "binary")]


def _optional(type_name: str, description: str, **more: object) -> Input:
    declared = {"type": type_name, "description": description, "required": False}
    return Input.model_validate(declared | more)


def _where_and_order(field: Input) -> Inputs:
    test = {
        "field": field,
        "test": Input(options=TESTS),
        "value": _optional("string", "What the field is tested against, as text."),
        "values": _optional("string[]", "For one_of."),
    }
    sorting = {"field": field, "descending": _optional("boolean", "")}
    return {
        "where": _optional("object[]", "Other conditions, which must all hold.", fields=test),
        "order": _optional("object[]", "What to sort by; the key unless said.", fields=sorting),
    }


def filters_of(fields: Fields, given: Json) -> list[exp.Expr]:
    asked = given.get("where", [])
    if len(asked) > MAX_CONDITIONS:
        raise InputError(f"'where' has {len(asked):,} entries; the limit is {MAX_CONDITIONS}.")
    tests = [condition(fields, each, f"where[{n}]") for n, each in enumerate(asked)]
    return holding(fields, fields.values_in(given)) + tests


def ordering_of(view: View, asked: list[Json]) -> list[exp.Expr]:
    """Ties go by the key, or else by every field, so that pages neither overlap nor skip."""
    is_descending: dict[str, bool] = {}
    has_key = view.shape.key and set(view.shape.key) <= set(view.fields)
    sortable = [f for f in view.fields if view.shape.columns[f].type in (*SCALARS, "choice")]
    for each in (*asked, *({"field": f} for f in (view.shape.key if has_key else sortable))):
        is_descending.setdefault(each["field"], bool(each.get("descending")))
    return [
        exp.Ordered(this=cell(field), desc=descending, nulls_first=False)
        for field, descending in is_descending.items()
    ]
