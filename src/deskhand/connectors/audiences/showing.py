"""Writes a query out for people to read, with its values in place. Deskhand never runs the text."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any

from sqlglot import exp

from deskhand.data.gate import Gate
from deskhand.data.sql.binding import bound_to


def written_out(gate: Gate, query: exp.Query) -> str:
    """As it stands before the gate adds the roles' rules, which may name what is hidden."""
    shown = query.copy()
    for placeholder in list(shown.find_all(exp.Placeholder)):
        placeholder.replace(_literal(gate, bound_to(placeholder).value))
    return gate.language.dialect.generate(shown, pretty=True, normalize_functions=False)


def _literal(gate: Gate, value: Any) -> exp.Expr:
    if isinstance(value, bool):
        return exp.Boolean(this=value)
    if isinstance(value, int | float | Decimal):
        return exp.Literal.number(format(Decimal(str(value)), "f"))
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(gate.scope.get("now").tzinfo).replace(tzinfo=None)
    if not isinstance(value, date) or gate.language.loosely_typed:
        return exp.Literal.string(str(value))
    # The standard's own form. sqlglot would write a cast, and MySQL has none to TIMESTAMP.
    return exp.var(f"{'TIMESTAMP' if isinstance(value, datetime) else 'DATE'} '{value}'")
