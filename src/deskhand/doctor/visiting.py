"""A caller under whom the live checks leave no file behind, and fetch no model."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa

from deskhand.core.context import Caller, Services, Visitor
from deskhand.core.errors import ModelError
from deskhand.core.principal import ADMIN, Principal
from deskhand.core.workspace import Workspace
from deskhand.data.database import Databases
from deskhand.data.source import Source
from deskhand.llm.embedders import Embedder, Embedders, Vectors


@contextmanager
def visiting(workspace: Workspace) -> Iterator[Caller]:
    with tempfile.TemporaryDirectory() as scratch:
        databases = _CopyingElsewhere(workspace.folder, Path(scratch))
        with closing(Services(databases, _NoEmbedders())) as services:
            yield Visitor(workspace, Principal(ADMIN), datetime.now(UTC), services)


class _CopyingElsewhere(Databases):
    """To read a dataset is to copy it, which would make the state's folder."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        super().__init__(folder)
        self._copies = sa.URL.create("sqlite", database=str(scratch / "datasets.db"))

    def stand_in(self, source: Source) -> Source:
        url = self._copies.render_as_string()
        return source.model_copy(update={"url": url}) if source.holds_files else source


class _NoEmbedders(Embedders):
    """Advice on agents that are alike then goes by their wording alone."""

    identity = "none"

    def of(self, workspace: Workspace, model: str | None = None) -> Embedder:
        return self

    def embed(self, texts: Sequence[str]) -> Vectors:
        raise ModelError("The doctor runs no embedding model.")
