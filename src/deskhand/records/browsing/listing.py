"""A page of a table's rows: filtered, searched and sorted in the database."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from sqlglot import exp

from deskhand.calls.dispatch import find_action, insist_on_grant
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.conversion import convert_all
from deskhand.core.definition import ACTION
from deskhand.core.errors import InputError, shortened
from deskhand.core.scalars import SCALARS
from deskhand.core.types import Input
from deskhand.core.values import Json, plain
from deskhand.data.record_names import RecordNames
from deskhand.data.rewriting import select_from
from deskhand.data.sql.names import cell
from deskhand.records.authored import naming_nothing_hidden
from deskhand.records.browsing.records import Records
from deskhand.records.generated.conditions import TYPED, condition
from deskhand.records.generated.reads import ListRows, filters_of, ordering_of
from deskhand.records.selection import Selecting, Selection


@dataclass(frozen=True)
class Wanted:
    where: list[Json] = field(default_factory=list)
    order: list[Json] = field(default_factory=list)
    search: str = ""
    action: str | None = None
    """Only the records that this action lists, for this `input`."""
    input: Json = field(default_factory=dict)
    offset: int = 0
    limit: int = 200


def page_of(records: Records, wanted: Wanted) -> Json:
    asked = _checked(records, wanted)
    tests = [*filters_of(records.fields, asked), *_searched(records, wanted.search)]
    if wanted.action is None:
        query = select_from(records.view.name).where(*tests)
        return _read(records, query, asked.get("order", []), wanted, ()) | {"given": []}
    action = find_action(records.caller, wanted.action)
    with naming_nothing_hidden(records.caller, action.name):
        chosen = selection_of(records.caller, action, wanted.input)
        picked = chosen and chosen.view and chosen.view.name == records.view.name
        if not chosen or not picked or (listed := chosen.records()) is None:
            raise InputError(f"{action.name} does not list records of {records.view.name}.")
        order = asked.get("order") or list(chosen.order())
        page = _read(records, listed.where(*tests), order, wanted, tuple(chosen.loose))
    return page | {"given": list(_in_words(records.caller, action, wanted.input))}


def selection_of(caller: Caller, action: Action, complete: Json) -> Selection | None:
    """Any input may be given, since it can only pick among rows that the caller may browse."""
    insist_on_grant(caller, action)
    definition = caller.workspace.named(ACTION, action.owner)
    if not action.lists_records or not isinstance(definition, Selecting):
        return None
    # By now a lookup has given its key.
    inputs = {name: _without_lookups(each) for name, each in action.inputs.items()}
    return definition.selection(caller, convert_all(inputs, complete))


def _without_lookups(declared: Input) -> Input:
    fields = declared.fields and {n: _without_lookups(f) for n, f in declared.fields.items()}
    return declared.model_copy(update={"lookup": None, "fields": fields})


def _checked(records: Records, wanted: Wanted) -> Json:
    offered = ListRows("", records.view.table, None).inputs(records.gate)
    asked = {name: part for name in ("where", "order") if (part := getattr(wanted, name))}
    for each in (*wanted.where, *wanted.order):
        if each["field"] not in records.shown:
            raise InputError(f"{records.view.name} has no field {shortened(each['field'])}.")
        if records.view.shape.columns[each["field"]].type in ("json", "binary"):
            raise InputError(f"Rows cannot be sorted or filtered by {each['field']}.")
    return convert_all({name: offered[name] for name in asked}, asked)


def _searched(records: Records, words: str) -> Iterator[exp.Expr]:
    """Each word is in some text field, or is some whole number."""
    columns = records.view.shape.columns
    tests = {"string": "contains", "choice": "contains", "other": "contains", "integer": "equals"}
    for word in convert_all({"search": Input()}, {"search": words})["search"].split():
        ways: list[exp.Expr] = []
        for name in (each for each in records.shown if columns[each].type in tests):
            asked = {"field": name, "test": tests[columns[name].type], "value": word}
            with suppress(InputError):
                ways.append(condition(records.fields, asked, "search"))
        yield exp.or_(*ways, copy=False) if ways else exp.false()


def _read(
    records: Records, query: exp.Select, order: list[Json], wanted: Wanted, loose: tuple[str, ...]
) -> Json:
    listing = query.select(*map(cell, records.shown), append=False)
    listing.order_by(*ordering_of(records.view, order), copy=False)
    if wanted.offset:
        listing.offset(wanted.offset, copy=False)
    found = records.gate.read(listing, wanted.limit, [TYPED, *loose])
    total: int | None = None
    if not found["truncated"]:
        total = wanted.offset + len(found["rows"])
    elif wanted.offset == 0:
        counting = query.select(exp.Count(this=exp.Star()).as_("total"), append=False)
        total = records.gate.read(counting, 1, [TYPED, *loose])["rows"][0]["total"]
    return {"rows": found["rows"], "more": found["truncated"], "total": total}


def _in_words(caller: Caller, action: Action, complete: Json) -> Iterator[Json]:
    names = RecordNames(caller)
    for name, value in complete.items():
        declared = action.inputs[name]
        if value is not None and declared.type in SCALARS and not action.guide:
            called = declared.lookup and names.found_by(declared.lookup, value)
            yield {"name": name, "value": called or str(plain(value))}
