"""Resolves every table and column in a query against what the caller may see.

Each name is rewritten in its exact spelling, and an unknown one is an error. CTEs get names of
their own, so the database can never take one for a table, or a table for one.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from sqlglot import exp

from deskhand.core.errors import QueryError, shortened, suggestion
from deskhand.data.sql.compounds import sort_by_position
from deskhand.data.sql.language import Language
from deskhand.data.sql.syntax import check_width


class Visible(Protocol):
    """A table, as the caller sees it."""

    @property
    def name(self) -> str: ...

    @property
    def fields(self) -> Sequence[str]: ...


@dataclass(eq=False)
class Relation:
    """One entry of a FROM clause. `table` and `node` are set where it is a real table."""

    alias: str
    columns: Sequence[str]
    table: str | None = None
    node: exp.Table | None = None


@dataclass
class _Cte:
    node: exp.CTE
    stored_name: str
    outside: "_Level"
    columns: list[str] | None = None
    begun: bool = False


@dataclass
class _Level:
    parent: "_Level | None" = None
    ctes: Mapping[str, _Cte] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)

    def outwards(self) -> Iterator["_Level"]:
        level: _Level | None = self
        while level:
            yield level
            level = level.parent


def spelling(identifier: exp.Expr, names: Iterable[str]) -> str | None:
    """Which of `names` is meant: the one that PostgreSQL would take, else one in another case."""
    written, known = identifier.name, list(names)
    for candidate in (written if identifier.args.get("quoted") else written.lower(), written):
        if candidate in known:
            return candidate
    return next((name for name in known if name.lower() == written.lower()), None)


def exact(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)


def cell(field: str) -> exp.Column:
    return exp.Column(this=exact(field))


class Names:
    def __init__(
        self, tree: exp.Query, language: Language, find_table: Callable[[exp.Table], Visible]
    ) -> None:
        self.tables: list[Relation] = []
        self._language, self._find_table = language, find_table
        self._origins: dict[int, Relation] = {}
        self._resolved: set[int] = set()
        self._cte_count = 0
        self._result = first_select(tree)
        self._query(tree, _Level())
        for node in tree.find_all(exp.Table, exp.Column):
            if id(node) not in self._resolved:
                raise QueryError(f"{shortened(node.sql())} cannot stand there.", code="sql_refused")

    def origin(self, column: exp.Expr) -> Relation | None:
        """The real table that a column belongs to, where that is certain."""
        return self._origins.get(id(column))

    def _query(self, node: exp.Expr, outside: _Level) -> list[str]:
        """Resolve a query, and return the names of its columns."""
        outside = self._with_ctes(node, outside)
        if isinstance(node, exp.Select):
            return self._select(node, outside)
        if isinstance(node, exp.Values):
            self._expressions(node.expressions, outside)
            return [f"column{n + 1}" for n in range(len(node.expressions[0].expressions))]
        if not isinstance(node, exp.SetOperation | exp.Subquery):
            raise QueryError(f"{shortened(node.sql())} is not a query.", code="sql_refused")
        if isinstance(node, exp.SetOperation) and self._language.loosely_typed:
            sort_by_position(node)
        columns = self._query(node.this, outside)
        if isinstance(node, exp.SetOperation):
            self._query(node.expression, outside)
        self._endings(node, _Level(outside, aliases=columns))
        return columns

    def _select(self, select: exp.Select, outside: _Level) -> list[str]:
        level = _Level(outside)
        if source := select.args.get("from_"):
            self._joined(source.this, select, level)
        self._expressions(select.expressions, level)
        columns = self._output_names(select, level)
        level.aliases = [each.alias for each in select.expressions if isinstance(each, exp.Alias)]
        for part in ("where", "group", "having", "qualify"):
            self._expressions([select.args.get(part)], level)
        self._expressions(select.args.get("windows") or [], level)
        self._endings(select, level, columns)
        return columns

    def _endings(self, query: exp.Expr, level: _Level, outputs: Sequence[str] = ()) -> None:
        """ORDER BY and DISTINCT ON take a bare name for a result column first."""
        order, distinct = query.args.get("order"), query.args.get("distinct")
        terms = [ordered.this for ordered in order.expressions] if order else []
        if isinstance(distinct, exp.Distinct) and distinct.args.get("on"):
            terms += distinct.args["on"].expressions
        for term in terms:
            bare = isinstance(term, exp.Column) and not term.table
            if bare and (name := spelling(term.this, outputs)):
                self._settle(term, name)
            else:
                self._expressions([term], level)
        self._expressions([query.args.get("limit"), query.args.get("offset")], level)

    def _with_ctes(self, query: exp.Expr, outside: _Level) -> _Level:
        clause = query.args.get("with_")
        if not clause:
            return outside
        ctes = {
            self._defined(node.args["alias"].this): self._cte(node) for node in clause.expressions
        }
        if len(ctes) < len(clause.expressions):
            raise QueryError("Two parts of a WITH have the same name.")
        sees_all = clause.args.get("recursive") or self._language.loosely_typed
        for position, (name, cte) in enumerate(ctes.items()):
            seen = dict(list(ctes.items())[: None if sees_all else position])
            if not isinstance(cte.node.this, exp.SetOperation):
                seen.pop(name, None)
            cte.outside = _Level(outside, ctes=seen)
        for cte in ctes.values():
            self._cte_columns(cte)
        return _Level(outside, ctes=ctes)

    def _cte(self, node: exp.CTE) -> _Cte:
        self._cte_count += 1
        cte = _Cte(node, f"deskhand_cte_{self._cte_count}", _Level())
        node.args["alias"].set("this", exact(cte.stored_name))
        return cte

    def _cte_columns(self, cte: _Cte) -> list[str]:
        if not cte.begun:
            cte.begun = True
            cte.columns = self._renamed(cte.node, self._query(cte.node.this, cte.outside))
        if cte.columns is not None:
            return cte.columns
        # A recursive reference: the part before the UNION has been resolved, and names them.
        start = first_select(cte.node.this)
        if start is None or "columns" not in start.meta:
            raise QueryError("A part of a WITH refers to itself before it has any rows.")
        return self._renamed(cte.node, start.meta["columns"])

    def _joined(self, first: exp.Expr, holder: exp.Expr, level: _Level) -> None:
        self._add_relation(first, level)
        self._joins(holder, level, 0)

    def _joins(self, holder: exp.Expr, level: _Level, start: int) -> None:
        """`start` is the position of the first relation that these joins have on their left."""
        joins = holder.args.get("joins") or []
        for join in joins:
            middle = len(level.relations)
            self._add_relation(join.this, level)
            if join.args.get("using"):
                _resolve_using(join, level.relations[start:middle], level.relations[middle:])
            elif _is_comma(join) and not self._language.loosely_typed:
                # In PostgreSQL a comma binds less tightly than a JOIN.
                start = middle
        self._expressions([join.args.get("on") for join in joins], level)

    def _add_relation(self, node: exp.Expr, level: _Level) -> None:
        assert level.parent is not None
        start = len(level.relations)
        if isinstance(node, exp.Subquery) and _is_bracketed_join(node):
            self._add_relation(node.this, level)
        elif isinstance(node.this, exp.Anonymous):
            level.relations.append(self._table_function(node, level))
        elif isinstance(node, exp.Table):
            level.relations.append(self._table(node, level))
        else:
            lateral = isinstance(node, exp.Lateral)
            columns = self._query(
                node.this if lateral else node, level if lateral else level.parent
            )
            alias = self._alias(node, exact(f"deskhand_from_{len(level.relations)}"))
            level.relations.append(Relation(alias, self._renamed(node, columns)))
        self._joins(node, level, start)

    def _table(self, node: exp.Table, level: _Level) -> Relation:
        self._resolved.add(id(node))
        alias = self._alias(node, node.this)
        for outer in () if node.db else level.outwards():
            if name := spelling(node.this, outer.ctes):
                node.set("this", exact(outer.ctes[name].stored_name))
                return Relation(alias, self._renamed(node, self._cte_columns(outer.ctes[name])))
        table = self._find_table(node)
        relation = Relation(alias, self._renamed(node, table.fields), table.name, node)
        self.tables.append(relation)
        return relation

    def _table_function(self, node: exp.Expr, level: _Level) -> Relation:
        self._resolved.add(id(node))
        self._expressions([node.this], level)
        alias = self._alias(node, exact(node.this.name.lower()))
        if not node.args["alias"].columns:
            column = "value" if "json" in node.this.name.lower() else alias
            node.args["alias"].set("columns", [exact(column)])
        return Relation(alias, self._renamed(node, []))

    def _alias(self, node: exp.Expr, otherwise: exp.Expr) -> str:
        alias = node.args.get("alias") or exp.TableAlias()
        name = self._defined(alias.this or otherwise)
        alias.set("this", exact(name))
        node.set("alias", alias)
        return name

    def _renamed(self, node: exp.Expr, columns: Sequence[str]) -> list[str]:
        given = [self._defined(each) for each in node.args["alias"].columns]
        return [*given, *columns[len(given) :]]

    def _defined(self, identifier: exp.Expr) -> str:
        """The name that the database gives to something that the query defines."""
        as_written = self._language.loosely_typed or identifier.args.get("quoted")
        return identifier.name if as_written else identifier.name.lower()

    def _output_names(self, select: exp.Select, level: _Level) -> list[str]:
        names: list[str] = []
        for each in select.expressions:
            if isinstance(each, exp.Alias):
                name = each.alias if select is self._result else self._defined(each.args["alias"])
                each.set("alias", exact(name))
                names.append(name)
            elif each.is_star and not isinstance(each, exp.Query):
                owners = [r for r in level.relations if each.text("table") in ("", r.alias)]
                names += [column for relation in owners for column in relation.columns]
            else:
                names.append(implied_name(each))
            check_width(names)
        select.meta["columns"] = names
        return names

    def _expressions(self, roots: Iterable[exp.Expr | None], level: _Level) -> None:
        for root in filter(None, roots):
            for node in list(root.walk(prune=lambda each: isinstance(each, exp.Query))):
                if isinstance(node, exp.Query):
                    self._query(node, level)
                elif isinstance(node, exp.Column):
                    self._column(node, level)

    def _column(self, column: exp.Column, level: _Level) -> None:
        column.set("db", None)
        for outer in level.outwards():
            relations = _named(column, outer.relations)
            if relations and column.table and isinstance(column.this, exp.Star):
                self._resolved.add(id(column))
                return
            if name := spelling(column.this, (n for each in relations for n in each.columns)):
                self._settle(column, name, [each for each in relations if name in each.columns])
                return
            if not column.table and (name := spelling(column.this, outer.aliases)):
                self._settle(column, name)
                return
        names_a_table = any(_named(column, outer.relations) for outer in level.outwards())
        if not self._language.nested_fields or not column.table or names_a_table:
            _raise_unknown(column, level)
        holder = exp.Column(this=column.args["table"])
        column.replace(exp.JSONExtract(this=holder, expression=exp.Literal.string(column.name)))
        self._column(holder, level)

    def _settle(self, column: exp.Column, name: str, owners: Sequence[Relation] = ()) -> None:
        column.set("this", exact(name))
        self._resolved.add(id(column))
        if owners and column.table:
            column.set("table", exact(owners[0].alias))
        if len(owners) == 1 and owners[0].node and not owners[0].node.args["alias"].columns:
            self._origins[id(column)] = owners[0]


def first_select(query: exp.Expr) -> exp.Select | None:
    """The SELECT that names a query's columns."""
    while isinstance(query, exp.SetOperation | exp.Subquery):
        query = query.this
    return query if isinstance(query, exp.Select) else None


