"""A table's retrieve action, with examples made from its rows."""

from deskhand.core.values import Json
from deskhand.starter.filters import Filter, Filters
from deskhand.starter.subject import Subject
from deskhand.starter.yaml_text import Inline


def retrieve_action(name: str, table: Subject) -> Json:
    filters = Filters(table)
    return {
        "kind": "retrieve",
        "name": name,
        "description": f"Lists {table.many}.",
        "table": table.name,
        "inputs": {
            key: Inline(declared) for each in filters.all for key, declared in each.inputs.items()
        },
        "where": tuple(line for each in filters.all for line in each.where),
        "show": [column.name for column in table.shown],
        "order": _order(table, filters),
        "examples": _examples(table, filters),
    }


def _order(table: Subject, filters: Filters) -> str:
    if filters.period:
        return f"{table.sql(filters.period.column.name)} DESC NULLS LAST"
    return table.sql(filters.key.column.name) if filters.key else ""


def _examples(table: Subject, filters: Filters) -> tuple[Json, ...]:
    """The first is the one most worth trying."""
    # Requests that state two filters keep the list short, and still cover every input.
    narrowing = [each for each in [*filters.groups, filters.period, filters.amount] if each]
    title = filters.title
    wanted = [
        (f"Show the {table.many}", narrowing[:1]),
        (f"List the {table.many}", narrowing[1:3]),
        (f"Find {table.many}", narrowing[3:]),
        (f"Find the {table.one}", [title] if title else []),
        (f"Show {table.one}", [filters.key] if filters.key else []),
    ]
    found = [example for each in wanted if (example := _example(table, *each))]
    everything = Inline(ask=f"List all {table.many}", input={})
    return (*found, everything) if len(found) < 3 else tuple(found)


def _example(table: Subject, opening: str, filters: list[Filter]) -> Json | None:
    """Its values come from one row, so that it finds at least that one."""
    filters = [each for each in filters if any(map(each.state, table.values(each.column)))]
    middle = len(table.rows) // 2
    for row in table.rows[middle:] + table.rows[:middle] if filters else ():
        stated = [said for each in filters if (said := each.state(row[each.column.name]))]
        if len(stated) == len(filters):
            ask = " ".join([opening, *(words for words, _ in stated)])
            given = Inline(pair for _, given in stated for pair in given.items())
            return {"ask": ask, "input": given}
    return _example(table, opening, filters[:-1]) if filters else None
