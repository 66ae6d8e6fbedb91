"""What the state holds of one collection: its files and their passages."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import PurePosixPath

import sqlalchemy as sa

from deskhand.core.words import name_words
from deskhand.files.documents.passages import Passage
from deskhand.runs.state import State
from deskhand.search.documents.tables import documents, passages
from deskhand.search.documents.terms import stored_terms

_MOST_CHARACTERS_OF_HEADINGS = 200


@dataclass(frozen=True)
class Entry:
    file: str
    stamp: str
    digest: str | None = None
    problem: str | None = None
    vectors: str | None = None
    pages: int | None = None
    passages: int = 0


def in_context(file: str, passage: Passage) -> str:
    """What is embedded. A passage often leaves its subject to its headings, or the file's name."""
    heading = passage.section or " ".join(name_words(PurePosixPath(file).stem))
    return f"{heading[-_MOST_CHARACTERS_OF_HEADINGS:]}\n{passage.text}"


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class Index:
    def __init__(self, state: State, collection: str) -> None:
        self._state, self._collection = state, collection

    def entries(self) -> dict[str, Entry]:
        columns = [column for column in documents.c if column.name != "collection"]
        query = sa.select(*columns).where(self._in(documents))
        with self._state.transaction() as connection:
            found = {row.file: Entry(**row._asdict()) for row in connection.execute(query)}
        return dict(sorted(found.items()))

    def replace(self, entry: Entry, cut: Iterable[Passage]) -> None:
        """The old passages go and the new ones come in one transaction."""
        own = {"collection": self._collection, "file": entry.file}
        rows = [
            own
            | asdict(passage)
            | {
                "position": position,
                "key": key_of(in_context(entry.file, passage)),
                "terms": stored_terms(f"{entry.file}\n{passage.section or ''}\n{passage.text}"),
            }
            for position, passage in enumerate(cut)
        ]
        values = asdict(entry) | own | {"passages": len(rows)}
        with self._state.transaction() as connection:
            connection.execute(self._state.insert_once(documents), values)
            # This also holds the row, so that two processes take turns with one file.
            connection.execute(documents.update().where(self._of(documents, entry.file)), values)
            connection.execute(passages.delete().where(self._of(passages, entry.file)))
            if rows:
                connection.execute(passages.insert(), rows)

    def mark(self, entry: Entry, **values: str) -> None:
        """Does nothing where another process has stored other content since."""
        unchanged = self._of(documents, entry.file) & (documents.c.digest == entry.digest)
        with self._state.transaction() as connection:
            connection.execute(documents.update().where(unchanged).values(values))

    def remove(self, file: str) -> None:
        with self._state.transaction() as connection:
            for table in (documents, passages):
                connection.execute(table.delete().where(self._of(table, file)))

    def passages_of(self, file: str) -> list[Passage]:
        query = passages.select().where(self._of(passages, file)).order_by(passages.c.position)
        with self._state.transaction() as connection:
            return [Passage(r.text, tuple(r.trail), r.page) for r in connection.execute(query)]

    def passage(self, file: str, position: int, key: str) -> Passage | None:
        """None where the file has changed in the meantime."""
        wanted = (passages.c.position == position) & (passages.c.key == key)
        query = passages.select().where(self._of(passages, file), wanted)
        with self._state.transaction() as connection:
            row = connection.execute(query).first()
        return Passage(row.text, tuple(row.trail), row.page) if row else None

    def searchable(self) -> list[tuple[str, int, str, str]]:
        """The file, position, key and terms of every passage."""
        query = sa.select(*passages.c["file", "position", "key", "terms"]).where(self._in(passages))
        with self._state.transaction() as connection:
            return sorted(map(tuple, connection.execute(query).all()))

    def keys(self) -> set[str]:
        with self._state.transaction() as connection:
            return set(connection.scalars(sa.select(passages.c.key).where(self._in(passages))))

    def _in(self, table: sa.Table) -> sa.ColumnElement[bool]:
        return table.c.collection == self._collection

    def _of(self, table: sa.Table, file: str) -> sa.ColumnElement[bool]:
        return self._in(table) & (table.c.file == file)
