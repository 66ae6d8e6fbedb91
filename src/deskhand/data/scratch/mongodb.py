"""A copy of a MongoDB database, on the same server. A view there reads only its own database."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from bson.codec_options import CodecOptions
from bson.raw_bson import RawBSONDocument
from pymongo.database import Database as Handle

from deskhand.core.values import Json
from deskhand.data.database import Database
from deskhand.data.ledger import LEDGER
from deskhand.data.mongo.database import MongoDatabase
from deskhand.data.scratch.copying import new_name

_DOCUMENTS_A_BATCH = 1_000


@contextmanager
def copy_of_mongodb(real: Database, folder: Path) -> Iterator[Json]:
    """The url stays, since its database may be the one that knows the user."""
    assert isinstance(real, MongoDatabase)
    original = real.handle.with_options(CodecOptions(RawBSONDocument))
    copy = original.client.get_database(new_name(), original.codec_options)
    try:
        for about in original.list_collections():
            if about["name"] != LEDGER and not about["name"].startswith("system."):
                _copy_collection(original, copy, about)
        yield {"schema_": copy.name}
    finally:
        copy.client.drop_database(copy.name)


def _copy_collection(original: Handle[Any], copy: Handle[Any], about: Any) -> None:
    name = about["name"]
    copy.command({"create": name, **about.get("options", {})})
    if about.get("type") == "view":
        return
    with original[name].find() as documents:
        while batch := list(islice(documents, _DOCUMENTS_A_BATCH)):
            copy[name].insert_many(batch, bypass_document_validation=True)
    listed = (dict(each) for each in original[name].list_indexes())
    if indexes := [each for each in listed if each["name"] != "_id_" and "clustered" not in each]:
        copy.command({"createIndexes": name, "indexes": indexes})
