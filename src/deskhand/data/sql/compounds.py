"""SQLite sorts a UNION by a result of any of its parts, spelled as it is there."""

from collections.abc import Iterator

from sqlglot import exp


def sort_by_position(compound: exp.SetOperation) -> None:
    """Replace each such term of the ORDER BY with the result's position."""
    order = compound.args.get("order")
    for ordered in order.expressions if order else ():
        term = ordered.this
        if not term.is_number and (position := next(_positions(term, compound), None)):
            ordered.set("this", exp.Literal.number(position))


def _positions(term: exp.Expr, compound: exp.SetOperation) -> Iterator[int]:
    name = term.name.lower() if isinstance(term, exp.Column) and not term.table else None
    for part in compound.dfs(prune=lambda node: not isinstance(node, exp.SetOperation)):
        if not isinstance(part, exp.Select):
            continue
        if part.is_star:
            return
        results = list(enumerate(part.expressions, 1))
        yield from (n for n, each in results if each.alias.lower() == name)
        for position, result in results:
            plain = result.unalias()
            named = isinstance(plain, exp.Column) and plain.name.lower() == name
            if named or plain.sql().lower() == term.sql().lower():
                yield position
