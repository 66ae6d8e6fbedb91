"""Reads and writes rows by their identity. No caller's expression gets this far."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlglot import exp

from deskhand.core.errors import DefinitionError, Refused
from deskhand.core.values import Json
from deskhand.data.column_values import read_for
from deskhand.data.rewriting import physical_table
from deskhand.data.session import Session
from deskhand.data.sight import View
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.names import cell, exact

_ROWS_A_STATEMENT = 500

Identity = tuple[Any, ...]


class StoredRows:
    def __init__(self, session: Session, view: View) -> None:
        self._session, self._view = session, view
        self.identity_fields = view.shape.key or tuple(filter(None, [session.backend.row_identity]))

    def require_writable(self) -> None:
        if not self._view.shape.can_roll_back:
            raise DefinitionError(
                f"{self._view.name} is a view, or its storage engine has no transactions, so a "
                "write could be left half done. Write to a table that uses InnoDB."
            )
        if not self.identity_fields:
            raise DefinitionError(
                f"{self._view.name} has no key, and {self._session.language.title} has no other "
                "way to tell its rows apart. Give it a primary key, or name the table's `key`."
            )

    def insert(self, values: Json) -> Identity:
        table: exp.Expr = physical_table(self._view)
        if values:
            table = exp.Schema(this=table, expressions=[exact(field) for field in values])
            row = exp.Tuple(expressions=[self._stored(*pair) for pair in values.items()])
            return self._one(
                exp.Insert(this=table, expression=exp.Values(expressions=[row])), values
            )
        return self._one(exp.Insert(this=table, default=True), values)

    def update(self, identity: Identity, values: Json) -> Identity:
        assignments = [
            exp.EQ(this=cell(field), expression=self._stored(field, value))
            for field, value in values.items()
        ]
        where = exp.Where(this=self._among([identity]))
        statement = exp.Update(
            this=physical_table(self._view), expressions=assignments, where=where
        )
        return self._one(statement, dict(zip(self.identity_fields, identity, strict=True)) | values)

    def delete(self, identities: Sequence[Identity]) -> None:
        """Together, since the rows may refer to each other."""
        for among in self._batches(identities):
            statement = exp.Delete(this=physical_table(self._view), where=exp.Where(this=among))
            self._session.execute(statement)
        if any(self._fetch(self._all_rows([]), [], identities)):
            raise self._ignored()

    def whole(self, identities: Sequence[Identity]) -> list[Json]:
        """A declared `key` need not be unique, and one that is shared could reach a hidden row."""
        fields = list(self._view.shape.columns)
        found = list(self._fetch(self._all_rows(fields), fields, identities))
        rows = dict(found)
        each_once = len(found) == len(rows) == len(identities)
        if not each_once or rows.keys() != set(map(label_of, identities)):
            raise self._not_one_row()
        return [rows[label_of(identity)] for identity in identities]

    def visible(self, identities: Sequence[Identity]) -> list[Json | None]:
        """Each row as the caller sees it, or None where they do not."""
        view, rows = self._view, {}
        if view.fields:
            query = self._session.rewriter.visible_rows(view)
            rows = dict(self._fetch(query, view.fields, identities))
        return [rows.get(label_of(identity)) for identity in identities]

    def all_satisfy(self, rule: exp.Expr, identities: Sequence[Identity]) -> bool:
        rows = self._all_rows([]).where(rule, copy=False)
        return len(dict(self._fetch(rows, [], identities))) == len(identities)

    def holding(self, values: Json) -> list[exp.Expr]:
        """Conditions that find these values, in the form in which they would be stored."""
        columns = self._view.shape.columns
        return [
            cell(field).is_(exp.null())
            if value is None
            else cell(field).eq(self._stored(field, read_for(columns[field], value)))
            for field, value in values.items()
        ]

    def _all_rows(self, fields: Sequence[str]) -> exp.Select:
        return self._session.rewriter.all_rows(self._view, [cell(field) for field in fields])

    def _fetch(
        self, rows: exp.Select, fields: Sequence[str], identities: Sequence[Identity]
    ) -> Iterator[tuple[str, Json]]:
        for among in self._batches(identities):
            query = rows.select(*map(cell, self.identity_fields)).where(among, copy=False)
            for row in self._session.execute(query):
                yield label_of(row[len(fields) :]), dict(zip(fields, row, strict=False))

    def _batches(self, identities: Sequence[Identity]) -> Iterator[exp.Expr]:
        for start in range(0, len(identities), _ROWS_A_STATEMENT):
            yield self._among(identities[start : start + _ROWS_A_STATEMENT])

    def _among(self, identities: Sequence[Identity]) -> exp.Expr:
        def is_row(identity: Identity) -> exp.Expr:
            pairs = zip(self.identity_fields, identity, strict=True)
            tests = (exp.EQ(this=cell(f), expression=parameter(value)) for f, value in pairs)
            return exp.and_(*tests, copy=False)

        if len(self.identity_fields) == 1:
            values = [parameter(value) for (value,) in identities]
            return exp.In(this=cell(self.identity_fields[0]), expressions=values)
        return exp.or_(*map(is_row, identities), copy=False)

    def _stored(self, field: str, value: Any) -> exp.Expr:
        return parameter(self._session.backend.for_column(value, self._view.shape.columns[field]))

    def _one(self, statement: exp.Expr, values: Json) -> Identity:
        """`values` holds what is known of the row's key after the statement."""
        if self._view.shape.has_conflict_clause:
            # Not for every table, since this also overrides an OR REPLACE in its triggers.
            statement.set("alternative", "ABORT")
        if isinstance(statement, self._session.backend.returning):
            returning = [cell(field) for field in self.identity_fields]
            statement.set("returning", exp.Returning(expressions=returning))
            rows = self._session.execute(statement)
        else:
            found_again = [cell(f).eq(self._key_part(f, values)) for f in self.identity_fields]
            self._session.execute(statement)
            rows = self._session.execute(self._all_rows(self.identity_fields).where(*found_again))
        if len(rows) != 1:
            raise self._not_one_row() if rows else self._ignored()
        return tuple(rows[0])

    def _key_part(self, field: str, values: Json) -> exp.Expr:
        if field in values:
            return self._stored(field, values[field])
        if self._view.shape.columns[field].counted:
            return exp.Anonymous(this="LAST_INSERT_ID")
        raise Refused(
            f"A new row of {self._view.name} needs a value for {field}, since the database does "
            "not say which it would make up. Nothing was written.",
            code="constraint",
        )

    def _not_one_row(self) -> Refused:
        return Refused(
            f"The key of {self._view.name} does not pick out one row, so nothing was written. "
            "Give the row a key of its own, or correct the table's `key`.",
            code="constraint",
        )

    def _ignored(self) -> Refused:
        return Refused(
            f"A trigger or a rule of the database ignored the change to {self._view.name}, so "
            "nothing was written.",
            code="constraint",
        )


def label_of(identity: Sequence[Any]) -> str:
    """SQLite's RETURNING gives a whole number as an integer, also from a REAL column."""
    return repr([int(v) if isinstance(v, float) and v.is_integer() else v for v in identity])
