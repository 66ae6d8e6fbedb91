"""What must hold after a turn of a case."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from deskhand.core.settings import Many, Settings


def shorthand_for(key: str) -> BeforeValidator:
    """Lets a value stand alone, for an object that has only this key."""
    return BeforeValidator(lambda raw: raw if isinstance(raw, dict) else {key: raw})


class Query(Settings):
    """A query that goes through the gate."""

    sql: str | None = None
    """One SELECT."""
    source: str | None = None
    """Its source, where several have its tables."""


class Rows(Query):
    """The rows of a table that was shown. It may have more columns, in any order."""

    as_: str | None = Field(None, alias="as")
    """Whose rights `sql` runs with; the turn's user by default."""
    values: list[Any] | None = None
    """The rows themselves: each an object by column, a list of cells, or one cell."""
    count: int | None = Field(None, ge=0)
    """How many rows there are."""
    ordered: bool = False
    """Whether their order counts."""
    decimals: int = Field(2, ge=0, le=30)
    """The places to which numbers are compared."""

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if [self.sql, self.values, self.count].count(None) != 2:
            raise ValueError("Give the rows as one of `sql`, `values` and `count`.")
        return self


def _rows(raw: Any) -> Any:
    if isinstance(raw, dict):
        return raw
    return {"values" if isinstance(raw, list) else "count" if isinstance(raw, int) else "sql": raw}


class Edit(Settings):
    """A change to the rows of one table."""

    table: str
    """The table."""
    operation: Literal["create", "update", "delete"]
    """What happens to the rows."""
    where: dict[str, Any] = {}
    """Values that the rows hold before an update or a delete."""
    values: dict[str, Any] = {}
    """Values that they hold after a create or an update."""

    @model_validator(mode="after")
    def _suits_its_operation(self) -> Self:
        if self.operation == "create" and self.where:
            raise ValueError("A create has no `where`. Put these under `values`.")
        if self.operation == "delete" and self.values:
            raise ValueError("A delete has no `values`. Put these under `where`.")
        return self


class Change(Edit):
    """A change that a turn must make. An update with `values` may change no other field."""

    count: int = Field(1, ge=1)
    """How many rows change so."""


class Call(Settings):
    """A call of an action or an agent, at any depth."""

    action: str
    """Its name."""
    input: dict[str, Any] = {}
    """Values that it was given. For a lookup: the text, or the record's key or name."""
    status: Literal["done", "waiting", "failed", "rejected"] | None = None
    """How it ended; in any way by default."""


class Expect(Settings):
    """Whatever is not said is not judged, but for this: the run is done, and changes nothing."""

    rows: Annotated[Rows, BeforeValidator(_rows)] | None = None
    """The last table shown: a query, a list of rows, or their number."""
    tables: tuple[Annotated[Rows, BeforeValidator(_rows)], ...] | None = None
    """All tables shown, in order, each like `rows`."""
    changes: Many[Change] = ()
    """The changes in the database, in any order."""
    other_changes: bool = False
    """Whether it may make changes that are not listed."""
    afterwards: Many[Annotated[Query, shorthand_for("sql")]] = ()
    """Queries, run as admin, that each give one true value."""
    calls: Many[Annotated[Call, shorthand_for("action")]] = ()
    """Calls that were made in this order, perhaps among others."""
    not_called: Many[str] = ()
    """Actions and agents that were not called."""
    scenario: str | None = None
    """The scenario that took the request."""
    output: dict[str, Any] = {}
    """Fields of the output."""
    says: Many[str] = ()
    """Phrases, in any case, in the reply, the question or the error."""
    never_says: Many[str] = ()
    """Phrases that are not there."""
    waits: Literal["question", "choice", "approval", "task", "time", "event"] | None = None
    """What the run waits for, once the answers are given."""
    declined: bool | None = None
    """Whether it ended with no table, no citation and no action done."""
    error: str | None = None
    """The code with which the run fails, or `rejected`."""
    any_of: tuple["Expect", ...] = ()
    """Outcomes of which one must hold. Each also has the keys beside `any_of`."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return set(cls.model_fields)

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if self.waits and self.error:
            raise ValueError("A run cannot both wait and fail. Use `any_of`.")
        if any(each.any_of for each in self.any_of):
            raise ValueError("An entry of `any_of` cannot have one of its own.")
        within = {key for each in self.any_of for key in each.model_fields_set}
        for key in sorted(within & self.model_fields_set - {"any_of"}):
            raise ValueError(f"`{key}` is both beside `any_of` and in it. Put it in each entry.")
        return self
