"""One table's records, as one user may see and change them by hand."""

import hashlib
from contextlib import suppress

from sqlglot import exp

from deskhand.core.context import Caller
from deskhand.core.conversion import convert_all
from deskhand.core.errors import InputError, Refused, shortened
from deskhand.core.principal import Operation
from deskhand.core.types import Input, Inputs, object_schema
from deskhand.core.values import Json, plain, to_text
from deskhand.data.permits import TABLE_EDITOR
from deskhand.data.record_names import RecordNames
from deskhand.data.rewriting import select_from
from deskhand.data.scan import Scan
from deskhand.data.session import Session
from deskhand.data.sql.names import cell
from deskhand.data.table import Table
from deskhand.records.browsing.models import TableModels
from deskhand.records.generated.conditions import holding
from deskhand.records.generated.fields import Fields
from deskhand.records.generated.writes import CreateRow, DeleteRow, RowWrite, UpdateRow

WRITES: dict[Operation, type[RowWrite]] = {
    "create": CreateRow,
    "update": UpdateRow,
    "delete": DeleteRow,
}


def readable_tables(caller: Caller) -> list[Table]:
    readable = (
        t for t in caller.workspace.all(Table) if caller.principal.grants_on(t.name, "read")
    )
    return sorted(readable, key=lambda table: table.name.casefold())


class Records:
    def __init__(self, caller: Caller, table: str) -> None:
        if table not in (each.name for each in readable_tables(caller)):
            raise InputError(f"There is no table {shortened(table)}.", code="not_found")
        self.caller, self.scan = caller, Scan(caller, table)
        self.gate, self.view = self.scan.gate, self.scan.view
        self.fields = Fields(self.view, loosely_typed=self.gate.language.loosely_typed)
        self.key = self.scan.key if self.scan.has_key else ()
        columns = self.view.shape.columns
        self.shown = [f for f in self.view.fields if columns[f].type != "binary" or f in self.key]
        if not self.shown:
            raise Refused(f"{table} has no field that can be shown to you.")

    def layout(self) -> Json:
        editable = {operation: self._offered(operation) for operation in WRITES}
        models = TableModels(self.caller, self.view.name, self.shown)
        filled = models.filled()
        return {
            "name": self.view.name,
            "description": self.view.table.description,
            "key": list(self.key),
            "fields": [self._described(field, field in filled) for field in self.shown],
            "create": None if (new := editable["create"]) is None else object_schema(new),
            "update": object_schema(editable["update"]) if editable["update"] else None,
            "delete": editable["delete"] is not None,
            "models": models.on_offer(),
        }

    def one(self, key: Json) -> Json:
        """No value is cut, since an edit of it would write back only what was shown."""
        with self.gate.session() as session:
            if (row := self.stored(session, key)) is None:
                cause = f"{self.view.name} has no such record that you may see."
                raise InputError(cause, code="not_found")
            names = RecordNames(self.caller, session)
            referred = {f: names.referred_to(self.view, f, row[f]) for f in self.shown}
        return {
            "values": plain(row),
            "name": names.of_row(self.view, row),
            "names": {field: name for field, name in referred.items() if name},
            "version": version_of(row),
        }

    def stored(self, session: Session, key: Json) -> Json | None:
        query = select_from(self.view.name, list(map(cell, self.shown))).where(*self.having(key))
        rows = session.execute(session.restricted(query.limit(1)))
        return dict(zip(self.shown, rows[0], strict=True)) if rows else None

    def having(self, key: Json) -> list[exp.Expr]:
        return holding(self.fields, self.checked_key(key))

    def checked_key(self, key: Json) -> Json:
        return convert_all({f: self.fields.input(f, True) for f in self.scan.key}, key, "key")

    def writer(self, operation: Operation) -> RowWrite:
        return WRITES[operation](f"{TABLE_EDITOR}.{operation}", self.view.table, None)

    def editable(self, operation: Operation) -> Inputs:
        """What the user may set, by field. It is refused where they may not do this at all."""
        if why := self.view.table.why_read_only(self.caller.workspace):
            raise Refused(why)
        (writer := self.writer(operation)).insist_on_grant(self.caller)
        by_field = self.fields.values_in(dict(writer.inputs(self.gate)))
        fixed = () if operation == "create" else self.key
        return {f: each for f, each in by_field.items() if f in self.shown and f not in fixed}

    def _offered(self, operation: Operation) -> Inputs | None:
        with suppress(Refused):
            editable = self.editable(operation).items()
            return {f: each.model_copy(update=self._in_a_form(f, each)) for f, each in editable}
        return None

    def _in_a_form(self, field: str, declared: Input) -> Json:
        is_made_up = field in self.key and not declared.required
        hint = "Leave it empty to get a new one." if is_made_up else ""
        return {"description": f"{self.view.description_of(field)} {hint}".strip()}

    def _described(self, field: str, is_filled: bool) -> Json:
        column = self.view.shape.columns[field]
        return {
            "name": field,
            "type": column.type,
            "description": self.view.description_of(field),
            "options": list(column.options),
            "filled_by_a_model": is_filled,
        }


def version_of(row: Json) -> str:
    """Of the fields that the user sees, so it tells nothing of the others."""
    return hashlib.sha256(to_text(plain(row)).encode(errors="replace")).hexdigest()[:32]
