"""The tables and fields of one source that one principal may see."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa
from sqlglot import exp

from deskhand.core.errors import DefinitionError, QueryError, shortened, suggestion
from deskhand.core.principal import Grant, Principal
from deskhand.core.workspace import Workspace
from deskhand.data.database import Database
from deskhand.data.shape import Shape
from deskhand.data.source import Source
from deskhand.data.sql.names import exact, spelling
from deskhand.data.table import Table

Narrowing = Callable[[str, str], bool]
"""Given a table and a field, whether an action uses it at all."""


@dataclass(frozen=True)
class View:
    """One table, as one principal sees it."""

    table: Table
    shape: Shape
    grants: tuple[Grant, ...]
    shown_by: Mapping[str, tuple[Grant, ...]]
    """Each visible field, with the grants that do not hide it."""

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def fields(self) -> Sequence[str]:
        return list(self.shown_by)

    def is_masked(self, field: str) -> bool:
        """Whether some rows that the principal sees keep this field from them."""
        showing = self.shown_by[field]
        return len(showing) < len(self.grants) and all(each.rows is not None for each in showing)

    def description_of(self, field: str) -> str:
        note = self.table.fields.get(spelling(exact(field), self.table.fields) or "")
        return note.description if note else self.shape.columns[field].comment


class Sight:
    def __init__(
        self,
        workspace: Workspace,
        principal: Principal,
        database: Database,
        narrowing: Narrowing | None = None,
        within: sa.Connection | None = None,
    ) -> None:
        self.principal, self._workspace = principal, workspace
        self._database, self._narrowing, self._within = database, narrowing, within
        self._tables = {t.name: t for t in workspace.all(Table) if t.source == database.source.name}
        self._views: dict[str, View] = {}

    def views(self) -> list[View]:
        """The readable tables. One whose definition or rule is broken takes no other with it."""
        views = []
        for name in self._readable():
            with suppress(DefinitionError):
                views.append(self.view(name))
        return [view for view in views if view.fields]

    def view(self, name: str) -> View:
        """A declared table. Where the principal may not read it, the view has no fields."""
        if name not in self._views:
            table = self._tables[name]
            shape = table.shape(self._database, self._within)
            grants = self.principal.grants_on(name, "read")
            if self._database.source.database_role and not self.principal.is_admin:
                # The database keeps rows back too, so nobody may take a grant to cover them all.
                grants = tuple(g.model_copy(update={"rows": g.rows or "TRUE"}) for g in grants)
            hidden = [hidden_fields(table, shape, grant) for grant in grants]
            shown_by = {
                field: tuple(
                    grant for grant, hid in zip(grants, hidden, strict=True) if field not in hid
                )
                for field in shape.columns
                if not self._narrowing or self._narrowing(name, field)
            }
            self._views[name] = View(table, shape, grants, {f: g for f, g in shown_by.items() if g})
        return self._views[name]

    def declared(self, name: str) -> View:
        if (found := spelling(exact(name), self._tables)) is None:
            raise self._no_table(name)
        return self.view(found)

    def find(self, node: exp.Table) -> View:
        """The table that a query names. An unreadable one looks like one that is not there."""
        readable = self._readable()
        physical = {name: self._tables[name].physical or name for name in readable}
        stored_as = spelling(node.this, physical.values())
        alike = [name for name in readable if physical[name].lower() == node.name.lower()]
        alike.sort(key=lambda name: physical[name] != stored_as)
        candidates = [spelling(node.this, readable), *alike]
        for view in map(self.view, filter(None, candidates)):
            if view.fields and node.db.lower() in ("", view.shape.schema.lower()):
                return view
        raise self._no_table(".".join(part.name for part in node.parts))

    def unmentionable(self) -> list[str] | None:
        """The hidden fields of the tables used so far. None for someone who may see it all."""
        if self.principal.is_admin:
            return None
        return [
            field
            for view in self._views.values()
            for grant in self.principal.grants.get(view.name, ())
            for field in grant.hide
            if spelling(exact(field), view.fields) is None
        ]

    def _readable(self) -> list[str]:
        return [name for name in self._tables if self.principal.grants_on(name, "read")]

    def _is_broken(self, name: str) -> bool:
        """Whether a table is declared with a mistake. Only `check` meets such a workspace."""
        sources = {each.name for each in self._workspace.all(Source)}
        sound = {each.name for each in self._workspace.all(Table) if each.source in sources}
        return bool(spelling(exact(name), set(self._workspace.names(Table.namespace)) - sound))

    def _no_table(self, name: str) -> QueryError:
        if self._is_broken(name):
            return QueryError(f"The table '{name}' has a mistake.", code="broken_reference")
        known = [view.name for view in self.views()] if self._narrowing else self._readable()
        message = f"There is no table {shortened(name)}.{suggestion(name, known)}"
        return QueryError(message, code="unknown_name")


def hidden_fields(table: Table, shape: Shape, grant: Grant) -> set[str]:
    try:
        return shape.hidden_by(grant.hide, table.field_named)
    except DefinitionError:
        # Carrying on would show the field that the misspelt name was meant to hide.
        raise broken_rule(table.name) from None


def broken_rule(table: str) -> DefinitionError:
    return DefinitionError(
        f"A role's rule for {table} is not valid. `deskhand check` says why.", code="invalid_rule"
    )
