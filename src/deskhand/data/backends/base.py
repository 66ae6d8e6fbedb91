"""What the gate needs from a database product."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from sqlglot import exp

from deskhand.data.backends.catalog import Catalog
from deskhand.data.shape import Column
from deskhand.data.sql.binding import Bound
from deskhand.data.sql.language import Language
from deskhand.data.sql.value_types import ColumnOf

Trouble = Literal[
    "down", "sign_in", "locked", "read_only", "denied", "time_limit", "conflict",
    "constraint", "bad_value", "bad_query",
]  # fmt: skip


@dataclass(frozen=True)
class Connecting:
    """A source's settings, with the environment filled in."""

    url: sa.URL
    folder: Path
    zone: ZoneInfo
    timeout: float
    lock_timeout: float
    token: str | None = field(default=None, repr=False)
    private_key: str | None = field(default=None, repr=False)


class Backend(ABC):
    language: ClassVar[Language]
    row_identity: ClassVar[str | None]
    """The hidden column that tells rows apart, in a table without a key."""
    returning: ClassVar[tuple[type[exp.Expr], ...]] = (exp.Insert, exp.Update)
    """The statements that can give back the key of their row."""
    has_savepoints: ClassVar[bool] = True
    writes: ClassVar[bool] = True
    """False where a change and its ledger row cannot be relied on to commit together."""
    read_only_setting: ClassVar[tuple[str, str] | None] = None
    """The name and value with which a url opens the database for reading alone."""
    own_keys: ClassVar[tuple[str, ...]] = ()
    """Which it has of the keys of a source that only some products have."""
    other_errors: tuple[type[Exception], ...] = ()
    """What its driver raises beside the standard errors."""
    rehearsal: ClassVar[str] = "EXPLAIN {}"
    """Has a query planned, and not run."""
    length_of_bytes: ClassVar[str] = "length"
    catalog: Catalog = Catalog()

    def __init__(self, settings: Connecting) -> None:
        self.settings = settings

    @abstractmethod
    def create_engine(self) -> sa.Engine: ...

    def connect(self, engine: sa.Engine, *, writing: bool) -> AbstractContextManager[sa.Connection]:
        return engine.connect()

    def adapt(self, query: exp.Query, column_of: ColumnOf) -> None:  # noqa: B027
        """Make a resolved query's comparisons mean what they do on the other products."""

    def fence(self, rows: exp.Select) -> None:
        """Keep the planner from moving an outer expression into this subquery."""
        rows.offset(0, copy=False)

    @abstractmethod
    def begin(self, connection: sa.Connection, *, writing: bool) -> None:
        """Start a transaction: read-only, or one that behaves as if it ran alone."""

    @abstractmethod
    def start_clock(self, connection: sa.Connection) -> None:
        """Begin the time limit of the next statement."""

    @abstractmethod
    def wait_to_create_tables(self, connection: sa.Connection) -> None:
        """Keep two transactions from creating the same table at once."""

    @abstractmethod
    def type_placeholder(self, placeholder: exp.Placeholder, bound: Bound) -> None:
        """Say a bound value's type in the tree, where the database cannot work it out."""

    @abstractmethod
    def with_values(self, pieces: Sequence[str], values: Sequence[Any]) -> tuple[str, Any]:
        """A statement and its parameters. Every second piece is the position of a value."""

    @abstractmethod
    def for_driver(self, value: Any) -> Any: ...

    @abstractmethod
    def for_column(self, value: Any, column: Column) -> Any:
        """A value as this column should store it."""

    @abstractmethod
    def masked(self, column: exp.Column, visible_when: exp.Expr) -> exp.Expr:
        """The column where the condition holds, and NULL elsewhere."""

    @abstractmethod
    def diagnose(self, error: BaseException) -> tuple[Trouble, str]:
        """What a driver's error means, and a cause that holds no address and no stored row."""
