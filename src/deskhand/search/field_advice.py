"""Advice on fields that give an embedding little to work with."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from deskhand.core.errors import DeskhandError
from deskhand.core.problems import Report
from deskhand.data.shape import Column
from deskhand.search.record_text import text_of
from deskhand.search.records import Records

SAMPLED_RECORDS = 500
FEWEST_RECORDS = 20
"""Fewer say nothing about what a field will hold."""

_NO_TEXT = ("integer", "decimal", "boolean", "date", "datetime")
_USE_EXACT = "Take it out of `fields`, and use a search's `exact`."


def advise_on_fields(records: Records, columns: Mapping[int, Column], report: Report) -> None:
    """`columns` are the embedding's fields, by their position."""
    texts = {position: each for position, each in columns.items() if each.type not in _NO_TEXT}
    for position, column in columns.items():
        if position not in texts:
            message = f"{column.name} is no text, so it means little to a model. {_USE_EXACT}"
            report.at(position).advise(message)
    # What keeps the rows from being read is reported where it stands.
    with suppress(DeskhandError):
        names = [each.name for each in texts.values()]
        rows = records.read(names, most=SAMPLED_RECORDS) if names else []
        for place, position in enumerate(texts if len(rows) >= FEWEST_RECORDS else (), 1):
            values = [text_of([row[place]]) for row in rows]
            _advise_on_values(texts[position].name, values, report.at(position))


def _advise_on_values(name: str, values: Sequence[str], report: Report) -> None:
    filled = [each for each in values if each]
    if len(filled) < len(values) / 2:
        report.advise(
            f"{name} is empty in {len(values) - len(filled)} of {len(values)} sampled records, "
            "so it finds few of them. Take it out of `fields`, or leave those records out with "
            "`where`."
        )
    elif sum(not any(map(str.isalpha, each)) for each in filled) > len(filled) / 2:
        report.advise(f"{name} holds mostly numbers, which mean little to a model. {_USE_EXACT}")
