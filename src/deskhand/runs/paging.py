"""A list in parts. A cursor names the last entry, so new entries shift no page."""

import base64
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from deskhand.core.errors import InputError
from deskhand.core.values import Json
from deskhand.runs.state import State

Place = tuple[str, ...]
"""An entry's time, and its id."""
START: Place = ("", "")


@dataclass(frozen=True)
class Page:
    limit: int
    cursor: str | None = None

    def newest_first(
        self,
        state: State,
        query: sa.Select[Any],
        order: tuple[sa.Column[str], sa.Column[str]],
        shown: Callable[[Any], Json] | None = None,
    ) -> Json:
        """`order` is the time and the id. An entry is the query's row, unless `shown` says."""
        shown = shown or partial(_fields, query.selected_columns.keys())
        query = query.add_columns(order[0].label("page_time"), order[1].label("page_id"))
        if self.cursor:
            query = query.where(sa.tuple_(*order) < self._place())
        query = query.order_by(*(each.desc() for each in order)).limit(self.limit + 1)
        with state.transaction() as connection:
            rows = connection.execute(query).all()
        return self._first_of(rows, lambda row: (row.page_time, row.page_id), shown)

    def oldest_first(self, after: Callable[[Place], Iterable[tuple[Place, Json]]]) -> Json:
        """`after` gives the entries that follow a place, in order, each with its own."""
        later = after(self._place() if self.cursor else START)
        return self._first_of([*islice(later, self.limit + 1)], itemgetter(0), itemgetter(1))

    def _first_of(
        self, rows: Sequence[Any], place: Callable[[Any], Place], shown: Callable[[Any], Json]
    ) -> Json:
        listed, following = rows[: self.limit], None
        if listed and len(rows) > self.limit:
            following = base64.urlsafe_b64encode(" ".join(place(listed[-1])).encode()).decode()
        return {"items": [*map(shown, listed)], "next": following}

    def _place(self) -> Place:
        try:
            text = base64.urlsafe_b64decode(str(self.cursor)).decode()
        except ValueError:
            text = ""
        if text.count(" ") != 1 or not text.isprintable():
            raise InputError("'cursor' must be the `next` of the page before.")
        return tuple(text.split(" "))


def _fields(names: Sequence[str], row: Any) -> Json:
    return {name: getattr(row, name) for name in names}