def implied_name(result: exp.Expr) -> str:
    """The name by which other clauses can refer to a result, if it has one."""
    wrappers = (exp.Paren, exp.Cast, exp.Window, exp.Filter, exp.WithinGroup, exp.Collate)
    while isinstance(result, wrappers):
        result = result.this
    if isinstance(result, exp.Anonymous):
        return result.name.lower()
    return result.alias_or_name if isinstance(result, exp.Column | exp.Alias) else ""


def _is_bracketed_join(node: exp.Subquery) -> bool:
    inner = node.this
    nested = isinstance(inner, exp.Subquery) and bool(inner.alias or inner.args.get("joins"))
    return not node.alias and (isinstance(inner, exp.Table) or nested)


def _is_comma(join: exp.Join) -> bool:
    return not (join.kind or join.side or join.method or join.args.get("on"))


def _resolve_using(join: exp.Join, left: list[Relation], right: list[Relation]) -> None:
    def on_side(name: exp.Expr, side: list[Relation]) -> str:
        known = (column for relation in side for column in relation.columns)
        return spelling(name, known) or _raise_unknown(name, _Level(relations=side))

    names = []
    for name in join.args["using"]:
        names.append(exact(on_side(name, left)))
        on_side(name, right)
    join.set("using", names)


def _named(column: exp.Column, relations: list[Relation]) -> list[Relation]:
    """The relations that a column could belong to, given how it is qualified."""
    if not column.table:
        return relations
    alias = spelling(column.args["table"], (relation.alias for relation in relations))
    if alias and isinstance(column.this, exp.Star):
        column.set("table", exact(alias))
    return [relation for relation in relations if relation.alias == alias]


def _raise_unknown(column: exp.Expr, level: _Level) -> str:
    relations = [relation for outer in level.outwards() for relation in outer.relations]
    if isinstance(column, exp.Column) and column.table:
        aliases = [relation.alias for relation in relations]
        if not (relations := _named(column, relations)):
            message = f"{shortened(column.table)} is not in the FROM clause."
            raise QueryError(message + suggestion(column.table, aliases), code="unknown_name")
    known = [name for relation in relations for name in relation.columns if name]
    within = ", ".join(dict.fromkeys(each.table for each in relations if each.table))
    message = f"There is no column {shortened(column.name)}{f' in {within}' if within else ''}."
    message += suggestion(column.name, known)
    if isinstance(column, exp.Column) and column.this.args.get("quoted") and not column.table:
        message += " If it is text, put it in single quotes."
    raise QueryError(message, code="unknown_name")
