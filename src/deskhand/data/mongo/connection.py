"""The commands that are sent to MongoDB, alone or within one transaction."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pymongo import MongoClient, ReadPreference, ReturnDocument, WriteConcern
from pymongo.client_session import ClientSession
from pymongo.collection import Collection as Handle
from pymongo.errors import ExecutionTimeout, OperationFailure, PyMongoError
from pymongo.read_concern import ReadConcern

from deskhand.core.values import Json
from deskhand.data.ledger import LEDGER
from deskhand.data.mongo.collection import ID, Collection

# A joined collection is compared in the first one's collation. One that ignores case would let
# the rule `owner = 'sam'` pass the documents of SAM.
_EXACT = {"locale": "simple"}
_TURN = {ID: "turn"}
_WRITE_CONFLICT = 112


class Connection:
    def __init__(self, client: MongoClient[Json], database: str, timeout: float) -> None:
        self._client, self._database, self._timeout = client, database, timeout
        self.milliseconds = max(1, min(round(timeout * 1000), 2**31 - 1))
        self.session: ClientSession | None = None

    @property
    def ledger(self) -> Handle[Json]:
        return self._client[self._database].get_collection(
            LEDGER, read_preference=ReadPreference.PRIMARY
        )

    def begin(self, signature: str) -> None:
        """MongoDB's transactions do not see each other's new documents, which a `require` may
        count. So each first changes the same one, and they take turns."""
        self.session = self._client.start_session()
        self.session.start_transaction(
            ReadConcern("local"),
            WriteConcern("majority", wtimeout=self.milliseconds),
            ReadPreference.PRIMARY,
        )
        try:
            self.ledger.update_one(_TURN, {"$inc": {"taken": 1}}, upsert=True, session=self.session)
        except OperationFailure as error:
            if error.code == _WRITE_CONFLICT:
                self._end_abandoned_transactions(signature)
            raise

    def commit(self) -> None:
        assert self.session is not None
        self.session.commit_transaction()

    def close(self) -> None:
        """Rolls back what is not committed."""
        if self.session is not None:
            self.session.end_session()

    def aggregate(self, shape: Collection | None, stages: list[Json]) -> Iterator[Json]:
        """A server counts only its own time, so the limit on the whole is kept here."""
        deadline = time.monotonic() + self._timeout
        place = self._client[self._database] if shape is None else self._handle(shape)
        with place.aggregate(
            stages, self.session, maxTimeMS=self.milliseconds, collation=_EXACT
        ) as cursor:
            for document in cursor:
                if time.monotonic() > deadline:
                    raise ExecutionTimeout("", 50)
                yield document

    def insert(self, shape: Collection, document: Json) -> Json:
        self._handle(shape).insert_one(document, session=self.session)
        return document

    def update(self, shape: Collection, which: Json, values: Json) -> Json | None:
        return self._handle(shape).find_one_and_update(
            which,
            {"$set": values},
            return_document=ReturnDocument.AFTER,
            session=self.session,
            collation=_EXACT,
            maxTimeMS=self.milliseconds,
        )

    def delete(self, shape: Collection, which: Json) -> None:
        self._handle(shape).delete_many(which, _EXACT, session=self.session)

    def _handle(self, shape: Collection) -> Handle[Json]:
        return self._client[shape.schema][shape.physical]

    def _end_abandoned_transactions(self, signature: str) -> None:
        """That of a Deskhand that was killed would keep its turn for a minute. Its connection is
        gone by now. Were a live one ended by mistake, it would only start again."""
        listing: list[Json] = [
            {"$currentOp": {"idleSessions": True, "idleConnections": True}},
            {"$match": {"appName": signature}},
        ]
        with suppress(PyMongoError):
            admin = self._client.get_database("admin", read_preference=ReadPreference.PRIMARY)
            found: list[Any] = list(admin.aggregate(listing, maxTimeMS=self.milliseconds))
            idle = [each for each in found if each.get("type") == "idleSession"]
            alive = {each.get("connectionId") for each in found if each not in idle}
            gone = [each for each in idle if each.get("connectionId") not in alive]
            # An empty list would mean every session of this user.
            if sessions := [{"id": each["lsid"]["id"]} for each in gone if "transaction" in each]:
                admin.command("killSessions", sessions, codec_options=admin.codec_options)
