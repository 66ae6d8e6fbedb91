"""Makes a query match nothing wherever it needs an attribute that the user lacks.

NULL alone would not do: what finds no rows lets all pass a NOT IN, an outer join or an EXCEPT.
"""

from collections.abc import Iterator, Sequence

from sqlglot import exp

_CONNECTIVES = (exp.And, exp.Or, exp.Paren)


def match_nothing_without(tree: exp.Expr, missing: Sequence[exp.Placeholder]) -> None:
    needy = _needing(tree, missing)
    emptied = [select for node in tree.walk() for select in _made_unsound_by(node, needy)]
    conditions = [clause.this for clause in tree.find_all(exp.Where, exp.Having)]
    conditions += [join.args["on"] for join in tree.find_all(exp.Join) if join.args.get("on")]
    for test in [test for each in conditions for test in _tests(each) if id(test) in needy]:
        # The test stays in the query, so that its names are checked as for any other user.
        never = exp.And(this=exp.false())
        test.replace(exp.Paren(this=never))
        never.set("expression", exp.Paren(this=test))
    for select in emptied:
        select.where(exp.false(), copy=False)


def _needing(tree: exp.Expr, missing: Sequence[exp.Placeholder]) -> set[int]:
    """The ids of the nodes that hold one of these, or that read a CTE which does."""
    needy: set[int] = set()
    tables = list(tree.find_all(exp.Table))
    waiting: list[exp.Expr | None] = list(missing)
    while waiting:
        node = waiting.pop()
        if node is not None and id(node) not in needy:
            needy.add(id(node))
            waiting.append(node.parent)
            if isinstance(node, exp.CTE):
                waiting += [each for each in tables if each.name.lower() == node.alias.lower()]
    return needy


def _tests(condition: exp.Expr) -> Iterator[exp.Expr]:
    nodes = condition.walk(prune=lambda each: not isinstance(each, _CONNECTIVES))
    return (node for node in nodes if not isinstance(node, _CONNECTIVES))


def _made_unsound_by(node: exp.Expr, needy: set[int]) -> Iterator[exp.Select]:
    """The selects that would keep rows because this node finds none."""
    if isinstance(node, exp.Except) and id(node.expression) in needy:
        yield from node.this.find_all(exp.Select)
    elif isinstance(node, exp.Join) and node.side and (select := node.parent_select):
        optional: list[exp.Expr | None] = [node]
        if node.side != "LEFT":
            optional += [select.args.get("from_"), *(select.args.get("joins") or [])]
        if any(id(each) in needy for each in optional):
            yield select
