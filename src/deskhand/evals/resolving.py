"""Works out the values of a case that rest on the data, and spells fields as the database does."""

from typing import TypeVar

from deskhand.core.context import Caller
from deskhand.core.values import Json
from deskhand.evals.changes import shape_of
from deskhand.evals.expectations import Edit, Expect
from deskhand.evals.values import TO_MATCH, Resolver

E = TypeVar("E", bound=Edit)


def resolved_edit(edit: E, admin: Caller, resolver: Resolver, allowed: tuple[str, ...]) -> E:
    table, shape = shape_of(admin, edit.table)

    def spelt(values: Json) -> Json:
        return {
            table.field_named(name, shape.columns): resolver.resolved(value, allowed)
            for name, value in values.items()
        }

    return edit.model_copy(update={"where": spelt(edit.where), "values": spelt(edit.values)})


def resolved_expect(expect: Expect, admin: Caller, resolver: Resolver) -> Expect:
    """Before the turn, so that a query sees the data as they were."""
    whole = {
        "changes": [resolved_edit(each, admin, resolver, TO_MATCH) for each in expect.changes],
        "calls": [
            each.model_copy(update={"input": resolver.resolved(each.input, TO_MATCH)})
            for each in expect.calls
        ],
        "output": resolver.resolved(expect.output, TO_MATCH),
        "any_of": [resolved_expect(each, admin, resolver) for each in expect.any_of],
    }
    return expect.model_copy(update={key: value for key, value in whole.items() if value})
