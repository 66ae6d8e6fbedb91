"""The collection in a business database that says which steps have written there."""

import json
from collections.abc import Collection

from bson import MaxKey
from pymongo.read_concern import ReadConcern

from deskhand.core.errors import QueryError, SourceError
from deskhand.core.values import Json, to_text
from deskhand.data.database import Database
from deskhand.data.mongo.collection import ID
from deskhand.data.mongo.connection import Connection
from deskhand.runs.state import timestamp

# A document holds 16 MB, and a character may take four bytes.
_CHARACTERS_A_DOCUMENT = 3_000_000


class DocumentLedger:
    def __init__(self, database: Database, connection: Connection) -> None:
        self._database, self._connection = database, connection

    def recorded(self, run: str, step: str) -> Json | None:
        if (first := self._part(run, step, 0)) is None:
            return None
        parts = [first, *(self._part(run, step, n) or {} for n in range(1, first["parts"]))]
        return dict(json.loads("".join(part["result"] for part in parts)))

    def record(self, run: str, step: str, result: Json) -> None:
        text = to_text(result)
        starts = range(0, len(text), _CHARACTERS_A_DOCUMENT)
        for number, start in enumerate(starts):
            document = {
                ID: _key(run, step, number),
                "written_at": timestamp(),
                "parts": len(starts),
                "result": text[start : start + _CHARACTERS_A_DOCUMENT],
            }
            self._connection.ledger.insert_one(document, session=self._connection.session)

    def forget(self, runs: Collection[str]) -> int:
        """By ranges of whole keys, since no index serves a part of one."""
        ranges = [
            {ID: {"$gt": {"run": run}, "$lt": {"run": run, "step": MaxKey()}}} for run in runs
        ]
        ledger, session = self._connection.ledger, self._connection.session
        return ledger.delete_many({"$or": ranges}, session=session).deleted_count

    def create_if_missing(self) -> None:
        """Taking the transaction's turn has made it."""

    def _part(self, run: str, step: str, number: int) -> Json | None:
        """Only a commit that most servers hold counts, since a failover may undo any other."""
        ledger = self._connection.ledger.with_options(read_concern=ReadConcern("linearizable"))
        try:
            with self._database.explaining():
                key = {ID: _key(run, step, number)}
                return ledger.find_one(key, max_time_ms=self._connection.milliseconds)
        except QueryError as error:
            raise SourceError(error.message) from None


def _key(run: str, step: str, part: int) -> Json:
    return {"run": run, "step": step, "part": part}
