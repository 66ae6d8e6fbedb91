"""Lets unsaved embeddings be tried, apart from the vectors that serve everyone."""

from deskhand.core.definition import Definition
from deskhand.core.values import Json, plain
from deskhand.core.workspace import Workspace
from deskhand.data.table import Table
from deskhand.search.catalog import fingerprint
from deskhand.search.embedding import Embedding
from deskhand.search.search import Search

_LONGEST_STEM = 30


class DraftEmbeddings:
    """A changed embedding gets another name, and so an index of its own. The next sync of any
    saved embedding drops that index, as it does every one whose name is not defined."""

    def __init__(self, saved: Workspace, drafted: Workspace, tried: Definition) -> None:
        self._drafted, self._tried = drafted, tried
        self._copies = {
            each.name: plain(origin.data) | {"name": _name_for(each, made_from)}
            for each, origin in drafted.written()
            if isinstance(each, Embedding)
            and (made_from := _made_from(drafted, each.name)) != _made_from(saved, each.name)
        }

    def snapshot(self) -> list[Json]:
        """The draft's, with the copies in use."""
        documents = [*self._drafted.snapshot, *self.added_searches()]
        return [*map(self._redirected, documents), *self._copies.values()]

    def added_searches(self) -> list[Json]:
        """An embedding is tried through a search, which it may not have yet."""
        if not isinstance(self._tried, Embedding) or self._written_searches():
            return []
        name = _name_for(self._tried, "search")
        return [{"kind": "search", "name": name, "embedding": self._tried.name}]

    def searches(self) -> list[str]:
        return [*self._written_searches(), *(each["name"] for each in self.added_searches())]

    def sync(self) -> str | None:
        """The action that updates the vectors which a try of the definition searches."""
        if isinstance(self._tried, Search):
            return f"{self._in_use(self._tried.embedding)}.sync"
        is_an_embedding = isinstance(self._tried, Embedding)
        return f"{self._in_use(self._tried.name)}.sync" if is_an_embedding else None

    def _written_searches(self) -> list[str]:
        searches = self._drafted.all(Search)
        return [each.name for each in searches if each.embedding == self._tried.name]

    def _in_use(self, embedding: str) -> str:
        return str(self._copies[embedding]["name"]) if embedding in self._copies else embedding

    def _redirected(self, document: Json) -> Json:
        if document["kind"] != "search":
            return document
        return document | {"embedding": self._in_use(str(document["embedding"]))}


def _made_from(workspace: Workspace, name: str) -> list[str]:
    """A change to its table can change an embedding's vectors too."""
    embeddings = [each for each in workspace.all(Embedding) if each.name == name]
    tables = [each for each in workspace.all(Table) for its in embeddings if its.table == each.name]
    return [each.model_dump_json(exclude={"description"}) for each in (*embeddings, *tables)]


def _name_for(embedding: Embedding, made_from: object) -> str:
    return f"{embedding.name[:_LONGEST_STEM]}-try-{fingerprint([embedding.name, made_from])[:8]}"
