"""Reads and writes single rows by their identity. No caller's expression gets this far."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlglot import exp

from deskhand.core.errors import Refused
from deskhand.core.values import Json
from deskhand.data.rewriting import physical_table
from deskhand.data.session import Session
from deskhand.data.sight import View
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.names import exact

_ROWS_A_STATEMENT = 200

Identity = tuple[Any, ...]


class StoredRows:
    def __init__(self, session: Session, view: View) -> None:
        self._session, self._view = session, view
        self.identity_fields = view.shape.key or (session.backend.row_identity,)

    def insert(self, values: Json) -> Identity:
        table: exp.Expr = physical_table(self._view)
        if values:
            table = exp.Schema(this=table, expressions=[exact(field) for field in values])
            row = exp.Tuple(expressions=[self._stored(*pair) for pair in values.items()])
            return self._one(exp.Insert(this=table, expression=exp.Values(expressions=[row])))
        return self._one(exp.Insert(this=table, default=True))

    def update(self, identity: Identity, values: Json) -> Identity:
        assignments = [
            exp.EQ(this=_column(field), expression=self._stored(field, value))
            for field, value in values.items()
        ]
        where = exp.Where(this=self._among([identity]))
        return self._one(
            exp.Update(this=physical_table(self._view), expressions=assignments, where=where)
        )

    def delete(self, identity: Identity) -> None:
        where = exp.Where(this=self._among([identity]))
        self._one(exp.Delete(this=physical_table(self._view), where=where))

    def whole(self, identities: Sequence[Identity]) -> dict[str, Json]:
        fields = list(self._view.shape.columns)
        rows = self._session.rewriter.all_rows(self._view, [_column(field) for field in fields])
        return dict(self.fetch(rows, fields, identities))

    def fetch(
        self, rows: exp.Select, fields: Sequence[str], identities: Sequence[Identity]
    ) -> Iterator[tuple[str, Json]]:
        """Those of the rows that have these identities, each under `label(identity)`."""
        for start in range(0, len(identities), _ROWS_A_STATEMENT):
            query = rows.select(*map(_column, self.identity_fields))
            query.where(self._among(identities[start : start + _ROWS_A_STATEMENT]), copy=False)
            for row in self._session.execute(query):
                yield label(row[len(fields) :]), dict(zip(fields, row, strict=False))

    def _among(self, identities: Sequence[Identity]) -> exp.Expr:
        def is_row(identity: Identity) -> exp.Expr:
            pairs = zip(self.identity_fields, identity, strict=True)
            return exp.and_(*(_column(field).eq(parameter(value)) for field, value in pairs))

        return exp.or_(*map(is_row, identities), copy=False)

    def _stored(self, field: str, value: Any) -> exp.Expr:
        return parameter(self._session.backend.for_column(value, self._view.shape.columns[field]))

    def _one(self, statement: exp.Expr) -> Identity:
        returning = [_column(field) for field in self.identity_fields]
        statement.set("returning", exp.Returning(expressions=returning))
        rows = self._session.execute(statement)
        if len(rows) != 1 or None in rows[0]:
            raise Refused(
                f"The key of {self._view.name} does not pick out one row, so nothing was written. "
                "Give the row a key, or correct the table's `key`.",
                code="constraint",
            )
        return tuple(rows[0])


def label(identity: Sequence[Any]) -> str:
    return repr(tuple(identity))


def _column(field: str) -> exp.Column:
    return exp.Column(this=exact(field))
