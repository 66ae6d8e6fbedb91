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
    """None where an unnamed expression, or a `*` over anything but tables, leaves them open."""
    tree = gate.language.query(query) if isinstance(query, str) else query
    named = {each.name.casefold() for each in tree.find_all(exp.Table)}
    tables = [view.name for view in gate.sight.views() if view.name.casefold() in named]
    stored = [pair for table in tables for pair in table_columns(gate, table).items()]
    has_star = any(each.is_star for each in tree.selects)
    is_open = has_star and (len(tables) != 1 or len(list(tree.find_all(exp.Select))) > 1)
    if is_open or not all(each.output_name for each in tree.selects):
        return None
    own = {e.output_name: _type_of(e.unalias(), stored) for e in tree.selects if not e.is_star}
    return dict(stored if has_star else ()) | own


def _type_of(selected: exp.Expr, stored: list[tuple[str, str | None]]) -> str | None:
    if not isinstance(selected, exp.Column):
        return None
    types = {each for field, each in stored if field.casefold() == selected.name.casefold()}
    return types.pop() if len(types) == 1 else None
