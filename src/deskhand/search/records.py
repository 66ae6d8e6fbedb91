"""Reads the records of an embedding through the gate, as one caller may see them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from sqlglot import exp

from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError
from deskhand.core.scope import is_attribute
from deskhand.data.gate import Gate
from deskhand.data.rewriting import select_from
from deskhand.data.session import Row, Session
from deskhand.data.shape import Column
from deskhand.data.sight import View
from deskhand.data.sql.binding import bind_condition
from deskhand.data.sql.fence import can_fail
from deskhand.data.sql.language import bound_names
from deskhand.data.sql.names import cell, exact, spelling
from deskhand.data.table import Table
from deskhand.search.conditions import is_one_of

if TYPE_CHECKING:
    from deskhand.search.embedding import Embedding


class Records:
    """The embedding's filter is a rule, which sees whole tables. `where` sees what the caller may.

    Each read is a short transaction of its own, so that none is open while a model works.
    """

    def __init__(self, caller: Caller, embedding: "Embedding", where: Sequence[str] = ()) -> None:
        self.gate = Gate(caller, caller.workspace.get(Table, embedding.table).source)
        self.view = self.gate.sight.view(embedding.table)
        self._rules, self._where = embedding.where, where

    @property
    def key(self) -> Column:
        return key_of(self.view)

    def visible(self, fields: Iterable[str]) -> list[str]:
        """Those of these fields that exist for the caller, as the database spells them."""
        spelt = (spelling(exact(field), self.view.fields) for field in fields)
        return list(dict.fromkeys(filter(None, spelt)))

    def rule(self, line: str) -> exp.Expr:
        """A line of the embedding's filter."""
        condition = self.gate.language.expression(line)
        if used := next(filter(is_attribute, bound_names(condition)), None):
            raise DefinitionError(
                f"An embedding serves every user, so its `where` cannot use :{used}. "
                "Put that line in the search's `where`."
            )
        return condition

    def among(self, stored_keys: Iterable[str]) -> exp.Expr:
        return is_one_of(self.key.name, stored_keys, self.gate.language)

    def sorted_by(self, field: str, direction: str = "ASC") -> exp.Expr:
        """With NULL where this database puts it anyway, so that an index can give the order."""
        order = self.gate.language.ordering(f"field {direction}")[0]
        order.set("this", cell(field))
        return order

    def read(
        self,
        fields: Sequence[str],
        test: exp.Expr | None = None,
        *,
        showing: Sequence[str] = (),
        order: exp.Expr | None = None,
        most: int | None = None,
    ) -> list[Row]:
        """Each row holds the key, then the fields.

        `test` runs on the table itself, to have its indexes. So it must be one that cannot fail,
        and `showing` must name its fields: only rows that show them to the caller are read.
        """
        key = self.key.name
        query = select_from(self.view.name, [cell(field) for field in (key, *fields)])
        for line in map(self.gate.language.expression, self._where):
            query.where(bind_condition(line, self.gate.scope), copy=False)
        if order is not None:
            query.order_by(order, copy=False)
        with self.gate.session() as session:
            has_key = exp.Not(this=exp.Is(this=cell(key), expression=exp.Null()))
            tests = [has_key, test, *self._rules_in(session, [key, *showing])]
            _restrict(session, query, [each for each in tests if each is not None])
            return session.execute(query if most is None else query.limit(most, copy=False))

    def _rules_in(self, session: Session, showing: Sequence[str]) -> Iterable[exp.Expr | None]:
        view = self.view
        for field in filter(view.is_masked, showing):
            yield session.rewriter.rule(view, view.shown_by[field])
        for line in map(self.rule, self._rules):
            holder = select_from(view.name).where(bind_condition(line, self.gate.scope), copy=False)
            session.rewriter.unrestricted(holder)
            yield holder.args["where"].this


def key_of(view: View) -> Column:
    key = view.shape.key
    if len(key) != 1:
        has = f"a key of {len(key)} fields" if key else "no key"
        raise DefinitionError(
            f"{view.name} has {has}, and a search gives one value for each record. "
            "Name one field that is unique in the table's `key`."
        )
    column = view.shape.columns[key[0]]
    if column.type in ("binary", "json"):
        raise DefinitionError(
            f"The key of {view.name} is {column.type}, which nobody can type. "
            "Name another field that is unique in the table's `key`."
        )
    return column


def _restrict(session: Session, query: exp.Select, tests: Sequence[exp.Expr]) -> None:
    """What the gate does to any query, with the tests beside the rule of its own table."""
    rewriter, own = session.rewriter, query.args["from_"].this
    names, fenced = rewriter.resolve(query), can_fail(query, session.language)
    for relation in names.tables:
        rows = rewriter.rows_for(relation, names, fenced=fenced)
        rewriter.swap(relation, rows.where(*tests, copy=False) if relation.node is own else rows)
