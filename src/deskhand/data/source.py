"""The `source` kind."""

from collections.abc import Iterable
from contextlib import suppress
from typing import ClassVar
from urllib.parse import quote

import sqlalchemy as sa
from pydantic import Field, field_validator

from deskhand.core import environment
from deskhand.core.context import Caller
from deskhand.core.definition import Definition
from deskhand.core.errors import DefinitionError, DeskhandError, suggestion
from deskhand.core.problems import Report
from deskhand.core.workspace import Workspace
from deskhand.core.zones import checked_zone
from deskhand.data.backends.base import Backend
from deskhand.data.backends.products import PRODUCTS, backend_of
from deskhand.data.backends.settings import check_product_keys
from deskhand.data.database import Database, Databases
from deskhand.data.mongo import address

# PostgreSQL, SQLite and MongoDB count milliseconds in 31 bits.
_LONGEST_SECONDS = 1_000_000


class Source(Definition):
    """A database: SQLite, PostgreSQL, MySQL, MariaDB, DuckDB, Trino, Snowflake or MongoDB."""

    reaches_out = True
    namespace = "source"
    read_afresh = True
    holds_files: ClassVar[bool] = False
    """True only of the built-in source of datasets."""

    url: str
    """A SQLAlchemy or MongoDB URL. A file's path is relative to the workspace. May use
    `${env:NAME}`."""
    schema_: str | None = Field(None, alias="schema")
    """The schema of its tables, where it is not the connection's own. On MongoDB, a database."""
    timezone: str = "UTC"
    """The time zone of `now`, `today` and times stored without one, such as `Europe/Oslo`."""
    timeout: float = Field(30, ge=0.001, le=_LONGEST_SECONDS)
    """Seconds that one statement may take."""
    lock_timeout: float = Field(5, ge=0.001, le=_LONGEST_SECONDS)
    """Seconds to wait for another program's lock."""
    max_rows: int = Field(10_000, gt=0)
    """The most rows that a query returns. With more, `truncated` is true."""
    database_role: str | None = None
    """On PostgreSQL, the role that each user's SQL runs as, such as `${user_db_role}`. A user
    without one is refused. `admin` stays the user in `url`."""
    token: str | None = None
    """For Trino a JWT, and for Snowflake an access token. Use `${env:NAME}`."""
    private_key: str | None = None
    """For Snowflake, the user's key as PEM. The password in `url` unlocks it. Use `${env:NAME}`."""

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        return checked_zone(name)

    def resolved_url(self) -> sa.URL:
        try:
            url = environment.resolve(self.url, within_url=True).strip()
            return address.parts_of(url) if address.is_mongodb(url) else sa.make_url(url)
        except DefinitionError as error:
            raise DefinitionError(error.message, code="invalid_source") from None
        except (sa.exc.ArgumentError, ValueError):
            raise DefinitionError(
                f"The url of the source '{self.name}' is not a database URL. It should look like "
                "sqlite:///company.db or postgresql://user:password@host/database.",
                code="invalid_source",
            ) from None

    def backend(self) -> type[Backend]:
        product = self.resolved_url().get_backend_name()
        if product == address.PRODUCT:
            return address.product()[0]
        if product not in PRODUCTS:
            raise DefinitionError(
                f"The source '{self.name}' is a '{product}' database, which is not supported."
                + suggestion(product, [*PRODUCTS, address.PRODUCT]),
                code="invalid_source",
            )
        return backend_of(product)

    def open(self, caller: Caller) -> Database:
        databases = caller.services[Databases]
        used = databases.stand_in(self)
        if (url := used.resolved_url()).get_backend_name() == address.PRODUCT:
            return databases.keep((used, url), lambda folder: address.product()[1](used, folder))
        return databases.open(used)

    def secrets(self) -> Iterable[str]:
        for text in filter(None, (self.url, self.token, self.private_key)):
            yield from environment.values_in(text)
        with suppress(DeskhandError):
            if password := self.resolved_url().password:
                yield from (password, quote(password, safe=""))

    def check(self, workspace: Workspace, report: Report) -> None:
        check_product_keys(self, report)
        if "${env:" not in self.url:
            try:
                self.backend()
            except DefinitionError as error:
                report.at("url").error(error.message)
            else:
                if self.resolved_url().password:
                    report.at("url").advise("Keep the password out of the file: use ${env:NAME}.")

    def check_live(self, caller: Caller, report: Report) -> None:
        try:
            self.open(caller).require_usable()
        except DeskhandError as error:
            report.at("url").error(error.message)
