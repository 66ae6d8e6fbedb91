"""The `table` kind."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from deskhand.core.context import Caller
from deskhand.core.definition import Definition
from deskhand.core.errors import DefinitionError, suggestion
from deskhand.core.problems import Report
from deskhand.core.scope import CLOCK_NAMES, is_attribute
from deskhand.core.settings import Many, Settings
from deskhand.core.templates import placeholders
from deskhand.core.workspace import Workspace
from deskhand.data.backends.settings import why_read_only
from deskhand.data.database import Database
from deskhand.data.mongo.collection import Collection, FieldType
from deskhand.data.shape import Shape
from deskhand.data.source import Source
from deskhand.data.sql.names import exact, spelling


class FieldNote(Settings):
    """What people and models should know about one field."""

    description: str = ""
    """What the field holds."""
    type: FieldType | None = None
    """On MongoDB, what it is stored as, where the documents so far do not show that."""


class Attachment(Settings):
    """Where the files of a table's records are."""

    field: str
    """The field that holds a file's bytes, or with `folder` its path."""
    folder: str | None = None
    """The folder that the paths lie in, relative to the workspace. No path can lead out of it."""
    name: str | None = None
    """A field that holds the file's name."""
    suffix: str = ""
    """The ending for a file that has no name, such as `.pdf`."""
    table: str | None = None
    """Another table that holds these fields, with one row for each file."""
    link: str | None = None
    """The field of that table that holds this table's key."""


class Table(Definition):
    """A table, view or collection that Deskhand may use. Any other does not exist for it."""

    namespace = "table"

    source: str
    """The source that holds it."""
    schema_: str | None = Field(None, alias="schema")
    """Its schema, where it is not the source's."""
    physical: str | None = None
    """Its name in the database, where that is not `name`."""
    key: Many[str] = ()
    """The fields that identify a row, where the database declares no primary key."""
    fields: dict[str, FieldNote] = {}
    """Notes on fields. A field that is not listed still exists. On MongoDB, also the fields that
    few documents have yet, and nested ones, such as `address.city`, to use like any other."""
    on_create: dict[str, Any] = {}
    """Values stamped on every new row, such as `${now}` or `${user_name}`."""
    on_update: dict[str, Any] = {}
    """Values stamped on every changed row."""
    attachments: Many[Attachment] = ()
    """Where a record's files are. By default, in its binary fields."""

    def why_read_only(self, workspace: Workspace) -> str | None:
        """A sentence, where no write to it could succeed."""
        source = self._source_in(workspace)
        if source and source.holds_files:
            return (
                f"{self.name} is a dataset, which can only be read. To change its rows, load its "
                "file into a table with `deskhand import`."
            )
        return why_read_only(source) if source else None

    def is_read_only(self, workspace: Workspace) -> bool:
        return self.why_read_only(workspace) is not None

    def _source_in(self, workspace: Workspace) -> Source | None:
        return next((each for each in workspace.all(Source) if each.name == self.source), None)

    def database(self, caller: Caller) -> Database:
        return caller.workspace.get(Source, self.source).open(caller)

    def shape(self, database: Database, within: sa.Connection | None = None) -> Shape:
        shape = self._stored_shape(database, within)
        try:
            key = tuple(self.field_named(name, shape.columns) for name in self.key)
        except DefinitionError:
            raise DefinitionError(
                f"The key of {self.name} is not valid. `deskhand check` says why.",
                code="broken_reference",
            ) from None
        return replace(shape, key=key or shape.key)

    def _stored_shape(self, database: Database, within: sa.Connection | None = None) -> Shape:
        shape = database.shape(self.schema_, self.physical or self.name, within)
        if not isinstance(shape, Collection):
            return shape
        stamped = dict.fromkeys([*self.on_create, *self.on_update])
        return shape.with_declared(stamped | {f: note.type for f, note in self.fields.items()})

    def field_named(self, name: str, known: Iterable[str]) -> str:
        """A field as the database spells it."""
        known = list(known)
        if (found := spelling(exact(name), known)) is None:
            raise DefinitionError(f"{self.name} has no field '{name}'.{suggestion(name, known)}")
        return found

    def check(self, workspace: Workspace, report: Report) -> None:
        workspace.expect(Source.namespace, self.source, report.at("source"))
        if (source := self._source_in(workspace)) and source.holds_files:
            report.at("source").error("Declare a file with `kind: dataset`, and not as a table.")
        for position, each in enumerate(self.attachments):
            at = report.at("attachments", position)
            if (each.table is None) != (each.link is None):
                at.error("`table` and `link` go together.")
            elif each.table is not None:
                workspace.expect(Table.namespace, each.table, at.at("table"))
        for key, stamps in (("on_create", self.on_create), ("on_update", self.on_update)):
            for field, template in stamps.items():
                for path in placeholders(template):
                    if path not in CLOCK_NAMES and not is_attribute(path):
                        nearest = suggestion(path, [*CLOCK_NAMES, "user_name"])
                        report.at(key, field).error(f"A stamp cannot use '{path}'.{nearest}")

    def check_live(self, caller: Caller, report: Report) -> None:
        database = self.database(caller)
        if database.source.holds_files:
            return
        database.require_usable()
        try:
            shape = self._stored_shape(database)
        except DefinitionError as error:
            if error.code == DefinitionError.code:
                report.at("fields").error(error.message)
            if error.code == "missing_table":
                report.at("physical" if self.physical else "name").error(error.message)
            return
        named: list[tuple[str, str | int, str]] = [("key", n, f) for n, f in enumerate(self.key)]
        for key in ("fields", "on_create", "on_update"):
            named += [(key, field, field) for field in getattr(self, key)]
        for key, place, field in named:
            with report.at(key, place).catching():
                self.field_named(field, shape.columns)
        for field, note in self.fields.items():
            if note.type and not isinstance(shape, Collection):
                report.at("fields", field, "type").error("Only MongoDB needs a field's `type`.")
        with report.at("name").catching():
            database.require_readable(shape)
        for position, each in enumerate(self.attachments):
            with report.at("attachments", position).catching():
                self._check_attachment(caller, each, shape)

    def _check_attachment(self, caller: Caller, place: Attachment, shape: Shape) -> None:
        holder = caller.workspace.get(Table, place.table or self.name)
        held_in = holder.shape(holder.database(caller))
        for field in filter(None, (place.field, place.name, place.link)):
            holder.field_named(field, held_in.columns)
        if not shape.key or not held_in.key or (place.link and len(shape.key) > 1):
            raise DefinitionError("Attachments need a `key`, and one of one field for a `link`.")
        column = held_in.columns[holder.field_named(place.field, held_in.columns)]
        if column.type == "string" and place.folder is None:
            raise DefinitionError(f"{place.field} holds text. Say which `folder` its paths lie in.")


def require_reachable(caller: Caller, table: str | None) -> None:
    """Raise what a query would, where the table's database cannot be used."""
    if table is not None and table in caller.workspace.names(Table.namespace):
        with caller.workspace.get(Table, table).database(caller).transaction():
            pass
