"""The stages that read another collection."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from deskhand.core.errors import QueryError, shortened, suggestion
from deskhand.core.values import Json
from deskhand.data.mongo.collection import ID
from deskhand.data.mongo.native.allowed import malformed
from deskhand.data.mongo.native.expressions import expression
from deskhand.data.mongo.native.values import fixed
from deskhand.data.mongo.native.visible import Visible
from deskhand.data.mongo.translation.terms import let, or_null, when

if TYPE_CHECKING:
    from deskhand.data.mongo.native.pipeline import Pipeline

MOST_DOCUMENTS_IN_A_GRAPH = 100_000
_LOCAL, _FOUND = "deskhandLocal", "deskhandFound"


def lookup(pipeline: "Pipeline", written: Any, source: Visible) -> list[Json]:
    given = settings(
        "$lookup", written, ["from", "as"], ["localField", "foreignField", "let", "pipeline"]
    )
    other, keys = pipeline.visible(given["from"]), _names(given, "localField", "foreignField")
    if len(keys) == 1 or not (keys or "pipeline" in given):
        raise malformed("$lookup", "`localField` with `foreignField`, or a `pipeline`")
    if not isinstance(given.get("let", {}), Mapping):
        raise malformed("`let`", "an object of variables")
    variables = expression(given.get("let", {}), pipeline.values)
    stages = pipeline.stages(given.get("pipeline", []), other)
    if keys and other.guards(keys["foreignField"]):
        # MongoDB would match on the stored field, before any stage could take it away.
        variables[_LOCAL] = f"${keys['localField']}"
        sides = [_as_a_list(f"$${_LOCAL}"), _as_a_list(f"${keys['foreignField']}")]
        stages, keys = [{"$match": {"$expr": {"$size": {"$setIntersection": sides}}}}, *stages], {}
    joined = {"from": other.shape.physical, **keys, **_names(given, "as")}
    return [{"$lookup": joined | {"let": variables, "pipeline": other.before(stages)}}]


def union_with(pipeline: "Pipeline", written: Any, source: Visible) -> list[Json]:
    written = {"coll": written} if isinstance(written, str) else written
    given = settings("$unionWith", written, ["coll"], ["pipeline"])
    other = pipeline.visible(given["coll"])
    stages = other.before(pipeline.stages(given.get("pipeline", []), other))
    return [{"$unionWith": {"coll": other.shape.physical, "pipeline": stages}}]


def graph_lookup(pipeline: "Pipeline", written: Any, source: Visible) -> list[Json]:
    links = ["connectFromField", "connectToField"]
    optional = ["maxDepth", "depthField", "restrictSearchWithMatch"]
    given = settings("$graphLookup", written, ["from", "startWith", *links, "as"], optional)
    other = pipeline.visible(given["from"])
    search = _names(given, *links, "as", "depthField") | {
        "from": other.shape.physical,
        "startWith": expression(given["startWith"], pipeline.values),
    }
    if (depth := pipeline.values.count(given.get("maxDepth"), "maxDepth")) is not None:
        search["maxDepth"] = depth
    wanted = pipeline.filters(other).bound(given.get("restrictSearchWithMatch", {}))
    if other.is_whole:
        return [{"$graphLookup": search | {"restrictSearchWithMatch": wanted}}]
    if other.shape.is_view or any(map(other.guards, [ID, *(search[each] for each in links)])):
        raise QueryError(
            "$graphLookup cannot follow a view or a hidden field.", code="unknown_name"
        )
    return _walk_what_is_visible(pipeline, search, other, wanted)


def settings(
    stage: str, written: Any, required: Sequence[str], optional: Sequence[str] = ()
) -> Json:
    if not isinstance(written, Mapping) or not written.keys() >= set(required):
        raise malformed(stage, f"an object with {', '.join(f'`{key}`' for key in required)}")
    for key in written.keys() - {*required, *optional}:
        nearest = suggestion(str(key), [*required, *optional])
        raise QueryError(f"{stage} has no key {shortened(key)}.{nearest}")
    return dict(written)


def _walk_what_is_visible(
    pipeline: "Pipeline", search: Json, other: Visible, wanted: Json
) -> list[Json]:
    """`$graphLookup` takes no pipeline. So it is told which documents it may pass through, and
    those that it finds are then read again, through the rules."""
    found, depth = pipeline.statement.new_field(), pipeline.statement.new_field()
    walk = {"restrictSearchWithMatch": {ID: {"$in": _ids(pipeline, other, wanted)}}}
    ids = f"$${_FOUND}.{ID}"
    stages: list[Json] = [{"$match": {"$expr": {"$in": [f"${ID}", ids]}}}]
    if "depthField" in search:
        at = {"$arrayElemAt": [f"$${_FOUND}.{depth}", {"$indexOfArray": [ids, f"${ID}"]}]}
        stages.append({"$set": {search["depthField"]: at}})
    again = {"from": search["from"], "localField": f"{found}.{ID}", "foreignField": ID}
    again |= {"let": {_FOUND: f"${found}"}, "pipeline": other.before(stages), "as": search["as"]}
    return [
        {"$graphLookup": search | walk | {"as": found, "depthField": depth}},
        {"$lookup": again},
        {"$unset": found},
    ]


def _ids(pipeline: "Pipeline", other: Visible, wanted: Json) -> list[Any]:
    stages: list[Json] = [
        {"$match": wanted},
        {"$project": {ID: 1}},
        {"$limit": MOST_DOCUMENTS_IN_A_GRAPH + 1},
    ]
    rows = pipeline.statement.run(other.shape, other.before(stages))
    if len(rows) > MOST_DOCUMENTS_IN_A_GRAPH:
        raise QueryError(
            f"For a user with rules on {other.view.name}, $graphLookup searches at most "
            f"{MOST_DOCUMENTS_IN_A_GRAPH:,} documents. Narrow it with restrictSearchWithMatch.",
            code="too_many_rows",
        )
    return [row[ID] for row in rows]


def _names(given: Json, *keys: str) -> Json:
    for key in keys:
        if not isinstance(fixed(given.get(key, "")), str):
            raise malformed(f"`{key}`", "the name of a field")
    return {key: given[key] for key in keys if key in given}


def _as_a_list(code: str) -> Json:
    return let(when({"$isArray": ["$$a"]}, "$$a", ["$$a"]), a=or_null(code))
