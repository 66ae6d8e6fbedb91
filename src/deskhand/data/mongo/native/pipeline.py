"""Checks and binds each stage. Wherever one reads a collection, the rules come first."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from deskhand.core.errors import InputError, QueryError, shortened
from deskhand.core.templates import placeholders
from deskhand.core.values import Json, refuse_deep
from deskhand.data.mongo.collection import Collection
from deskhand.data.mongo.native import joins
from deskhand.data.mongo.native.allowed import insist_on, malformed
from deskhand.data.mongo.native.expressions import expression
from deskhand.data.mongo.native.filters import NOTHING, Filters
from deskhand.data.mongo.native.values import Values, fixed
from deskhand.data.mongo.native.visible import Visible
from deskhand.data.mongo.translation.frame import Statement
from deskhand.data.rewriting import Rewriter
from deskhand.data.sql.names import exact

_OF_EXPRESSIONS = (
    "$project", "$addFields", "$set", "$group", "$replaceRoot", "$replaceWith", "$bucket",
    "$bucketAuto", "$sortByCount", "$setWindowFields", "$redact",
)  # fmt: skip
_OF_NAMES = ("$unset", "$unwind", "$count")


@dataclass(frozen=True)
class Pipeline:
    rewriter: Rewriter
    statement: Statement
    values: Values

    def on(self, table: str, written: Iterable[Any]) -> tuple[Collection, list[Json]]:
        written = list(written)
        refuse_deep(written, "The pipeline")
        source = self.visible(table)
        return source.shape, source.before(self.stages(written, source, is_outermost=True))

    def visible(self, table: Any) -> Visible:
        """A table that the caller may not read is like one that is not there."""
        if not isinstance(fixed(table, "A table's name"), str):
            raise malformed("A stage that joins", "the name of a table of this source")
        view = self.rewriter.sight.find(exp.Table(this=exact(table)))
        self.statement.database = self.statement.database or view.shape.schema
        if view.shape.schema != self.statement.database:
            raise QueryError(f"{view.name} lies in another database, which MongoDB cannot join.")
        return Visible(view, self.rewriter, self.statement)

    def filters(self, source: Visible) -> Filters:
        return Filters(self.values, source.shape.field_at)

    def stages(self, written: Any, source: Visible, *, is_outermost: bool = False) -> list[Json]:
        if not isinstance(written, list | tuple):
            raise malformed("A pipeline", "a list of stages")
        made: list[Json] = []
        for stage in written:
            if not isinstance(stage, Mapping) or len(stage) != 1:
                raise QueryError(f"A stage has one key, such as $match, unlike {shortened(stage)}.")
            [(name, body)] = stage.items()
            insist_on(str(name), [*_OF_EXPRESSIONS, *_OF_NAMES, *_STAGES], "stage")
            if name == "$match" and is_outermost:
                # Within a join, to match nothing could let more through, so there it is refused.
                made.append({name: self.filters(source).for_user(body)})
            elif name in _STAGES:
                made += _STAGES[name](self, body, source)
            else:
                made.append(
                    {name: fixed(body) if name in _OF_NAMES else expression(body, self.values)}
                )
        return made


def _sort(pipeline: Pipeline, written: Any, source: Visible) -> list[Json]:
    if not isinstance(written, Mapping) or not written:
        raise malformed("$sort", "an object of fields, each with 1 or -1")
    order = {}
    for field, template in written.items():
        way = 1 if pipeline.values.is_left_out(template) else pipeline.values.of(template)
        if type(way) is not int or way not in (1, -1):
            kind = InputError if placeholders(template) else QueryError
            raise kind(f"A field is sorted by 1 or -1, not by {shortened(way)}.")
        order[str(fixed(field))] = way
    return [{"$sort": order}]


def _limit(pipeline: Pipeline, written: Any, source: Visible) -> list[Json]:
    most = pipeline.values.count(written, "$limit")
    return [] if most is None else [{"$limit": most} if most else {"$match": NOTHING}]


def _skip(pipeline: Pipeline, written: Any, source: Visible) -> list[Json]:
    return [{"$skip": pipeline.values.count(written, "$skip") or 0}]


def _sample(pipeline: Pipeline, written: Any, source: Visible) -> list[Json]:
    size = pipeline.values.count(joins.settings("$sample", written, ["size"])["size"], "$sample")
    return [] if size is None else [{"$sample": {"size": size}} if size else {"$match": NOTHING}]


def _facet(pipeline: Pipeline, written: Any, source: Visible) -> list[Json]:
    if not isinstance(written, Mapping):
        raise malformed("$facet", "an object of pipelines")
    return [{"$facet": {str(fixed(k)): pipeline.stages(v, source) for k, v in written.items()}}]


_STAGES: dict[str, Callable[[Pipeline, Any, Visible], list[Json]]] = {
    "$match": lambda pipeline, written, source: [
        {"$match": pipeline.filters(source).bound(written)}
    ],
    "$sort": _sort,
    "$limit": _limit,
    "$skip": _skip,
    "$sample": _sample,
    "$facet": _facet,
    "$lookup": joins.lookup,
    "$unionWith": joins.union_with,
    "$graphLookup": joins.graph_lookup,
}
