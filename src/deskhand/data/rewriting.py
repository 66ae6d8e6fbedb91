"""Swaps each table in a query for the rows and fields that the principal may see."""

from collections.abc import Iterable, Sequence

from sqlglot import exp

from deskhand.core.errors import QueryError
from deskhand.core.principal import Grant
from deskhand.core.scope import Scope
from deskhand.data.backends.base import Backend
from deskhand.data.shape import Column
from deskhand.data.sight import Sight, View, broken_rule
from deskhand.data.sql.binding import bind_condition
from deskhand.data.sql.fence import can_fail, harmless_tests
from deskhand.data.sql.grouping import group_by_what_the_key_decides
from deskhand.data.sql.names import Names, Relation, exact


class Rewriter:
    def __init__(self, backend: Backend, sight: Sight, whole: Sight, scope: Scope) -> None:
        """`whole` and `scope` are what rules see: every declared table, the user and the clock."""
        self.backend, self.sight, self.scope = backend, sight, scope
        self._whole = whole
        self._rules: dict[tuple[str, str], exp.Expr] = {}

    def resolve(self, query: exp.Query) -> Names:
        names = self._names(query, self.sight)
        for relation in () if self.backend.language.loosely_typed else names.tables:
            key = self.sight.view(str(relation.table)).shape.key
            group_by_what_the_key_decides(relation, key, names)
        return names

    def restrict(self, query: exp.Query, names: Names) -> None:
        fenced = can_fail(query, self.backend.language)
        for relation in names.tables:
            self.swap(relation, self.rows_for(relation, names, fenced=fenced))

    def unrestricted(self, query: exp.Query) -> None:
        """Resolve a rule, which sees whole tables."""
        for relation in self._names(query, self._whole).tables:
            _name_physically(relation, self._whole.view(str(relation.table)))

    def rows_for(self, relation: Relation, names: Names, *, fenced: bool) -> exp.Select:
        view = self.sight.view(str(relation.table))
        rows = self.visible_rows(view)
        if fenced and any(grant.rows is not None for grant in view.grants):
            for field, test in harmless_tests(relation, names, self.backend.language):
                if not view.is_masked(field):
                    rows.where(test, copy=False)
            self.backend.fence(rows)
        return rows

    def swap(self, relation: Relation, rows: exp.Select) -> None:
        node, view = relation.node, self.sight.view(str(relation.table))
        assert node is not None
        every_field = [field.name for field in rows.expressions] == list(view.shape.columns)
        if every_field and not rows.args.get("where") and not any(map(view.is_masked, view.fields)):
            _name_physically(relation, view)
        else:
            node.replace(
                exp.Subquery(this=rows, alias=node.args["alias"], joins=node.args.get("joins"))
            )

    def visible_rows(self, view: View) -> exp.Select:
        rows = self.all_rows(view, [self._cell(view, field) for field in view.fields])
        return rows.where(self.rule(view, view.grants), copy=False)

    def all_rows(self, view: View, columns: Sequence[exp.Expr]) -> exp.Select:
        table = physical_table(view)
        table.set("alias", exp.TableAlias(this=exact(view.name)))
        return exp.Select(expressions=list(columns)).from_(table, copy=False)

    def rule(self, view: View, grants: Iterable[Grant]) -> exp.Expr | None:
        """The condition that one of these grants holds for a row. None where all rows pass."""
        texts = dict.fromkeys(grant.rows for grant in grants)
        if None in texts:
            return None
        rules = [self._resolved_rule(view, str(text)).copy() for text in texts]
        return exp.paren(exp.or_(*rules, copy=False), copy=False) if rules else exp.false()

    def _names(self, query: exp.Query, sight: Sight) -> Names:
        names = Names(query, self.backend.language, sight.find)

        def column_of(column: exp.Column) -> Column | None:
            origin = names.origin(column)
            return sight.view(str(origin.table)).shape.columns[column.name] if origin else None

        self.backend.adapt(query, column_of)
        return names

    def _cell(self, view: View, field: str) -> exp.Expr:
        column = exp.Column(this=exact(field))
        visible_when = self.rule(view, view.shown_by[field]) if view.is_masked(field) else None
        if visible_when is None:
            return column
        return exp.Alias(this=self.backend.masked(column, visible_when), alias=exact(field))

    def _resolved_rule(self, view: View, text: str) -> exp.Expr:
        if (view.name, text) not in self._rules:
            try:
                condition = bind_condition(self.backend.language.expression(text), self.scope)
                holder = select_from(view.name).where(condition, copy=False)
                self.unrestricted(holder)
            except QueryError:
                raise broken_rule(view.name) from None
            self._rules[view.name, text] = holder.args["where"].this
        return self._rules[view.name, text]


def select_from(table: str, columns: Sequence[exp.Expr] = ()) -> exp.Select:
    select = exp.Select(expressions=list(columns) or [exp.Star()])
    return select.from_(exp.Table(this=exact(table)), copy=False)


def physical_table(view: View) -> exp.Table:
    """With its schema, so that no CTE and no search path can stand in for it."""
    shape = view.shape
    catalog = exact(shape.catalog) if shape.catalog else None
    return exp.Table(this=exact(shape.physical), db=exact(shape.schema), catalog=catalog)


def _name_physically(relation: Relation, view: View) -> None:
    assert relation.node is not None
    for part, name in physical_table(view).args.items():
        relation.node.set(part, name)
