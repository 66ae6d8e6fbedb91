"""What people call a record, to stand beside its key. It is read with the caller's rights."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any
from uuid import UUID

from deskhand.core.clipping import clipped
from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, InputError
from deskhand.core.values import Json, plain
from deskhand.data.gate import Gate
from deskhand.data.rewriting import select_from
from deskhand.data.session import Session
from deskhand.data.sight import View
from deskhand.data.sql.names import cell, exact, spelling
from deskhand.data.stored_rows import StoredRows
from deskhand.data.table import Table

_LONGEST_NAME = 100
_NAMING = (
    r"(full|display)?name",
    r"(first|given|last|family|sur)name",
    r"title|label|subject",
    r".*(company|name)",
)


class RecordNames:
    def __init__(self, caller: Caller, session: Session | None = None) -> None:
        """`session` is a transaction that is open already, for the tables of its source."""
        self._caller, self._session = caller, session
        self._found: dict[tuple[str, str | None, str], str | None] = {}

    def of_row(self, view: View, row: Json) -> str | None:
        parts = [row.get(field) for field in self._naming_fields(view)]
        name = " ".join(str(plain(part)) for part in parts if part not in (None, ""))
        return clipped(name, _LONGEST_NAME) or None

    def found_by(self, search: str, key: Any) -> str | None:
        action = self._caller.workspace.actions.get(search)
        return self._of(action.table, None, key) if action and action.table else None

    def referred_to(self, view: View, field: str, value: Any) -> str | None:
        """The record that a foreign key of one field leads to."""
        for key in (each for each in view.shape.foreign_keys if each.columns == (field,)):
            tables = [
                each.name
                for each in self._caller.workspace.all(Table)
                if (each.source, each.schema_) == (view.table.source, view.table.schema_)
                and (each.physical or each.name).lower() == key.table.lower()
            ]
            if tables:
                return self._of(tables[0], next(iter(key.targets), None), value)
        return None

    def _of(self, table: str, field: str | None, value: Any) -> str | None:
        if value is None or not self._caller.principal.grants_on(table, "read"):
            return None
        if (place := (table, field, repr(value))) not in self._found:
            self._found[place] = None
            # A value that cannot be a key, or a table with a mistake, only goes without a name.
            with suppress(InputError, DefinitionError, ValueError), self._open(table) as session:
                self._found[place] = self._read(session, session.sight.view(table), field, value)
        return self._found[place]

    def _open(self, table: str) -> AbstractContextManager[Session]:
        source = self._caller.workspace.get(Table, table).source
        if self._session and self._session.database.source.name == source:
            return nullcontext(self._session)
        return Gate(self._caller, source).session()

    def _read(self, session: Session, view: View, field: str | None, value: Any) -> str | None:
        keys = _visible([field] if field else view.shape.key, view)
        fields = self._naming_fields(view)
        if len(keys) != 1 or not fields or (not field and len(view.shape.key) > 1):
            return None
        value = UUID(str(value)) if view.shape.columns[keys[0]].uuid else value
        query = select_from(view.name, [cell(each) for each in fields])
        query = query.where(*StoredRows(session, view).holding({keys[0]: value})).limit(2)
        rows = session.execute(session.restricted(query))
        return (
            self.of_row(view, dict(zip(fields, rows[0], strict=True))) if len(rows) == 1 else None
        )

    def _naming_fields(self, view: View) -> list[str]:
        """An embedding's fields name a record, unless they are its prose and it has a name too."""
        usual = next(filter(None, _by_their_names(view)), [])
        defined: list[Any] = [e for e in self._caller.workspace if e.namespace == "embedding"]
        embedded = [_visible(each.fields, view) for each in defined if each.table == view.name]
        with_a_name = [fields for fields in embedded if set(fields) & set(usual)]
        return next(filter(None, [*with_a_name, usual, *embedded]), [])


def _visible(fields: Sequence[str], view: View) -> list[str]:
    return list(filter(None, (spelling(exact(field), view.fields) for field in fields)))


def _by_their_names(view: View) -> Iterator[list[str]]:
    texts = [field for field in view.fields if view.shape.columns[field].type == "string"]
    for pattern in _NAMING:
        found = [
            each for each in texts if re.fullmatch(pattern, re.sub(r"[\W_]", "", each.lower()))
        ]
        yield found[: 2 if "first" in pattern else 1]
