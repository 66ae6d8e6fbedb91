"""What MySQL, DuckDB, Trino and Snowflake have in common."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from importlib import import_module
from typing import Any, ClassVar

import sqlalchemy as sa
from sqlglot import exp

from deskhand.core.errors import DefinitionError, SourceError
from deskhand.core.extras import how_to_install
from deskhand.core.values import to_text
from deskhand.data.backends.base import Backend
from deskhand.data.shape import Column
from deskhand.data.sql.binding import Bound
from deskhand.data.sql.value_types import ColumnOf, match_value_types

CONNECT_SECONDS = 10
_MORE_THAN_ANY_TABLE = 10**18


class StrictBackend(Backend):
    row_identity = None
    returning: ClassVar[tuple[type[exp.Expr], ...]] = ()

    def driver(self, module: str, extra: str) -> Any:
        try:
            return import_module(module)
        except ImportError:
            raise SourceError(
                f"{self.language.title} needs a driver. {how_to_install(extra)}"
            ) from None

    def url_settings(self, known: Mapping[str, str]) -> dict[str, str]:
        """`known` has the form of each one's value. To pass over a misspelt setting could leave a
        connection unencrypted, or a file open to writes."""
        given = self.settings.url.query
        for name, value in given.items():
            if name not in known:
                fault = f"takes no settings but {', '.join(known)}"
            elif not isinstance(value, str) or not re.fullmatch(known[name], value, re.IGNORECASE):
                is_a_choice = re.fullmatch(r"[\w|]+", known[name])
                fault = f"needs one valid value for {name}"
                fault += f": {known[name].replace('|', ' or ')}" if is_a_choice else ""
            else:
                continue
            raise DefinitionError(f"A {self.language.title} url {fault}.", code="invalid_source")
        return {name: str(value) for name, value in given.items()}

    def start_clock(self, connection: sa.Connection) -> None:
        """The database times each statement."""

    def wait_to_create_tables(self, connection: sa.Connection) -> None:
        """`IF NOT EXISTS` is enough."""

    def adapt(self, query: exp.Query, column_of: ColumnOf) -> None:
        match_value_types(query, column_of)

    def fence(self, rows: exp.Select) -> None:
        """These planners see through `OFFSET 0`. None can move a filter below a limit."""
        rows.limit(_MORE_THAN_ANY_TABLE, copy=False)

    def type_placeholder(self, placeholder: exp.Placeholder, bound: Bound) -> None:
        """The driver sends each value with its type."""

    def for_driver(self, value: Any) -> Any:
        if isinstance(value, datetime) and value.tzinfo:
            return value.astimezone(self.settings.zone)
        return to_text(value) if isinstance(value, dict) else value

    def for_column(self, value: Any, column: Column) -> Any:
        return value

    def masked(self, column: exp.Column, visible_when: exp.Expr) -> exp.Expr:
        return exp.Case(ifs=[exp.If(this=visible_when, true=column)])


def numbered(sign: str, pieces: Sequence[str], values: Sequence[Any]) -> tuple[str, Any]:
    """For a driver that counts its values from 1, and wants each of them used."""
    places = {number: place for place, number in enumerate(dict.fromkeys(pieces[1::2]), 1)}
    text = "".join(
        f"{sign}{places[piece]}" if position % 2 else piece for position, piece in enumerate(pieces)
    )
    return text, tuple(values[int(number)] for number in places)


def first_line(message: str) -> str:
    """The lines after it repeat the statement, and with it the rules."""
    return re.split(r"[\r\n]", message.strip())[0].rstrip(".!")
