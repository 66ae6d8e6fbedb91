"""What a database says about one of its tables."""

import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from deskhand.data.sql.quoting import in_quotes

_TYPE_NAMES: tuple[tuple[type | tuple[type, ...], str], ...] = (
    (sa.Boolean, "boolean"),
    (sa.Integer, "integer"),
    ((sa.Numeric, sa.Float), "decimal"),
    (sa.DateTime, "datetime"),
    (sa.Date, "date"),
    (sa.Enum, "choice"),
    (sa.String, "string"),
    (sa.JSON, "json"),
    (sa.LargeBinary, "binary"),
)
_QUOTED_OR_COMMENT = re.compile(
    r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]|--[^\n]*|/\*.*?\*/""", re.DOTALL
)
_CONSTANT = re.compile(r"\(*('([^']|'')*'|[-+]?[\d.]+|true|false|null)\)*(::.+)?", re.IGNORECASE)
_NAMES_A_NUMBER = re.compile(r"\b(NUM|DEC)|MONEY|CURRENCY|SERIAL")
_CONFLICT_CLAUSE = re.compile(r"\bON\s+CONFLICT\b", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    """A built-in type's name, or `choice`, `json`, `binary` or `other`."""
    scale: int | None = None
    comment: str = ""
    floating: bool = False
    """Whether it is declared to hold approximate numbers."""
    uuid: bool = False
    """Whether the database refuses to compare it with text that is no UUID."""
    generated: bool = False
    """Whether the database makes up a value, such as a time or a number, where none is given."""
    has_default: bool = False
    nullable: bool = True
    derived: bool = False
    """Whether the database works it out, and refuses any value that it is sent."""
    options: tuple[str, ...] = ()
    """The values of a `choice`."""
    untyped: bool = False
    """Whether it is one of SQLite's whose declaration leaves open if it holds text or numbers."""
    keeps_types: bool = False
    """Whether its objects hold typed values, and so do not travel as JSON text."""
    counted: bool = False
    """Whether the database gives it the next number, where none is given."""


@dataclass(frozen=True)
class ForeignKey:
    columns: tuple[str, ...]
    table: str
    """The other table's physical name."""
    targets: tuple[str, ...]


@dataclass(frozen=True)
class Shape:
    schema: str
    physical: str
    columns: Mapping[str, Column]
    key: tuple[str, ...]
    foreign_keys: tuple[ForeignKey, ...]
    has_conflict_clause: bool = False
    """Whether SQLite would settle a broken constraint itself, as by deleting the other row."""
    catalog: str | None = None
    """What holds the schema, where the database needs that said."""
    can_roll_back: bool = True

    @property
    def table(self) -> sa.TableClause:
        schema = quoted(self.catalog, self.schema) if self.catalog else self.schema
        return sa.table(sa.quoted_name(self.physical, True), schema=schema)

    def hidden_by(
        self, names: Iterable[str], spelt: Callable[[str, Iterable[str]], str]
    ) -> set[str]:
        return {spelt(name, self.columns) for name in names}

    def holding(self, hidden: Iterable[str]) -> set[str]:
        """The fields whose writing would overwrite one of these."""
        return set(hidden)


def quoted(*names: str, then: str | None = None) -> str:
    """A dotted name that SQLAlchemy writes as it is."""
    return sa.quoted_name(".".join([*map(in_quotes, names), *filter(None, [then])]), False)


def is_constant(default: str | None) -> bool:
    return default is None or bool(_CONSTANT.fullmatch(default))


def table_names(connection: sa.Connection, schema: str) -> list[str]:
    """The tables of a schema, then its views."""
    inspector = sa.inspect(connection)
    names = [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]
    if connection.dialect.name == "postgresql":
        names += inspector.get_materialized_view_names(schema)
        names += inspector.get_foreign_table_names(schema)  # type: ignore[attr-defined]
    return names


def reflect(connection: sa.Connection, schema: str, physical: str) -> Shape:
    inspector = sa.inspect(connection)
    with warnings.catch_warnings(action="ignore", category=sa.exc.SAWarning):
        columns = inspector.get_columns(physical, schema)
        key = inspector.get_pk_constraint(physical, schema)["constrained_columns"]
        foreign_keys = inspector.get_foreign_keys(physical, schema)
    if is_sqlite := connection.dialect.name == "sqlite":
        _correct_guessed_numbers(connection, physical, columns)
    return Shape(
        schema=schema,
        physical=physical,
        columns={each["name"]: _column(each, is_sqlite) for each in columns},
        key=tuple(key),
        foreign_keys=tuple(
            ForeignKey(
                tuple(each["constrained_columns"]),
                each["referred_table"],
                tuple(each["referred_columns"]),
            )
            for each in foreign_keys
        ),
        has_conflict_clause=_has_conflict_clause(connection, physical),
    )


def _correct_guessed_numbers(
    connection: sa.Connection, physical: str, columns: list[sa.engine.interfaces.ReflectedColumn]
) -> None:
    """SQLite allows any name for a type, and SQLAlchemy takes an unknown one for a number's."""
    listed = connection.exec_driver_sql("SELECT name, type FROM pragma_table_xinfo(?)", (physical,))
    declared = {name: type_name.upper() for name, type_name in listed}
    for column in columns:
        name = declared[column["name"]]
        if type(column["type"]) is sa.NUMERIC and not _NAMES_A_NUMBER.search(name):
            is_time = "TIMESTAMP" in name or "DATETIME" in name
            column["type"] = sa.DateTime() if is_time else sa.types.NullType()


def _has_conflict_clause(connection: sa.Connection, physical: str) -> bool:
    if connection.dialect.name != "sqlite":
        return False
    definition = connection.exec_driver_sql(
        "SELECT sql FROM sqlite_master WHERE type = 'table' AND name = ?", (physical,)
    ).scalar()
    return bool(_CONFLICT_CLAUSE.search(_QUOTED_OR_COMMENT.sub(" ", definition or "")))


def _column(reflected: sa.engine.interfaces.ReflectedColumn, is_sqlite: bool) -> Column:
    stored = reflected["type"]
    name = next((name for kind, name in _TYPE_NAMES if isinstance(stored, kind)), "other")
    identity = reflected.get("identity")
    return Column(
        reflected["name"],
        name,
        scale=getattr(stored, "scale", None),
        comment=reflected.get("comment") or "",
        floating=isinstance(stored, sa.Float),
        uuid=isinstance(stored, sa.Uuid),
        generated=_is_generated(reflected, name),
        has_default=reflected.get("default") is not None,
        nullable=reflected["nullable"],
        derived="computed" in reflected or bool(identity and identity["always"]),
        options=tuple(getattr(stored, "enums", ())),
        untyped=is_sqlite and name == "other",
        counted=reflected.get("autoincrement") is True,
    )


def _is_generated(reflected: sa.engine.interfaces.ReflectedColumn, type_name: str) -> bool:
    if "computed" in reflected:
        # Text may be made from a new key. An amount follows from the other amounts.
        return type_name == "string"
    is_numbered = "identity" in reflected or reflected.get("autoincrement") is True
    return is_numbered or not is_constant(reflected.get("default"))
