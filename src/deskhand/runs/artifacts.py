"""Outputs that are stored apart from their conversation."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import sqlalchemy as sa

from deskhand.core.context import Context, Services
from deskhand.core.errors import InputError, shortened
from deskhand.core.files import File
from deskhand.core.principal import ADMIN
from deskhand.core.values import Json
from deskhand.runs.paging import Page
from deskhand.runs.state import State, metadata, timestamp
from deskhand.runs.tables import runs
from deskhand.runs.uploads import Uploads

_NAME_OF_AN_IMAGE = re.compile(r"image-[0-9a-f]{16}\.\w+")

artifacts = sa.Table(
    "deskhand_artifacts",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("run", sa.Text, nullable=False),
    sa.Column("user_name", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("made_at", sa.Text, nullable=False),
    sa.Column("content", sa.JSON),
    sa.Index("deskhand_artifacts_by_user", "user_name", "made_at"),
)


class MadeImage(NamedTuple):
    content: bytes
    format: str
    width: int
    height: int


def is_image(artifact: Json) -> bool:
    """By its name, which no agent's output can have."""
    return bool(_NAME_OF_AN_IMAGE.fullmatch(str(artifact.get("name"))))


def images_in(output: Json) -> list[Json]:
    """Of any action's output, which may use the key `artifacts` for something else."""
    listed = output.get("artifacts")
    entries = (
        (each for each in listed if isinstance(each, dict)) if isinstance(listed, list) else ()
    )
    return [each for each in entries if is_image(each) and isinstance(each.get("id"), str)]


def holds_only_images(output: Json) -> bool:
    return output.keys() <= {"artifacts", "note"} and bool(images_in(output))


class Artifacts:
    """An image's bytes are kept as an upload of its user, so any `file` input can take it."""

    def __init__(self, state: State) -> None:
        self._state = state

    @classmethod
    def for_services(cls, services: Services) -> Self:
        return cls(services[State])

    def keep(self, step: Context, name: str, content: Any) -> Json:
        entry = {"id": _key(step, name), "name": name}
        self._insert(step, [entry | {"content": step.workspace.secrets().mask(content)}])
        return entry

    def keep_images(self, step: Context, order: str, images: Sequence[MadeImage]) -> list[Json]:
        """`order` tells what was asked for, since a step that is tried afresh may ask otherwise."""
        entries = []
        for key, image in zip(_keys(step, order, len(images)), images, strict=True):
            name = f"image-{key}.{image.format}"
            file = Uploads(self._state).keep_bytes(name, image.content, step.principal.owner)
            about = {"media_type": f"image/{image.format}", "width": image.width}
            about |= {"height": image.height, "file": dict(file)}
            entries.append({"id": key, "name": name, "content": about})
        self._insert(step, entries)
        return self.kept_images(step, order, len(images))

    def kept_images(self, step: Context, order: str, most: int) -> list[Json]:
        keys = _keys(step, order, most)
        with self._state.transaction() as connection:
            rows = connection.execute(artifacts.select().where(artifacts.c.id.in_(keys))).all()
        in_order = sorted(rows, key=lambda row: keys.index(row.id))
        return [{"id": row.id, "name": row.name, **row.content} for row in in_order]

    def last_images(self, step: Context) -> list[str]:
        """The ids of those that the last such call in the step's conversation made."""
        if step.conversation is None:
            return []
        kept = artifacts.c
        its_runs = sa.select(runs.c.id).where(runs.c.conversation == step.conversation)
        own = (kept.user_name == step.principal.owner, kept.run.in_(its_runs))
        tests = (*own, kept.name.like("image-%.%"))
        latest = sa.select(sa.func.max(kept.made_at)).where(*tests).correlate(None)
        query = sa.select(kept.id).where(*tests, kept.made_at == latest.scalar_subquery())
        with self._state.transaction() as connection:
            return sorted(connection.scalars(query))

    def file(self, key: str, viewer: str) -> File:
        if not is_image(found := self.fetch(key, viewer)):
            raise InputError(f"The artifact {key} is no image.", code="unknown_artifact")
        return Uploads(self._state).fetch(found["content"]["file"]["upload"], viewer)

    def _insert(self, step: Context, entries: Sequence[Json]) -> None:
        shared = {"run": step.run_id, "user_name": step.principal.owner, "made_at": timestamp()}
        with self._state.transaction() as connection:
            connection.execute(self._state.insert_once(artifacts), [e | shared for e in entries])

    def page(self, user: str, page: Page) -> Json:
        kept = artifacts.c
        query = sa.select(kept.id, kept.name, kept.run, kept.made_at).where(kept.user_name == user)
        return page.newest_first(self._state, query, (kept.made_at, kept.id))

    def fetch(self, key: str, viewer: str) -> Json:
        """Only for the user whose run made it, and for admin."""
        own = sa.true() if viewer == ADMIN else artifacts.c.user_name == viewer
        query = artifacts.select().where(artifacts.c.id == key, own)
        with self._state.transaction() as connection:
            found = connection.execute(query).first() if key.isprintable() else None
        if found is None:
            raise InputError(f"There is no artifact {shortened(key)}.", code="unknown_artifact")
        return {name: getattr(found, name) for name in ("id", "name", "run", "made_at", "content")}


def _key(step: Context, name: str) -> str:
    """It comes from the step, so that a replay stores nothing twice."""
    return hashlib.sha256(f"{step.run_id} {step.path} {name}".encode()).hexdigest()[:16]


def _keys(step: Context, order: str, count: int) -> list[str]:
    return [_key(step, f"{order} {number}") for number in range(count)]
