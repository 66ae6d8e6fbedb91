"""The files of a record, read through the gate: bytes in a field, or a path that a field holds."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from sqlglot import exp

from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError, InputError, shortened
from deskhand.core.files import File, refuse_large
from deskhand.core.values import Json, plain
from deskhand.data.column_values import read_for
from deskhand.data.gate import Gate
from deskhand.data.rewriting import select_from
from deskhand.data.session import Row
from deskhand.data.sight import View
from deskhand.data.sql.binding import parameter
from deskhand.data.sql.function_calls import call_of
from deskhand.data.sql.names import cell, exact, spelling
from deskhand.data.table import Attachment, Table

MOST_ATTACHMENTS = 200


@dataclass(frozen=True)
class _Stored:
    name: str
    place: Attachment
    holder: View
    row: Json
    """The key of the row that holds it."""


class Attachments:
    """Those of one record. Its methods block."""

    def __init__(self, caller: Caller, table: str, key: Any) -> None:
        self._caller, self._table, self._key = caller, table, key

    def names(self) -> dict[str, str]:
        """The name of each file, by an id that is unique within the record."""
        return {attachment: each.name for attachment, each in self._stored().items()}

    def read(self, attachment: Any) -> File:
        if (stored := self._stored().get(str(attachment))) is None:
            raise self._missing(f"no attachment {shortened(attachment)}")
        origin = {"table": self._table, "key": self._key, "attachment": attachment}
        return File(stored.name, self._content(stored), origin)

    def _stored(self) -> dict[str, _Stored]:
        """A record that the caller may not see looks like one that is not there."""
        record = self._view(self._table)
        key = self._key_in(record) if record else None
        if not record or not key or not self._rows(record, [exp.Literal.number(1)], key):
            raise InputError(
                f"There is no record {shortened(self._key)} in {shortened(self._table)}.",
                code="unknown_file",
            )
        binary = [each.name for each in record.shape.columns.values() if each.type == "binary"]
        places = record.table.attachments or [Attachment(field=name) for name in binary]
        found = dict(each for place in places for each in self._stored_at(place, record, key))
        if len(found) > MOST_ATTACHMENTS:
            raise self._missing(f"more than {MOST_ATTACHMENTS} attachments, which is the limit")
        return found

    def _stored_at(
        self, place: Attachment, record: View, key: Json
    ) -> Iterator[tuple[str, _Stored]]:
        holder = self._view(place.table) if place.table else record
        where = {place.link: next(iter(key.values()))} if place.link else key
        if not holder or not all(
            _sees(holder, f) for f in (place.field, *where, *holder.shape.key)
        ):
            return
        named_by = place.name if place.name and _sees(holder, place.name) else None
        named_by = named_by or (place.field if place.folder else None)
        columns = [cell(named_by) if named_by else exp.null(), *map(cell, holder.shape.key)]
        for name, *values in self._rows(holder, columns, where, filled=place.field):
            parts = [holder.name, *map(str, plain(values))] if place.table else []
            attachment = ".".join([*parts, place.field])
            name = PureWindowsPath(str(name or "")).name or attachment + place.suffix
            row = dict(zip(holder.shape.key, values, strict=True))
            yield attachment, _Stored(name, place, holder, row)

    def _content(self, stored: _Stored) -> bytes:
        field = stored.place.field
        if stored.place.folder is None:
            measure = stored.holder.table.database(self._caller).backend.length_of_bytes
            size = call_of(measure, cell(field))
            refuse_large(stored.name, self._value(stored, size))
        value = self._value(stored, cell(field))
        if stored.place.folder is not None:
            return self._file_at(stored.place.folder, str(value))
        return value.encode() if isinstance(value, str) else bytes(value)

    def _value(self, stored: _Stored, wanted: exp.Expr) -> Any:
        rows = self._rows(stored.holder, [wanted], stored.row, filled=stored.place.field)
        if not rows:
            raise self._missing(f"no attachment {shortened(stored.name)} any more")
        return rows[0][0]

    def _file_at(self, folder: str, stored_path: str) -> bytes:
        """Whoever can write the field must not gain the machine's other files by it."""
        root = Path(os.path.realpath(self._caller.workspace.folder / folder))
        try:
            path = Path(os.path.realpath(root / stored_path.replace("\\", "/")))
            if not path.is_relative_to(root) or not path.is_file():
                raise self._missing(
                    f"the path {shortened(stored_path)}, and no such file in {folder}"
                )
            refuse_large(path.name, path.stat().st_size)
            return path.read_bytes()
        except (OSError, ValueError):
            raise self._missing(
                f"the path {shortened(stored_path)}, which cannot be read"
            ) from None

    def _key_in(self, record: View) -> Json | None:
        fields = record.shape.key
        given = (
            self._key if isinstance(self._key, Mapping) else dict.fromkeys(fields[:1], self._key)
        )
        if set(given) != set(fields) or not all(_sees(record, field) for field in fields):
            return None
        try:
            return {field: read_for(record.shape.columns[field], given[field]) for field in fields}
        except DeskhandError:
            return None

    def _view(self, table: str) -> View | None:
        if table not in self._caller.workspace.names(Table.namespace):
            return None
        return self._gate(table).sight.view(table)

    def _gate(self, table: str) -> Gate:
        return Gate(self._caller, self._caller.workspace.get(Table, table).source)

    def _rows(
        self, view: View, columns: Sequence[exp.Expr], where: Json, filled: str | None = None
    ) -> list[Row]:
        tests = [cell(field).eq(parameter(value)) for field, value in where.items()]
        query = select_from(view.name, columns).where(*tests)
        if filled:
            query = query.where(cell(filled).is_(exp.null()).not_())
        by_key = [exp.Ordered(this=cell(field)) for field in view.shape.key]
        query = query.order_by(*by_key).limit(MOST_ATTACHMENTS + 1)
        with self._gate(view.name).session() as session:
            return session.execute(session.restricted(query))

    def _missing(self, what: str) -> InputError:
        return InputError(f"{self._table} {shortened(self._key)} has {what}.", code="unknown_file")


def _sees(view: View, field: str) -> bool:
    return spelling(exact(field), view.fields) is not None
