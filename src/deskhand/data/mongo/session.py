"""One connection to MongoDB, used for one principal."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Any, cast

import sqlalchemy as sa
from sqlglot import exp

from deskhand.core.context import Caller
from deskhand.core.errors import QueryError
from deskhand.core.principal import ADMIN, Principal
from deskhand.core.scope import Scope
from deskhand.core.values import Json, to_text
from deskhand.data.database import Database
from deskhand.data.mongo.changing import change
from deskhand.data.mongo.collection import Collection
from deskhand.data.mongo.connection import Connection
from deskhand.data.mongo.ledger import DocumentLedger
from deskhand.data.mongo.native.pipeline import Pipeline
from deskhand.data.mongo.native.values import Values
from deskhand.data.mongo.rewriting import DocumentRewriter
from deskhand.data.mongo.translation.frame import Outside, Statement
from deskhand.data.mongo.translation.select import translate
from deskhand.data.mongo.values import from_bson
from deskhand.data.results import MAX_RESULT_CHARACTERS, capped
from deskhand.data.session import Row, Session
from deskhand.data.sight import Narrowing, Sight
from deskhand.data.table import Table

_NO_ROWS: Json = {"$match": {"$expr": False}}


class MongoSession(Session):
    def __init__(
        self,
        caller: Caller,
        database: Database,
        connection: sa.Connection,
        scope: Scope,
        narrowing: Narrowing | None = None,
    ) -> None:
        super().__init__(caller, database, connection, scope, narrowing)
        self._whole = Sight(caller.workspace, Principal(ADMIN), database, within=connection)
        self._tables = [t for t in caller.workspace.all(Table) if t.source == database.source.name]
        self._shapes: dict[tuple[str, str], Collection] = {}
        self.rewriter = DocumentRewriter(self.backend, self.sight, self._whole, scope)
        self.rewriter.try_out = self._try_out
        self._commands = cast(Connection, connection)
        self._zone = self.backend.settings.zone

    def ledger(self) -> Any:
        return DocumentLedger(self.database, self._commands)

    def aggregate(self, table: str, stages: Iterable[Any], scope: Scope) -> Json:
        """The result of a developer's pipeline, run on what the caller may see."""
        most = self.database.source.max_rows
        with self._explaining():
            shape, ruled = self._pipeline(scope, rehearsing=False).on(table, stages)
            found = self._commands.aggregate(shape, [*ruled, {"$limit": most + 1}])
            with closing(cast(Any, found)):
                documents, is_cut = _as_many_as_fit(from_bson(each, self._zone) for each in found)
        names = list(dict.fromkeys(name for document in documents for name in document))
        result = capped(names, ([each.get(name) for name in names] for each in documents), most)
        return result | {"truncated": result["truncated"] or is_cut}

    def rehearse_pipeline(self, table: str, stages: Iterable[Any], scope: Scope) -> None:
        with self._explaining():
            self._run_on_nothing(*self._pipeline(scope, rehearsing=True).on(table, stages))

    def rehearse(self, statement: exp.Expr) -> None:
        with self._explaining():
            plan = translate(statement, Outside(self._statement(rehearsing=True)))
            self._run_on_nothing(plan.collection, plan.projected())

    @contextmanager
    def _executing(self, statement: exp.Expr, *_: Any, **__: Any) -> Iterator[Any]:
        with self._explaining():
            shared = self._statement(rehearsing=False)
            if not isinstance(statement, exp.Query):
                written = change(statement, shared, self._commands)
                yield _Result([], iter(from_bson(written, self._zone)))
                return
            plan = translate(statement, Outside(shared))
            types = [term.type for _, term in plan.columns]
            found = self._commands.aggregate(plan.collection, plan.projected())
            with closing(cast(Any, found)):
                rows = (self._row(document, types) for document in found)
                yield _Result([name for name, _ in plan.columns], rows)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            with self.database.explaining():
                yield
        except RecursionError:
            raise QueryError("The query is nested too deeply.") from None

    def _pipeline(self, scope: Scope, *, rehearsing: bool) -> Pipeline:
        values = Values(scope, self._zone, rehearsing)
        return Pipeline(self.rewriter, self._statement(rehearsing=rehearsing), values)

    def _statement(self, *, rehearsing: bool) -> Statement:
        run = self._run_on_nothing if rehearsing else self._run
        return Statement(self._zone, self._shape_of, run, translate)

    def _try_out(self, query: exp.Query) -> None:
        translate(query, Outside(Statement(self._zone, self._shape_of, lambda *_: [], translate)))

    def _run(self, shape: Collection | None, stages: list[Json]) -> list[Json]:
        return list(self._commands.aggregate(shape, stages))

    def _run_on_nothing(self, shape: Collection | None, stages: list[Json]) -> list[Json]:
        start = 0 if shape else 1
        self._run(shape, [*stages[:start], _NO_ROWS, *stages[start:]])
        return []

    def _shape_of(self, node: exp.Table) -> Collection:
        """With the fields of every table that stands for this collection."""
        place = node.db, node.name
        if place not in self._shapes:
            named = (t for t in self._tables if (t.physical or t.name).lower() == node.name.lower())
            shapes = [cast(Collection, self._whole.view(table.name).shape) for table in named]
            shapes = [each for each in shapes if (each.schema, each.physical) == place]
            columns = {name: field for each in shapes for name, field in each.columns.items()}
            self._shapes[place] = replace(shapes[0], columns=columns)
        return self._shapes[place]

    def _row(self, document: Json, types: list[str | None]) -> Row:
        values = (from_bson(value, self._zone) for value in document.values())
        return tuple(map(_as_typed, values, types))


class _Result:
    """As much of a cursor as a Session uses."""

    returns_rows = True

    def __init__(self, names: list[str], rows: Iterator[Row]) -> None:
        self._names, self._rows = names, rows

    def keys(self) -> list[str]:
        return self._names

    def __iter__(self) -> Iterator[Row]:
        return self._rows


def _as_typed(value: Any, type_name: str | None) -> Any:
    if type_name == "date" and isinstance(value, datetime):
        return value.date()
    is_counted = type_name == "integer" and isinstance(value, Decimal) and value.is_finite()
    return int(value) if is_counted and value.adjusted() < 34 and value == int(value) else value


def _as_many_as_fit(documents: Iterable[Json]) -> tuple[list[Json], bool]:
    kept: list[Json] = []
    characters = 0
    for document in documents:
        if characters > MAX_RESULT_CHARACTERS:
            return kept, True
        kept.append(document)
        characters += len(to_text(document))
    return kept, False
