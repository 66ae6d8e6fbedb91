"""Runs a user's SQL as their own PostgreSQL role, so that the database's row security applies.

The role is set for one transaction, so no pooled connection keeps it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from deskhand.core.errors import Refused, SourceError
from deskhand.core.principal import Principal
from deskhand.core.scope import Scope
from deskhand.core.templates import fill, placeholders
from deskhand.data.source import Source

_OWN = "none"
"""PostgreSQL's name for the user who connected."""
_LONGEST_NAME_BYTES = 63
_SWITCH = sa.text("SELECT set_config('role', :role, true), set_config('row_security', :rls, true)")
_NO_SUCH_ROLE, _NOT_A_MEMBER = "22023", "42501"


class DatabaseRole:
    """Does nothing for `admin`, or on a source without `database_role`."""

    def __init__(
        self, source: Source, principal: Principal, scope: Scope, connection: sa.Connection
    ) -> None:
        self._source, self._user, self._connection = source, principal.name, connection
        applies = source.database_role is not None and not principal.is_admin
        self.name = self._named_in(scope) if applies else None
        self._is_assumed = False

    def assume(self) -> None:
        if self.name is None:
            return
        try:
            self._switch(self.name)
        except sa.exc.DBAPIError as error:
            if getattr(error.orig, "sqlstate", None) not in (_NO_SUCH_ROLE, _NOT_A_MEMBER):
                raise
            raise Refused(
                f"{self._user} cannot use the database '{self._source.name}': their role does not "
                "exist there, or was not granted to the user in the source's url."
            ) from None

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """For the ledger and for rules, which are not the user's own reading.

        Where row security would hide a row from a rule, PostgreSQL raises an error instead. After
        an error the role is back once a savepoint is rolled back, or the transaction is over.
        """
        if self.name is None:
            yield
            return
        self._switch(_OWN)
        try:
            yield
        except BaseException:
            self._is_assumed = True
            if not self._has_failed():
                self._switch(self.name)
            raise
        self._switch(self.name)

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """What the database denies to a user's role is a refusal, and no fault of the source."""
        try:
            yield
        except SourceError as error:
            if error.code != "source_denied" or not self._is_assumed:
                raise
            raise Refused(
                f"The database '{self._source.name}' does not allow that to {self._user}'s role."
            ) from None

    def _switch(self, role: str) -> None:
        self._connection.execute(_SWITCH, {"role": role, "rls": "off" if role == _OWN else "on"})
        self._is_assumed = role != _OWN

    def _has_failed(self) -> bool:
        if self._connection.invalidated:
            return True
        driver = self._connection.connection.driver_connection
        return driver is None or bool(driver.info.transaction_status.name != "INTRANS")

    def _named_in(self, scope: Scope) -> str:
        template = self._source.database_role
        parts = [scope.get(path) for path in placeholders(template)]
        if all(type(part) in (str, int) and part != "" for part in parts):
            name = str(fill(template, scope))
            # A longer name would be cut short, and so might become another's.
            fits = 0 < len(name.encode()) <= _LONGEST_NAME_BYTES
            if fits and name.isprintable() and name != _OWN:
                return name
        raise Refused(
            f"{self._user} has no database role, which '{self._source.name}' asks of every user. "
            f"It is taken from {template}."
        )
