"""Which of a principal's grants allow one particular change."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from deskhand.core.errors import DefinitionError, QueryError, Refused, shortened, suggestion
from deskhand.core.principal import Grant, Operation, Principal
from deskhand.core.values import Json
from deskhand.data.sight import View, broken_rule, hidden_fields
from deskhand.data.sql.names import exact, spelling

TABLE_EDITOR = "TableEditor"


def grants_through(
    principal: Principal, table: str, operations: Iterable[Operation], action: str
) -> list[Grant]:
    """The grants that let this action do one of these operations. It is refused without one."""
    operations = list(operations)
    who, what = principal.name, f"{' or '.join(operations)} rows of {table}"
    grants = [grant for each in operations for grant in principal.grants_on(table, each)]
    if not grants or ("create" not in operations and not principal.grants_on(table, "read")):
        raise Refused(f"{who} may not {what}.")
    if principal.is_admin:
        return grants
    if not (grants := [grant for grant in grants if lets_through(grant, action)]):
        raise Refused(f"{who} may not {what} through {action}.")
    return grants


def lets_through(grant: Grant, action: str) -> bool:
    """In `via`, a definition's name stands for all of its operations. Editing by hand must be
    named: a grant may be there only for an action whose rules it would get round."""
    owner = action.partition(".")[0]
    return owner != TABLE_EDITOR if grant.via is None else not {action, owner}.isdisjoint(grant.via)


@dataclass(frozen=True)
class Permits:
    """What one principal may write to one table, through one action."""

    principal: Principal
    view: View
    action: str

    def grants(self, operation: Operation, fields: Collection[str] = ()) -> list[Grant]:
        """One role must allow all of it: the operation, the action that asks, and every field."""
        grants = grants_through(self.principal, self.view.name, [operation], self.action)
        if able := [grant for grant in grants if set(fields) <= self._writable(grant)]:
            return able
        blocked = min((set(fields) - self._writable(grant) for grant in grants), key=len)
        named = sorted(blocked) if blocked <= set(self._known()) else ["these fields"]
        raise Refused(
            f"{self.principal.name} may not write {', '.join(named)} in {self.view.name}."
        )

    def writable(self, operation: Operation) -> list[str]:
        """The fields that one role or another allows, in the table's order."""
        allowed = {field for grant in self.grants(operation) for field in self._writable(grant)}
        return [field for field in self.view.shape.columns if field in allowed]

    def for_upsert(self) -> None:
        grants_through(self.principal, self.view.name, ["create", "update"], self.action)

    def field(self, name: str) -> str:
        """A field as the database spells it."""
        if (found := spelling(exact(name), self.view.shape.columns)) is None:
            nearest = suggestion(name, self._known())
            message = f"{self.view.name} has no field {shortened(name)}.{nearest}"
            raise QueryError(message, code="unknown_name")
        return found

    def by_field(self, values: Mapping[str, Any]) -> Json:
        spelt = {self.field(name): value for name, value in values.items()}
        if len(spelt) < len(values):
            raise DefinitionError(f"A field of {self.view.name} is given twice, in two spellings.")
        return spelt

    def unhidden(self, fields: Iterable[str]) -> list[str]:
        """Those that none of the principal's roles hides."""
        grants = self.principal.grants.get(self.view.name, ())
        hidden = {field for grant in grants for field in self._hidden(grant)}
        return [field for field in fields if field not in hidden]

    def _known(self) -> list[str]:
        return list(self.view.fields or self.unhidden(self.view.shape.columns))

    def _hidden(self, grant: Grant) -> set[str]:
        return hidden_fields(self.view.table, self.view.shape, grant)

    def _writable(self, grant: Grant) -> set[str]:
        columns = self.view.shape.columns
        listed = [spelling(exact(name), columns) for name in grant.writable or ()]
        if None in listed:
            raise broken_rule(self.view.name)
        allowed = columns if grant.writable is None else filter(None, listed)
        return set(allowed) - self.view.shape.holding(self._hidden(grant))
