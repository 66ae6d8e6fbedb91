"""The documents that were added to one collection. The state holds them, for every machine."""

import hashlib
import tempfile
from pathlib import Path

import sqlalchemy as sa

from deskhand.core.errors import InputError
from deskhand.files.documents.reader import Document, read_document
from deskhand.runs.state import State
from deskhand.search.documents.folder import Origin
from deskhand.search.documents.tables import uploads


def read_content(content: bytes, name: str) -> Document:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "upload")
        path.write_bytes(content)
        return read_document(path, name)


class Uploads:
    def __init__(self, state: State, collection: str) -> None:
        self._state, self._collection = state, collection
        self._own = uploads.c.collection == collection

    def origins(self) -> dict[str, Origin]:
        query = sa.select(uploads.c.file, uploads.c.digest).where(self._own)
        with self._state.transaction() as connection:
            return {file: Origin(stamp=digest) for file, digest in connection.execute(query)}

    def read(self, file: str) -> Document:
        query = sa.select(uploads.c.content).where(self._own, uploads.c.file == file)
        with self._state.transaction() as connection:
            content = connection.scalar(query)
        if content is None:
            raise InputError(f"{file} was removed.")
        return read_content(content, file)

    def put(self, file: str, content: bytes) -> Origin:
        digest = hashlib.sha256(content).hexdigest()
        row = {"collection": self._collection, "file": file, "digest": digest}
        with self._state.transaction() as connection:
            connection.execute(self._state.insert_once(uploads), row | {"content": b""})
            update = uploads.update().where(self._own, uploads.c.file == file)
            connection.execute(update.values(digest=digest, content=content))
        return Origin(stamp=digest)

    def remove(self, file: str) -> None:
        with self._state.transaction() as connection:
            connection.execute(uploads.delete().where(self._own, uploads.c.file == file))
