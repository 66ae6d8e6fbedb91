"""An open MongoDB source: its client, and the shapes of its collections."""

import warnings
from collections.abc import Collection as Names
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from pymongo import MongoClient
from pymongo.database import Database as Handle

from deskhand.core.errors import (
    DefinitionError,
    DeskhandError,
    QueryError,
    SourceError,
    suggestion,
)
from deskhand.core.values import Json
from deskhand.data.backends.base import Connecting
from deskhand.data.backends.settings import misplaced_keys
from deskhand.data.database import Database
from deskhand.data.ledger import LEDGER
from deskhand.data.mongo.backend import MongoDB
from deskhand.data.mongo.collection import ID, Collection, Seen
from deskhand.data.mongo.connection import Connection
from deskhand.data.mongo.session import MongoSession
from deskhand.data.mongo.troubles import DRIVER_ERRORS
from deskhand.data.mongo.values import note
from deskhand.data.shape import Shape
from deskhand.data.sql.names import exact, spelling
from deskhand.data.troubles import explained

if TYPE_CHECKING:
    from deskhand.data.source import Source

SAMPLED_DOCUMENTS = 1_000
_CONNECT_SECONDS = 10
_OLDEST_WIRE_VERSION = 21


class MongoDatabase(Database):
    session_class = MongoSession

    def __init__(self, source: "Source", folder: Path) -> None:
        self.source, url = source, source.resolved_url()
        for _, mistake in misplaced_keys(source):
            raise DefinitionError(mistake, code="invalid_source")
        zone = ZoneInfo(source.timezone)
        self.backend = MongoDB(Connecting(url, folder, zone, source.timeout, source.lock_timeout))
        self._shapes = {}
        self._name = source.schema_ or url.database or ""
        if not self._name:
            raise self._invalid("names no database. It should end as in mongodb://host/company.")
        self._signature = f"deskhand {self._name}"
        self._client = self._new_client(str(url.query["written"]))

    @contextmanager
    def bare_transaction(self, *, writing: bool = False) -> Iterator[sa.Connection]:
        """Reads go without one, which a standalone server could not give them."""
        with closing(Connection(self._client, self._name, self.source.timeout)) as connection:
            if writing:
                self.require_writable()
                connection.begin(self._signature)
            yield cast(sa.Connection, connection)

    @contextmanager
    def explaining(self, hidden: Names[str] | None = None) -> Iterator[None]:
        try:
            yield
        except DRIVER_ERRORS as error:
            trouble, cause = self.backend.diagnose(error)
            if trouble in ("bad_value", "bad_query"):
                # Nothing that the caller wrote runs on a document or a field that they cannot see.
                raise QueryError(f"MongoDB refused this: {cause}.") from None
            raise explained(trouble, cause, self.source.name, self.backend.settings, None) from None

    def require_writable(self) -> None:
        self.require_unsealed()
        if "setName" not in self._greeting and self._greeting.get("msg") != "isdbgrid":
            raise SourceError(
                f"The database '{self.source.name}' is a standalone MongoDB server, which has no "
                "transactions, so Deskhand only reads it. To write, start it with --replSet and "
                "run rs.initiate(). One node is enough.",
                code="source_read_only",
            )

    def require_readable(self, shape: Shape) -> None:
        """Its sample has been read."""

    def schema_in_use(self, connection: sa.Connection, schema: str | None = None) -> str:
        return schema or self._name

    def table_names(self, schema: str | None = None) -> list[str]:
        with self.explaining():
            names = self._client[schema or self._name].list_collection_names(
                authorizedCollections=True
            )
        return sorted(each for each in names if each != LEDGER and not each.startswith("system."))

    @property
    def handle(self) -> Handle[Any]:
        return self._client[self._name]

    def close(self) -> None:
        self._client.close()

    @cached_property
    def _greeting(self) -> Json:
        with self.explaining():
            return self._client.admin.command("hello")

    @cached_property
    def _first_trouble(self) -> str | None:
        try:
            if self._greeting["maxWireVersion"] < _OLDEST_WIRE_VERSION:
                return f"The database '{self.source.name}' needs MongoDB 7.0 or later."
            self.table_names()
        except DeskhandError as error:
            return error.message
        return None

    def _reflect(self, connection: sa.Connection, schema: str, name: str) -> Shape:
        known = self.table_names(schema)
        if (physical := spelling(exact(name), known)) is None:
            raise DefinitionError(
                f"The database '{self.source.name}' has no collection '{name}'."
                + suggestion(name, known),
                code="missing_table",
            )
        with self.explaining():
            listed = self._client[schema].list_collections(filter={"name": physical})
            about = dict(next(listed, {}))
            is_view = about.get("type", "collection") != "collection"
            return self._sampled(Collection(schema, physical, {}, (), (), is_view=is_view), about)

    def _sampled(self, bare: Collection, about: Json) -> Collection:
        """The oldest documents and the newest, so that two looks at the same data agree."""
        seen, half = Seen(), {"$limit": SAMPLED_DOCUMENTS // 2}
        if not bare.is_view:
            seen.at(ID)
        seen.note_validator(about.get("options", {}).get("validator", {}).get("$jsonSchema", {}))
        ends: list[list[Json]] = [[{"$sort": {ID: way}}, half] for way in (1, -1)]
        connection = Connection(
            self._client, self._name, max(self.source.timeout, _CONNECT_SECONDS)
        )
        for stages in [[{"$limit": SAMPLED_DOCUMENTS}]] if bare.is_view else ends:
            for document in connection.aggregate(bare, stages):
                note(seen, document)
        key = (ID,) if ID in seen.inner else ()
        return Collection(bare.schema, bare.physical, seen.fields(), key, (), is_view=bare.is_view)

    def _new_client(self, url: str) -> MongoClient[Json]:
        patience: dict[str, Any] = {
            "serverSelectionTimeoutMS": _CONNECT_SECONDS * 1000,
            "connectTimeoutMS": _CONNECT_SECONDS * 1000,
            "socketTimeoutMS": min(self.source.timeout + _CONNECT_SECONDS, 10**6) * 1000,
        }
        try:
            # The driver only warns of a misspelt setting, which may be the one that asks for TLS.
            with warnings.catch_warnings(action="error", category=UserWarning):
                client: MongoClient[Json] = MongoClient(
                    url,
                    connect=False,
                    appname=self._signature,
                    tz_aware=True,
                    uuidRepresentation="standard",
                    datetime_conversion="DATETIME_AUTO",
                    unicode_decode_error_handler="replace",
                    **{
                        key: v
                        for key, v in patience.items()
                        if f"{key.lower()}=" not in url.lower()
                    },
                )
            client.get_database(self._name)
        except (*DRIVER_ERRORS, ValueError, UserWarning, OSError):
            raise self._invalid("has a host, a name or a setting that is not valid.") from None
        return client

    def _invalid(self, fault: str) -> DefinitionError:
        return DefinitionError(
            f"The url of the source '{self.source.name}' {fault}", code="invalid_source"
        )
