"""Describes the columns that a caller may see, and finds them by words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deskhand.core.values import Json
from deskhand.core.words import stems
from deskhand.data.shape import ForeignKey
from deskhand.data.sight import View
from deskhand.data.sql.names import exact, spelling

_MOST_FOUND = 30


@dataclass(frozen=True)
class Link:
    """A foreign key, both of whose ends the caller may see."""

    table: str
    column: str
    to_table: str
    to_column: str
    pairs: tuple[tuple[str, str], ...]
    """All columns of the key, each with the one that it refers to."""


def links(views: Sequence[View]) -> list[Link]:
    by_physical = {view.shape.physical.lower(): view for view in views}
    found = []
    for view in views:
        for key in view.shape.foreign_keys:
            if other := by_physical.get(key.table.lower()):
                pairs = _visible_pairs(key, view, other)
                found += [Link(view.name, own, other.name, theirs, pairs) for own, theirs in pairs]
    return found


def _visible_pairs(key: ForeignKey, view: View, other: View) -> tuple[tuple[str, str], ...]:
    """None of them where one is hidden, since a part of a key joins the wrong rows."""
    pairs = []
    for column, target in zip(key.columns, key.targets or other.shape.key, strict=False):
        own, theirs = spelling(exact(column), view.fields), spelling(exact(target), other.fields)
        if own is None or theirs is None:
            return ()
        pairs.append((own, theirs))
    return tuple(pairs)


def column_rows(views: Sequence[View]) -> Iterator[Json]:
    targets = {
        (each.table, each.column): f"{each.to_table}.{each.to_column}" for each in links(views)
    }
    for view in views:
        for field in view.fields:
            yield {
                "table": view.name,
                "column": field,
                "type": view.shape.columns[field].type,
                "key": field in view.shape.key,
                "references": targets.get((view.name, field)),
                "description": view.description_of(field),
            }


def search_schema(views: Sequence[View], text: str) -> Json:
    wanted = stems(text)
    about = {view.name: stems(view.table.description) for view in views}

    def score(row: Json) -> float:
        weighted = (
            (3, stems(row["column"])),
            (2, stems(row["table"])),
            (1.5, stems(row["description"])),
            (0.5, about[row["table"]]),
        )
        return sum(weight * len(wanted & words) for weight, words in weighted)

    found = sorted((row for row in column_rows(views) if score(row)), key=score, reverse=True)
    return {"rows": found[:_MOST_FOUND], "truncated": len(found) > _MOST_FOUND}
