"""The query that an action would send, for showing its rows as the records of one table."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, runtime_checkable

from sqlglot import exp

from deskhand.core.context import Caller
from deskhand.core.values import Json
from deskhand.data.gate import Gate
from deskhand.data.rewriting import select_from
from deskhand.data.sight import View
from deskhand.data.sql.fence import conjuncts
from deskhand.data.sql.functions import is_aggregate
from deskhand.data.sql.names import cell, exact, spelling

_PLAIN = {"expressions", "from_", "where", "order"}
_BY_KEY = _PLAIN | {"joins", "limit", "offset"}
_KEY, _ROWS = "deskhand_key", "deskhand_rows"


@dataclass(frozen=True)
class Selection:
    gate: Gate
    query: exp.Query
    """Bound already."""
    loose: Collection[str] = ()

    @cached_property
    def main(self) -> exp.Table | None:
        """The table of which each row is one record: any other is joined by its own key."""
        query = self.query
        if not isinstance(query, exp.Select) or not {"from_"} <= self._parts <= _BY_KEY:
            return None
        joins = query.args.get("joins") or []
        tables = [query.args["from_"].this, *(join.this for join in joins)]
        sums_up = any(
            is_aggregate(node) and node.find_ancestor(exp.Select) is query for node in query.walk()
        )
        if sums_up or not all(isinstance(each, exp.Table) for each in tables):
            return None
        many = [each for each in tables if not self._is_looked_up(each)] or tables[:1]
        is_optional = many[0] is not tables[0] and bool(many[0].parent.side)
        if len(many) > 1 or is_optional or any(join.side in ("RIGHT", "FULL") for join in joins):
            return None
        main: exp.Table = many[0]
        return main

    @property
    def view(self) -> View | None:
        return self.gate.sight.find(self.main) if self.main else None

    def records(self) -> exp.Select | None:
        """All fields of the records that it picks. None where its rows are not records."""
        if self.main is None or (view := self.view) is None:
            return None
        if self._parts <= _PLAIN:
            plain = exp.select("*").from_(self.main.copy())
            plain.set("where", (where := self.query.args.get("where")) and where.copy())
            if self.gate.knows_every_name(plain.copy()):
                return plain
        if len(key := view.shape.key) != 1 or key[0] not in view.fields:
            return None
        alias = self.main.args.get("alias")
        own = exp.Column(this=exact(key[0]), table=(alias or self.main).this.copy())
        keyed = self.query.select(own.as_(exact(_KEY))).subquery(_ROWS)
        return select_from(view.name).where(
            cell(key[0]).isin(query=exp.select(cell(_KEY)).from_(keyed))
        )

    def order(self) -> Iterator[Json]:
        """As far as it sorts by the main table's own fields."""
        named = {e.alias.lower(): e.this for e in self.query.selects if isinstance(e, exp.Alias)}
        order, view = self.query.args.get("order"), self.view
        for term in order.expressions if order else ():
            by = term.this
            by = named.get(by.name.lower(), by) if not by.args.get("table") else by
            if not (view and self.main and isinstance(by, exp.Column)):
                return
            is_own = by.table.lower() in ("", self.main.alias_or_name.lower())
            if not is_own or (field := spelling(by.this, view.fields)) is None:
                return
            yield {"field": field, "descending": bool(term.args.get("desc"))}

    @cached_property
    def _parts(self) -> set[str]:
        return {name for name, part in self.query.args.items() if part}

    def _is_looked_up(self, table: exp.Table) -> bool:
        key, name = self.gate.sight.find(table).shape.key, table.alias_or_name.lower()
        joins, where = self.query.args.get("joins") or [], self.query.args.get("where")
        conditions = [*(join.args.get("on") for join in joins), where and where.this]
        equated = {
            side.name.lower()
            for condition in filter(None, conditions)
            for test in conjuncts(condition)
            if isinstance(test, exp.EQ)
            and all(isinstance(each, exp.Column) for each in test.iter_expressions())
            for side in test.iter_expressions()
            if side.text("table").lower() == name
        }
        return bool(key) and {field.lower() for field in key} <= equated


@runtime_checkable
class Selecting(Protocol):
    """The definition of an action that `lists_records`."""

    def selection(self, caller: Caller, given: Json) -> Selection: ...
