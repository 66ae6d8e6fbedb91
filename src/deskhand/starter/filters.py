"""The filters of a table's retrieve action, and how a request would state each."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from deskhand.core.scope import CLOCK_NAMES, USER_PREFIX
from deskhand.core.values import Json
from deskhand.data.shape import Column
from deskhand.starter import columns
from deskhand.starter.naming import Namespace, snake, spoken
from deskhand.starter.spelling import can_be_bound
from deskhand.starter.subject import Subject

Statement = tuple[str, Json]
"""Words of a request, and the input that they stand for."""


@dataclass(frozen=True)
class Filter:
    column: Column
    inputs: dict[str, Json]
    where: list[str]
    state: Callable[[Any], Statement | None]
    """How to ask for the rows that hold a value, where it can be put into words."""


class Filters:
    def __init__(self, table: Subject) -> None:
        self._table, self._names = table, Namespace(CLOCK_NAMES)
        key, title = columns.key_of(table), columns.title_of(table)
        day, amount = columns.date_of(table), columns.amount_of(table)
        self.key = self._equal(key, "") if key else None
        self.title = self._equal(title, "") if title else None
        self.groups = [self._equal(each, _lead_in(each)) for each in columns.groups_of(table)]
        self.period = self._period(day) if day else None
        self.amount = self._at_least(amount) if amount else None

    @property
    def all(self) -> list[Filter]:
        every = [self.key, self.title, *self.groups, self.period, self.amount]
        return [each for each in every if each]

    def _input_name(self, wanted: str) -> str:
        name = snake(wanted, "value")
        if name.startswith(USER_PREFIX):
            name = f"of_{name}"
        if name in (*CLOCK_NAMES, "user") or not can_be_bound(self._table.language, name):
            name = f"value_{name}" if name.isascii() else "value"
        return self._names.claim(name)

    def _equal(self, column: Column, lead_in: str) -> Filter:
        name = self._input_name(column.name)
        kind = "integer" if column.type == "integer" else "string"

        def state(value: Any) -> Statement | None:
            fits = type(value) is int if kind == "integer" else columns.is_sayable(value)
            return (f"{lead_in}{value}", {name: value}) if fits else None

        declared = {"type": kind, "required": False}
        return Filter(
            column, {name: declared}, [f"{self._table.sql(column.name)} = :{name}"], state
        )

    def _period(self, column: Column) -> Filter:
        since, until = self._input_name("since"), self._input_name("until")
        day, label = f"date({self._table.sql(column.name)})", spoken(column.name) or "day"

        def state(value: Any) -> Statement | None:
            if not re.match(r"[12]\d{3}-", str(value)):
                return None
            year = str(value)[:4]
            return f"from {year}", {since: f"{year}-01-01", until: f"{year}-12-31"}

        inputs = {
            name: {"type": "date", "required": False, "description": f"The {end} {label}."}
            for name, end in ((since, "first"), (until, "last"))
        }
        return Filter(column, inputs, [f"{day} >= :{since}", f"{day} <= :{until}"], state)

    def _at_least(self, column: Column) -> Filter:
        name, label = self._input_name(f"min {column.name}"), spoken(column.name) or "value"

        def state(value: Any) -> Statement | None:
            if value is None or not math.isfinite(value) or not 0 < value < 10**15:
                return None
            least = math.floor(value) if value >= 1 else math.floor(value * 10) / 10
            return (f"with {label} of at least {least}", {name: least}) if least else None

        declared = {"type": "decimal", "required": False}
        return Filter(
            column, {name: declared}, [f"{self._table.sql(column.name)} >= :{name}"], state
        )


def _lead_in(column: Column) -> str:
    label = spoken(column.name) or "value"
    return "in " if label in columns.PLACES else f"with {label} "
