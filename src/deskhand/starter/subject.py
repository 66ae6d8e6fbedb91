"""One table of the database, as the new workspace will know it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from deskhand.data.shape import Column, Shape
from deskhand.data.sql.language import Language
from deskhand.data.survey import Survey
from deskhand.starter import privacy
from deskhand.starter.naming import Namespace, plural, singular, snake, spoken
from deskhand.starter.spelling import sql_name

_SAMPLED_TYPES = ("string", "choice", "integer", "decimal", "date", "datetime")
_LONGEST_KEPT_NAME = 100


@dataclass(frozen=True, eq=False)
class Subject:
    name: str
    shape: Shape
    comment: str
    rows: list[dict[str, Any]]
    language: Language

    @property
    def one(self) -> str:
        return singular(spoken(self.name))

    @property
    def many(self) -> str:
        return plural(spoken(self.name))

    @cached_property
    def secrets(self) -> list[str]:
        columns = self.shape.columns.values()
        return [c.name for c in columns if privacy.is_secret(self.shape.physical, c.name, c.type)]

    @cached_property
    def shown(self) -> list[Column]:
        columns = self.shape.columns.values()
        return [c for c in columns if c.name and c.name not in self.secrets and c.type != "binary"]

    @cached_property
    def references(self) -> set[str]:
        return {name for key in self.shape.foreign_keys for name in key.columns}

    @property
    def is_main(self) -> bool:
        """Whether it has more to show than which rows of other tables belong together."""
        own = [
            column
            for column in self.shown
            if column.name not in self.references
            and (column.name,) != self.shape.key
            and column.type != "datetime"
        ]
        return bool(own if len(self.shape.foreign_keys) > 1 else self.shown)

    def values(self, column: Column) -> list[Any]:
        """The sampled values, or none where one of them looks private."""
        found = [row[column.name] for row in self.rows if row.get(column.name) not in (None, "")]
        return [] if any(map(privacy.looks_private, set(found))) else found

    @property
    def in_sql(self) -> str:
        return sql_name(self.language, self.name)

    def sql(self, column: str) -> str:
        return sql_name(self.language, column, self.shape.columns)


def may_be_sampled(table: str, column: Column) -> bool:
    is_secret = privacy.is_secret(table, column.name, column.type)
    is_private = is_secret or privacy.is_personal(table, column.name)
    return column.type in _SAMPLED_TYPES and bool(column.name) and not is_private


def subjects_of(survey: Survey) -> list[Subject]:
    """A table keeps its own name where that is one word. Others get the names left over."""
    physical = [table.shape.physical for table in survey.tables]
    namespace = Namespace(["true", "false"])
    names = {name: namespace.claim(name) for name in physical if _is_one_word(name)}
    names |= {name: namespace.claim(snake(name, "table")) for name in physical if name not in names}
    return [
        Subject(names[each.shape.physical], each.shape, each.comment, each.rows, survey.language)
        for each in survey.tables
        if each.shape.columns
    ]


def _is_one_word(name: str) -> bool:
    return name.isidentifier() and bool(spoken(name)) and len(name) <= _LONGEST_KEPT_NAME
