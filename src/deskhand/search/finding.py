"""One search by one caller. Every label and score comes from a live row that they may see."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sqlglot import exp

from deskhand.core.clipping import clipped
from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, DeskhandError, ModelError, QueryError
from deskhand.core.values import Json, plain
from deskhand.data.session import Row
from deskhand.llm.embedders import Embedder
from deskhand.search.candidates import Candidate, Candidates, Reaches
from deskhand.search.catalog import Catalog, Index
from deskhand.search.conditions import is_equal, is_key
from deskhand.search.embedding import Embedding
from deskhand.search.plan import Plan
from deskhand.search.ranking import names
from deskhand.search.record_text import digests_like, is_digest_of, stored_key, text_of
from deskhand.search.records import Records
from deskhand.search.syncing import Watch
from deskhand.search.upkeep import Serving, Upkeep
from deskhand.search.vectors.matrix import Vector
from deskhand.search.vectors.store import Collection, VectorStore

if TYPE_CHECKING:
    from deskhand.search.search import Search

MAX_LABEL_CHARACTERS = 200

Found = tuple[list[Row], list[tuple[Row, float]]]
"""The rows whose label may be the text, and the nearest rows in the order of score."""


class Finder:
    def __init__(self, caller: Caller, search: "Search", records: Records, text: str) -> None:
        self._caller, self._records, self._text = caller, records, text.strip()
        self._typed = text
        self._embedding = caller.workspace.get(Embedding, search.embedding)
        self._named = records.visible(self._embedding.fields)
        self._shown = [field for field in records.visible(search.show) if field not in self._named]
        self._fields = [*self._named, *self._shown]
        self._name, self._exact = search.name, records.visible(search.exact)

    def find(self, limit: int, watch: Watch, *, only_exact: bool) -> Json:
        exact = {stored_key(row[0]): row for row in self._by_key_and_fields(limit + 1)}
        ranked: list[tuple[Row, float]] = []
        if self._text and not only_exact and len(exact) <= limit:
            alike, ranked = self._from_lasting_indexes(watch, limit + len(exact) + 1)
            exact |= {stored_key(row[0]): row for row in self._same_label(alike)}
        rows = [self._result(row, 1.0, exact=True) for row in exact.values()]
        others = [each for each in ranked if stored_key(each[0][0]) not in exact]
        rows += [self._result(row, score, exact=False) for row, score in others[:limit]]
        return {"rows": rows[:limit], "truncated": len(exact) > limit}

    def _by_key_and_fields(self, most: int) -> Iterator[Row]:
        records, text = self._records, self._text
        language, key = records.gate.language, records.key
        if not text:
            return
        # A key may have spaces around it.
        tests = [is_key(key, each, language) for each in dict.fromkeys([self._typed, text])]
        found = [row for test in tests for row in self._passing(test, key.name, most=3)]
        yield from sorted(found, key=lambda row: (str(row[0]) != self._typed, str(row[0]) != text))
        for field in self._exact:
            if field != key.name or (key.type == "string" and not found):
                test = is_equal(records.view.shape.columns[field], text, language)
                yield from self._passing(test, field, most)

    def _passing(self, test: exp.Expr | None, field: str, most: int) -> list[Row]:
        if test is None:
            return []
        return _by_key(self._records.read(self._fields, test, showing=[field], most=most))

    def _from_lasting_indexes(self, watch: Watch, least: int) -> Found:
        """A rebuild that ends meanwhile drops the index that was being read."""
        while True:
            serving = self._serving(watch)
            found = self._from_indexes(serving, least)
            if Catalog(self._caller.services).still_has(index for index, _ in serving):
                return found

    def _serving(self, watch: Watch) -> list[Serving]:
        with self._quoting_no_row():
            plan = Plan(self._caller, self._embedding)
            return self._caller.services[Upkeep].serving(plan, self._records.view, watch)

    def _from_indexes(self, serving: Sequence[Serving], least: int) -> Found:
        wanted = max(names.CANDIDATES, least)
        alike: list[Row] = []
        near: dict[str, Candidate] = {}
        for index, embedder in serving:
            candidates, vector = self._candidates(index), names.query_vector(embedder, self._text)
            alike += candidates.with_digests(*digests_like(self._text), wanted)
            found = {
                stored_key(row[0]): (row, similarity)
                for row, similarity in candidates.nearest(vector, wanted)
                if stored_key(row[0]) not in near and self._text_of(row)
            }
            near |= found | self._afresh(found, candidates.collection, embedder, vector)
        return [*alike, *(row for row, _ in near.values())], self._ranked(list(near.values()))

    def _candidates(self, index: Index) -> Candidates:
        services, indexed = self._caller.services, index.recipe.fields
        collection = services[VectorStore].collection(index.collection)
        reach = services[Reaches][(self._caller.principal.name, self._name, *indexed)]
        return Candidates(self._records, collection, indexed, self._fields, reach)

    def _afresh(
        self, found: dict[str, Candidate], stored: Collection, embedder: Embedder, vector: Vector
    ) -> dict[str, Candidate]:
        """New similarities for those whose vector came from other text than the caller now sees."""
        digests = stored.digests(found)
        texts = {key: self._text_of(row) for key, (row, _) in found.items()}
        stale = {
            key: text for key, text in texts.items() if not is_digest_of(digests.get(key), text)
        }
        if not stale:
            return {}
        similarities = (names.stored_vectors(embedder, list(stale.values())) @ vector).tolist()
        return {key: (found[key][0], each) for key, each in zip(stale, similarities, strict=True)}

    def _ranked(self, near: Sequence[Candidate]) -> list[tuple[Row, float]]:
        if not near:
            return []
        rows, similarities = zip(*near, strict=True)
        scores = names.scores(self._text, list(map(self._text_of, rows)), similarities)
        scored = zip(rows, (round(float(score), 4) for score in scores), strict=True)
        return sorted(scored, key=lambda each: (-each[1], _key_order(each[0])))

    def _same_label(self, rows: Sequence[Row]) -> list[Row]:
        wanted = names.folded(self._text)
        forms = (self._text_of, self._label) if self._shown else (self._text_of,)
        return _by_key(
            [row for row in rows if wanted and any(names.folded(f(row)) == wanted for f in forms)]
        )

    def _text_of(self, row: Row) -> str:
        return text_of(row[1 : 1 + len(self._named)])

    def _label(self, row: Row) -> str:
        name = clipped(self._text_of(row) or str(plain(row[0])), MAX_LABEL_CHARACTERS)
        details = text_of(row[1 + len(self._named) :], ", ")
        return f"{name} ({clipped(details, MAX_LABEL_CHARACTERS)})" if details else name

    def _result(self, row: Row, score: float, *, exact: bool) -> Json:
        return {"key": plain(row[0]), "label": self._label(row), "score": score, "exact": exact}

    @contextmanager
    def _quoting_no_row(self) -> Iterator[None]:
        """An index is made from all rows, so the cause of a failure is for admin alone."""
        try:
            yield
        except (QueryError, DefinitionError, ModelError) as error:
            if self._caller.principal.is_admin:
                raise
            name = self._embedding.name
            message = (
                f"{name} cannot be made ready for searching. An administrator can see why with "
                f"`deskhand sync {name}`."
            )
            raise DeskhandError.from_json(error.to_json() | {"message": message}) from None


def _key_order(row: Row) -> tuple[bool, object]:
    key = plain(row[0])
    return isinstance(key, str), key


def _by_key(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=_key_order)
