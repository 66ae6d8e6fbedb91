"""The gate's rewriter, for fields that are hidden within other fields."""

from collections.abc import Callable

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.core.principal import Grant
from deskhand.data.mongo.collection import lies_in
from deskhand.data.mongo.translation.expressions import WITHOUT
from deskhand.data.rewriting import Rewriter
from deskhand.data.sight import View, broken_rule, hidden_fields
from deskhand.data.sql.names import Names, Relation, cell


def guarded_paths(view: View) -> dict[str, list[Grant]]:
    """Each path that some rows keep from the principal, with the grants that do show it."""
    hidden = [(grant, hidden_fields(view.table, view.shape, grant)) for grant in view.grants]
    showing = {
        path: [grant for grant, hid in hidden if not any(lies_in(path, each) for each in hid)]
        for _, paths in hidden
        for path in sorted(paths)
    }
    return {path: by for path, by in showing.items() if all(g.rows is not None for g in by)}


class DocumentRewriter(Rewriter):
    try_out: Callable[[exp.Query], object]
    """Translates a query, without sending anything."""

    def resolve(self, query: exp.Query) -> Names:
        """A nested field that its table lists is that column, so it too is matched in any case."""
        tables = list(query.find_all(exp.Table))
        is_one_table = len(tables) == len(list(query.find_all(exp.Select))) == 1
        for column in list(query.find_all(exp.Column)) if is_one_table else ():
            path = f"{column.table}.{column.name}"
            is_nested = column.table.lower() not in ("", tables[0].alias_or_name.lower())
            is_tested = isinstance(column.parent, exp.EQ | exp.NEQ | exp.In)
            is_a_filter = is_tested and column.find_ancestor(exp.Where)
            if is_nested and is_a_filter and path in self.sight.find(tables[0]).fields:
                column.replace(cell(path))
        return super().resolve(query)

    def swap(self, relation: Relation, rows: exp.Select) -> None:
        """Always, since a subquery costs nothing here, and a whole field may have hidden parts."""
        node = relation.node
        assert node is not None
        node.replace(
            exp.Subquery(this=rows, alias=node.args["alias"], joins=node.args.get("joins"))
        )

    def _resolved_rule(self, view: View, text: str) -> exp.Expr:
        """Why a rule has no translation is for `check` to say, since that may quote it."""
        is_new = (view.name, text) not in self._rules
        rule = super()._resolved_rule(view, text)
        try:
            if is_new:
                self.try_out(self.all_rows(view, []).where(rule.copy(), copy=False))
        except QueryError:
            del self._rules[view.name, text]
            raise broken_rule(view.name) from None
        return rule

    def _cell(self, view: View, field: str) -> exp.Expr:
        seen = super()._cell(view, field)
        for path, showing in guarded_paths(view).items():
            if path != field and lies_in(path, field):
                within = exp.Literal.string(path.removeprefix(f"{field}."))
                parts = [seen.unalias(), within, self.rule(view, showing)]
                seen = exp.Anonymous(this=WITHOUT, expressions=parts).as_(field, quoted=True)
        return seen
