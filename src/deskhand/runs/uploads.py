"""Files that users have handed in. They are kept in the state, where every worker finds them."""

import hashlib
from pathlib import Path

import sqlalchemy as sa

from deskhand.core.context import Services
from deskhand.core.errors import InputError, shortened
from deskhand.core.files import File, refuse_large
from deskhand.core.principal import ADMIN
from deskhand.core.values import Json, to_text
from deskhand.runs.paging import Page
from deskhand.runs.state import State, metadata, timestamp

uploads = sa.Table(
    "deskhand_uploads",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("user_name", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("uploaded_at", sa.Text, nullable=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
    sa.Index("deskhand_uploads_by_user", "user_name", "uploaded_at"),
)


class Uploads:
    def __init__(self, state: State) -> None:
        self._state = state

    @classmethod
    def for_services(cls, services: Services) -> "Uploads":
        return cls(services[State])

    def keep(self, path: Path, user: str) -> File:
        return self.keep_bytes(path.name, _content_of(path), user)

    def keep_bytes(self, name: str, content: bytes, user: str) -> File:
        """The same file from the same user is kept once."""
        name = "".join(each if each.isprintable() else "_" for each in name)
        refuse_large(name, len(content))
        upload = hashlib.sha256(to_text([user, name]).encode() + content).hexdigest()[:24]
        row = {"id": upload, "user_name": user, "name": name, "content": content}
        with self._state.transaction() as connection:
            connection.execute(self._state.insert_once(uploads), row | {"uploaded_at": timestamp()})
            # Its age for retention counts from the last time that it was handed in.
            connection.execute(uploads.update().filter_by(id=upload), {"uploaded_at": timestamp()})
        return File(name, content, {"upload": upload})

    def page(self, user: str, page: Page) -> Json:
        kept = uploads.c
        shown = (kept.id.label("upload"), kept.name, sa.func.length(kept.content).label("size"))
        query = sa.select(*shown, kept.uploaded_at).where(kept.user_name == user)
        return page.newest_first(self._state, query, (kept.uploaded_at, kept.id))

    def fetch(self, upload: str, user: str) -> File:
        """Another user's upload looks like one that is not there."""
        own = sa.true() if user == ADMIN else uploads.c.user_name == user
        query = uploads.select().where(uploads.c.id == upload, own)
        with self._state.transaction() as connection:
            row = connection.execute(query).first() if upload.isprintable() else None
        if row is None:
            raise InputError(f"{user} has no upload {shortened(upload)}.", code="unknown_file")
        return File(row.name, row.content, {"upload": upload})


def _content_of(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"There is no file {path}.", code="unknown_file")
        refuse_large(path.name, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
