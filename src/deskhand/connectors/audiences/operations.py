"""What each action of an audience does. They block."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from deskhand.connectors.audiences.compiling import COUNT, STAGE, count_query, stages_query
from deskhand.connectors.audiences.confining import query_within
from deskhand.connectors.audiences.contents import Filed
from deskhand.connectors.audiences.naming import matches
from deskhand.connectors.audiences.parts import Findable, Named
from deskhand.connectors.audiences.rules import Rules
from deskhand.connectors.audiences.seen import Seen
from deskhand.connectors.audiences.showing import written_out
from deskhand.connectors.audiences.wording import in_words
from deskhand.core.errors import InputError, shortened
from deskhand.core.values import Json
from deskhand.core.words import as_spelt_in

F = TypeVar("F", bound=Findable)


def list_folders(seen: Seen, given: Json) -> Json:
    return _rows(
        {
            "folder": each.item.name,
            "parent": each.folder,
            "segments": sum(segment.folder == each.item.name for segment in seen.segments),
            "journeys": sum(journey.folder == each.item.name for journey in seen.journeys),
            "description": each.item.description,
        }
        for each in seen.folders
    )


def list_folder(seen: Seen, given: Json) -> Json:
    folder = _chosen(seen.folders, given, "folder").item.name if "folder" in given else None
    sorts = ("folder", "segment", "journey") if folder else ("segment", "journey")
    return _rows(
        {
            "name": each.item.name,
            "type": sort,
            "folder": each.folder,
            "description": each.item.description,
        }
        for sort in sorts
        for each in seen.all_of(sort)
        if folder in (None, each.folder)
    )


def list_attributes(seen: Seen, given: Json) -> Json:
    view = seen.customers
    return _rows(
        {
            "attribute": field,
            "type": view.shape.columns[field].type,
            "description": view.description_of(field),
        }
        for field in view.fields
    )


def list_behaviours(seen: Seen, given: Json) -> Json:
    rows = []
    for name, view in seen.behaviours.items():
        behaviour = seen.audience.behaviours[name]
        rows.append(
            {
                "behaviour": name,
                "description": behaviour.description or view.table.description,
                "customer": as_spelt_in(view.fields, behaviour.customer),
                "time": as_spelt_in(view.fields, behaviour.time or ""),
                "fields": ", ".join(f"{f} ({view.shape.columns[f].type})" for f in view.fields),
            }
        )
    return _rows(rows)


def get_segment(seen: Seen, given: Json) -> Json:
    filed = _chosen(seen.segments, given, "segment")
    segment = filed.item
    row = {
        "segment": segment.name,
        "customers": _count(seen, segment.rules),
        "folder": filed.folder,
        "description": segment.description,
        "rules": in_words(segment.rules),
    }
    return _rows([row])


def get_journey(seen: Seen, given: Json) -> Json:
    journey = _chosen(seen.journeys, given, "journey").item
    with seen.gate.session() as session:
        counts = dict(map(tuple, session.execute(session.restricted(stages_query(seen, journey)))))
    rows = [_stage_row(0, journey, sum(counts.values()), journey.entry)]
    for number, stage in enumerate(journey.stages, 1):
        rows.append(_stage_row(number, stage, counts.get(number, 0), stage.rules))
    return _rows(rows)


def get_audience(seen: Seen, given: Json) -> Json:
    row = {
        "audience": seen.audience.name,
        "customers": _count(seen, ()),
        "description": seen.audience.description,
        "table": seen.customers.name,
        "key": seen.key if seen.key in seen.customers.fields else None,
        "behaviours": ", ".join(seen.behaviours),
        "segments": len(seen.segments),
        "journeys": len(seen.journeys),
    }
    return _rows([row])


def get_segment_sql(seen: Seen, given: Json) -> Json:
    segment = _chosen(seen.segments, given, "segment").item
    sql = written_out(seen.gate, count_query(seen, segment.rules))
    return {"text": sql} | _rows([{"segment": segment.name, "sql": sql}])


def query(seen: Seen, given: Json) -> Json:
    return seen.gate.query(given["sql"])


def query_segment(seen: Seen, given: Json) -> Json:
    return query_within(seen, _chosen(seen.segments, given, "segment").item, given["sql"])


def find(sort: str, seen: Seen, given: Json) -> Json:
    return _rows(matches(given["text"], seen.all_of(sort), sort, seen.audience.table))


def _chosen(entries: Sequence[Filed[F]], given: Json, sort: str) -> Filed[F]:
    """A lookup has settled the name, but a right may have been withdrawn since."""
    for each in entries:
        if each.item.name == given[sort]:
            return each
    raise InputError(f"No {sort} matches {shortened(given[sort])}.", code="no_match")


def _count(seen: Seen, rules: Rules) -> int:
    return int(seen.gate.read(count_query(seen, rules))["rows"][0][COUNT])


def _stage_row(number: int, named: Named, customers: int, rules: Rules) -> Json:
    return {
        STAGE: number,
        "name": named.name,
        "customers": int(customers),
        "description": named.description,
        "rules": in_words(rules),
    }


def _rows(rows: Iterable[Json]) -> Json:
    return {"rows": list(rows), "truncated": False}
