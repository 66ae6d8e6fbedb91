"""MongoDB, as one of the gate's products. It is sent pipelines, and never SQL text."""

from collections.abc import Sequence
from typing import Any, NoReturn

import sqlalchemy as sa
from sqlglot import exp

from deskhand.core.errors import DefinitionError
from deskhand.data.backends.base import Backend, Trouble
from deskhand.data.mongo.collection import ID, Field
from deskhand.data.mongo.dialect import LANGUAGE
from deskhand.data.mongo.troubles import diagnose
from deskhand.data.mongo.values import for_field
from deskhand.data.shape import Column
from deskhand.data.sql.binding import Bound


class MongoDB(Backend):
    language = LANGUAGE
    row_identity = ID
    has_savepoints = False

    def for_column(self, value: Any, column: Column) -> Any:
        assert isinstance(column, Field)
        return for_field(value, column, self.settings.zone)

    def masked(self, column: exp.Column, visible_when: exp.Expr) -> exp.Expr:
        return exp.Case(ifs=[exp.If(this=visible_when, true=column)])

    def diagnose(self, error: BaseException) -> tuple[Trouble, str]:
        return diagnose(error)

    def start_clock(self, connection: sa.Connection) -> None:
        """Each command carries its limit."""

    def create_engine(self) -> sa.Engine:
        needs_sql()

    def begin(self, connection: sa.Connection, *, writing: bool) -> None:
        needs_sql()

    def wait_to_create_tables(self, connection: sa.Connection) -> None:
        needs_sql()

    def type_placeholder(self, placeholder: exp.Placeholder, bound: Bound) -> None:
        needs_sql()

    def with_values(self, pieces: Sequence[str], values: Sequence[Any]) -> tuple[str, Any]:
        needs_sql()

    def for_driver(self, value: Any) -> Any:
        needs_sql()


def needs_sql() -> NoReturn:
    raise DefinitionError(
        "This needs a SQL database. For MongoDB, write the `source` and its `table`s by hand.",
        code="invalid_source",
    )
