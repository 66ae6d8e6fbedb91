"""The columns that an action will give, worked out without running it."""

from sqlglot import exp

from deskhand.core.action import Columns
from deskhand.core.scalars import SCALARS
from deskhand.data.gate import Gate


def table_columns(gate: Gate, table: str) -> Columns:
    view = gate.sight.view(table)
    types = {field: view.shape.columns[field].type for field in view.fields or view.shape.key}
    return {field: each if each in SCALARS else None for field, each in types.items()}


def query_columns(gate: Gate, query: exp.Query | str) -> Columns | None:
    """None where a `*` or an unnamed expression leaves them open."""
    tree = gate.language.query(query) if isinstance(query, str) else query
    if any(each.is_star or not each.output_name for each in tree.selects):
        return None
    named = {each.name.casefold() for each in tree.find_all(exp.Table)}
    tables = [view.name for view in gate.sight.views() if view.name.casefold() in named]
    stored = [pair for table in tables for pair in table_columns(gate, table).items()]
    return {each.output_name: _type_of(each.unalias(), stored) for each in tree.selects}


def _type_of(selected: exp.Expr, stored: list[tuple[str, str | None]]) -> str | None:
    if not isinstance(selected, exp.Column):
        return None
    types = {each for field, each in stored if field.casefold() == selected.name.casefold()}
    return types.pop() if len(types) == 1 else None
