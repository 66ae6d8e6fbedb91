"""One collection as one user sees it. All of it blocks, so call it on a thread."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from deskhand.core.context import Caller
from deskhand.core.errors import InputError, shortened, suggestion
from deskhand.llm.embedders import Embedder, Embedders
from deskhand.runs.state import State
from deskhand.search.documents.access import Access, may_see
from deskhand.search.documents.folder import Origin, documents_in, tidy_name
from deskhand.search.documents.index import Entry, Index, key_of
from deskhand.search.documents.uploads import Uploads
from deskhand.search.vectors.store import Collection, VectorStore

Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Shelf:
    """A file that the user may not see is left out here, so nothing above can tell of it."""

    caller: Caller
    name: str
    folder: str | None
    takes_uploads: bool
    access: Access | None
    embedding_model: str | None

    @cached_property
    def index(self) -> Index:
        return Index(self.caller.services[State], self.name)

    @cached_property
    def uploads(self) -> Uploads:
        return Uploads(self.caller.services[State], self.name)

    @cached_property
    def embedder(self) -> Embedder:
        return self.caller.services[Embedders].of(self.caller.workspace, self.embedding_model)

    @cached_property
    def vectors_name(self) -> str:
        """Each model has a collection of its own, so vectors of two are never compared."""
        return f"documents:{self.name}:{key_of(self.embedder.identity)[:12]}"

    def vectors(self, name: str | None = None) -> Collection:
        return self.caller.services[VectorStore].collection(name or self.vectors_name)

    def shows(self, file: str) -> bool:
        return may_see(self.caller.principal, self.access, file)

    def entries(self) -> dict[str, Entry]:
        return {file: entry for file, entry in self.index.entries().items() if self.shows(file)}

    def in_the_folder(self) -> dict[str, Origin]:
        if self.folder is None:
            return {}
        return self._shown(documents_in(self.caller.workspace.folder / self.folder, self.folder))

    def uploaded(self) -> dict[str, Origin]:
        return self._shown(self.uploads.origins()) if self.takes_uploads else {}

    def named(self, wanted: str, files: Iterable[str]) -> str:
        """The file that a name means, in any case, and without its folder or its suffix."""
        files, tidied = list(files), tidy_name(wanted.strip())
        if tidied in files:
            return tidied
        meant = [file for file in files if tidied.casefold() in _spellings(file)]
        if len(meant) == 1:
            return meant[0]
        hint = f" Choose from: {', '.join(meant[:20])}." if meant else suggestion(wanted, files)
        amount = "several documents" if meant else "no document"
        raise InputError(f"{self.name} has {amount} named {shortened(wanted)}.{hint}")

    def _shown(self, origins: dict[str, Origin]) -> dict[str, Origin]:
        return {file: origin for file, origin in origins.items() if self.shows(file)}


def _spellings(file: str) -> tuple[str, ...]:
    path = PurePosixPath(file.casefold())
    return str(path), path.name, path.stem, str(path.parent / path.stem)
