"""Picks the columns of a table that people are likely to filter by."""

import re
from decimal import Decimal
from statistics import median

from deskhand.data.shape import Column
from deskhand.starter import privacy
from deskhand.starter.naming import spoken
from deskhand.starter.subject import Subject

PLACES = ("country", "city", "region", "continent", "town")
_FAMILIAR_GROUPS = ("status", "category", "type", "kind", "department", *PLACES)
_FAMILIAR_AMOUNTS = (
    "total", "amount", "price", "balance", "cost", "revenue", "quantity", "population", "score",
)  # fmt: skip
_NOT_AMOUNTS = ("id", "code", "number", "no", "year", "key")
_MOST_GROUPS = 2
_MOST_VALUES_OF_A_GROUP = 30
_LONGEST_SAYABLE = 40
_DAY = re.compile(r"[12]\d{3}-\d\d-\d\d")


def key_of(table: Subject) -> Column | None:
    keys = [each for each in _impersonal(table) if (each.name,) == table.shape.key]
    return next((each for each in keys if each.type in ("integer", "string")), None)


def title_of(table: Subject) -> Column | None:
    """The text that a row is known by."""
    texts = {spoken(each.name): each for each in _own(table, table.shown) if each.type == "string"}
    own = [f"{table.one} name", "name", "full name", "last name", "surname", f"{table.one} title"]
    others = [words for words in texts if words.endswith(" name")]
    return next((texts[words] for words in [*own, "title", *others] if words in texts), None)


def groups_of(table: Subject) -> list[Column]:
    """Text that sorts the rows into groups, such as a status or a country."""
    title = title_of(table)
    texts = [c for c in _own(table, _impersonal(table)) if c.type in ("string", "choice")]
    groups = [each for each in texts if each is not title and _is_a_group(table, each)]
    return sorted(groups, key=lambda each: _rank(each, _FAMILIAR_GROUPS))[:_MOST_GROUPS]


def date_of(table: Subject) -> Column | None:
    for column in _impersonal(table):
        values = table.values(column)
        # SQLite keeps dates as it is given them, whatever the column's type.
        is_iso = all(_DAY.match(str(value)) for value in values)
        is_a_date = column.type in ("date", "datetime")
        if (is_a_date and not table.language.loosely_typed) or (is_iso and (values or is_a_date)):
            return column
    return None


def amount_of(table: Subject) -> Column | None:
    amounts = [
        column
        for column in _own(table, _impersonal(table))
        if _last_word(column) not in _NOT_AMOUNTS
        and column.type in ("decimal", "integer")
        and (column.type == "decimal" or _last_word(column) in _FAMILIAR_AMOUNTS)
        and all(isinstance(value, int | float | Decimal) for value in table.values(column))
    ]
    return min(amounts, key=lambda each: _rank(each, _FAMILIAR_AMOUNTS), default=None)


def is_sayable(value: object) -> bool:
    """Whether it reads well inside a question."""
    return (
        isinstance(value, str)
        and 0 < len(value) <= _LONGEST_SAYABLE
        and value.isprintable()
        and value == value.strip()
        and not re.search(r"[{}\ufffd]", value)
    )


def _is_a_group(table: Subject, column: Column) -> bool:
    values = table.values(column)
    is_familiar = column.type == "choice" or _last_word(column) in _FAMILIAR_GROUPS
    if not values:
        return is_familiar and not table.rows
    words = [each for each in values if is_sayable(each) and re.match(r"[^\W\d]", each)]
    repeats = 1 < len(set(values)) <= min(len(values) / 2, _MOST_VALUES_OF_A_GROUP)
    is_short = median(len(str(each).split()) for each in values) <= 3
    return len(words) > len(values) / 2 and is_short and (is_familiar or repeats)


def _impersonal(table: Subject) -> list[Column]:
    return [c for c in table.shown if not privacy.is_personal(table.shape.physical, c.name)]


def _own(table: Subject, columns: list[Column]) -> list[Column]:
    return [c for c in columns if c.name not in table.references and (c.name,) != table.shape.key]


def _last_word(column: Column) -> str:
    return spoken(column.name).rpartition(" ")[2]


def _rank(column: Column, familiar: tuple[str, ...]) -> int:
    word = _last_word(column)
    return familiar.index(word) if word in familiar else len(familiar)
