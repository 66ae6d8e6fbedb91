"""A pipeline that is being built for one SELECT, and what its names stand for."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import count

from sqlglot import exp

from deskhand.core.errors import QueryError, shortened
from deskhand.core.values import Json
from deskhand.data.mongo.collection import Collection
from deskhand.data.mongo.translation.terms import Term, or_null

Columns = list[tuple[str, Term]]

FENCE = {"$limit": 2**53}
"""No stage after this is moved in front of it, to run on documents that a rule leaves out."""


@dataclass
class Plan:
    collection: Collection | None
    stages: list[Json]
    columns: Columns = field(default_factory=list)

    def projected(self) -> list[Json]:
        """Stages that end in documents with the fields c0, c1 and so on."""
        cells = {f"c{n}": or_null(term.code) for n, (_, term) in enumerate(self.columns)}
        return [*self.stages, {"$replaceWith": cells}]

    def columns_in(self, holder: str) -> Columns:
        return [(name, term.at(f"${holder}c{n}")) for n, (name, term) in enumerate(self.columns)]


@dataclass
class Statement:
    """What all the parts of one statement share."""

    zone: tzinfo
    shape_of: Callable[[exp.Table], Collection]
    run: Callable[[Collection | None, list[Json]], list[Json]]
    translate: Callable[[exp.Expr, "Outside"], Plan]
    temporary: list[str] = field(default_factory=list)
    database: str | None = None
    numbers: Iterator[int] = field(default_factory=count)

    def new_field(self) -> str:
        self.temporary.append(f"__deskhand{next(self.numbers)}")
        return self.temporary[-1]


@dataclass
class Outside:
    """What a pipeline within a `$lookup` takes from the one around it."""

    statement: Statement
    frame: "Frame | None" = None
    variables: Json = field(default_factory=dict)

    def reach(self, column: exp.Column) -> Term:
        if self.frame is None:
            raise QueryError(f"There is no column {shortened(column.name)}.", code="unknown_name")
        term = self.frame.resolve(column)
        return term if term.is_constant else self.hand_in(term)

    def hand_in(self, term: Term) -> Term:
        name = f"outer{next(self.statement.numbers)}"
        self.variables[name] = or_null(term.code)
        return term.at(f"$${name}")

    def lookup(self, collection: Collection | None, stages: list[Json], into: str) -> Json:
        place = {"from": collection.physical} if collection else {}
        return {"$lookup": place | {"let": self.variables, "pipeline": stages, "as": into}}


@dataclass
class Frame:
    outside: Outside
    stages: list[Json] = field(default_factory=list)
    relations: list[tuple[str, Columns]] = field(default_factory=list)
    aliases: dict[str, Callable[[], Term]] = field(default_factory=dict)
    grouped: dict[Hashable, Term] | None = None
    """Once its rows are groups: the keys and the aggregates, which are all that is left."""

    @property
    def statement(self) -> Statement:
        return self.outside.statement

    @property
    def zone(self) -> tzinfo:
        return self.outside.statement.zone

    def own(self, column: exp.Column) -> Term | None:
        found = [
            term
            for alias, columns in self.relations
            for name, term in columns
            if name == column.name and column.table in ("", alias)
        ]
        if len(found) > 1:
            raise QueryError(f"{shortened(column.name)} is in several tables. Say which is meant.")
        return found[0] if found else None

    def resolve(self, column: exp.Column) -> Term:
        if (term := self.own(column)) is not None:
            return self.as_grouped(column.name, term)
        if not column.table and (meant := self.aliases.pop(column.name, None)):
            try:
                return meant()
            finally:
                self.aliases[column.name] = meant
        return self.outside.reach(column)

    def as_grouped(self, name: str, term: Term) -> Term:
        if self.grouped is None or term.is_constant:
            return term
        if (key := self.grouped.get((repr(term.code),))) is None:
            raise QueryError(f"{shortened(name)} must be in the GROUP BY, or within an aggregate.")
        return key

    def keep(self, code: object) -> str:
        """Put a value in a field of its own, whose name comes back."""
        name = self.statement.new_field()
        self.stages.append({"$set": {name: code}})
        return name
