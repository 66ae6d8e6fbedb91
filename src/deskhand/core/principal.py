"""Who is asking, and what their roles grant."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import field_validator

from deskhand.core.errors import Refused
from deskhand.core.settings import Many, Settings

ADMIN = "admin"

Operation = Literal["read", "create", "update", "delete"]
Right = Literal["read_traces", "read_trace_data", "edit_definitions", "try_as_others", "monitor"]


class Grant(Settings):
    """What one role may do with one table."""

    allow: Many[Operation]
    """What the role may do. `update` and `delete` need `read` as well."""
    rows: str | None = None
    """A SQL condition that picks the permitted rows. It sees whole tables."""
    hide: Many[str] = ()
    """Fields that do not exist for this role."""
    writable: Many[str] | None = None
    """The only fields that may be written."""
    via: Many[str] | None = None
    """The only actions that may write. Records can be edited by hand only where it names
    `TableEditor`."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"rows", "writable", "via"}

    @field_validator("rows", mode="before")
    @classmethod
    def _truth_is_sql(cls, raw: Any) -> Any:
        return str(raw).upper() if isinstance(raw, bool) else raw


@dataclass(frozen=True)
class Principal:
    name: str
    attributes: Mapping[str, Any] = field(default_factory=dict)
    roles: tuple[str, ...] = ()
    actions: frozenset[str] = frozenset()
    grants: Mapping[str, tuple[Grant, ...]] = field(default_factory=dict)
    """By table, one grant for each role that lists it."""
    rights: frozenset[Right] = frozenset()
    tried_by: str | None = None
    """In a try: the builder who really asks, with these rights."""

    @property
    def owner(self) -> str:
        """Whose runs, files and conversations it makes and reads."""
        return self.tried_by or self.name

    @property
    def is_admin(self) -> bool:
        return self.name == ADMIN

    def may(self, right: Right) -> bool:
        return self.is_admin or right in self.rights

    def insist_on(self, right: Right) -> None:
        if not self.may(right):
            raise Refused(f"{self.name} needs a role with the right `{right}` for this.")

    def grants_on(self, table: str, operation: Operation) -> tuple[Grant, ...]:
        if self.is_admin:
            return (Grant(allow=(operation,)),)
        return tuple(grant for grant in self.grants.get(table, ()) if operation in grant.allow)
