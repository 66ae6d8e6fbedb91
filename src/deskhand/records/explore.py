"""The `explore` kind."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from deskhand.core.action import Action, Columns, Guide
from deskhand.core.context import Caller, Context
from deskhand.core.definition import ActionDefinition
from deskhand.core.errors import DefinitionError, InputError, suggestion
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.column_patterns import Pattern, is_like, parse_patterns
from deskhand.data.gate import Gate
from deskhand.data.glossary import touched
from deskhand.data.guide.result_columns import query_columns
from deskhand.data.guide.schema_search import column_rows, search_schema
from deskhand.data.guide.sql_guide import sql_guide
from deskhand.data.source import Source
from deskhand.data.sql.binding import bind
from deskhand.data.table import Table
from deskhand.records.selection import Selection

_SQL = {"sql": Input(description="One SELECT statement.")}
_LIST = {
    "table": Input(
        required=False, description="Only this table, or these column patterns.", max=2000
    )
}
_SEARCH = {"text": Input(description="Words for what you are looking for.", max=2000)}


class Explore(ActionDefinition):
    """Lets a model answer open questions with SQL of its own. It offers three actions:
    `NAME.list_columns`, `NAME.search_schema` and `NAME.query`."""

    source: str
    """The source to read."""
    columns: Many[str] = ()
    """Patterns for the columns on offer, such as `*.*, !Staff.{Salary,Address}`; all declared
    tables by default. A table's name alone means all of its columns, and the last match wins."""

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        return _SQL

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        operation = partial(self.build_action, workspace, tailor=self._tailor)
        informing = partial(operation, informs_only=True, examples=(), outputs={})
        yield operation(
            self._query,
            name=f"{self.name}.query",
            description=self.description or f"Answers any question about {self.source} with SQL.",
            guide=self._guide,
            lists_records=True,
            columns=self._columns,
        )
        yield informing(
            self._list_columns,
            name=f"{self.name}.list_columns",
            description=f"Lists the tables and columns that {self.name}.query can use.",
            inputs=_LIST,
        )
        yield informing(
            self._search_schema,
            name=f"{self.name}.search_schema",
            description=f"Finds the columns for {self.name}.query that match some words.",
            inputs=_SEARCH,
        )

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        workspace.expect(Source.namespace, self.source, report.at("source"))
        with report.at("columns").catching():
            parse_patterns(",".join(self.columns))

    def check_live(self, caller: Caller, report: Report) -> None:
        for position, example in enumerate(self.examples):
            with report.at("examples", position, "input").catching():
                gate = self._gate(caller)
                gate.rehearse(gate.language.query(str(example.input.get("sql", ""))), gate.scope)
        with report.at("columns").catching():
            caller.workspace.get(Source, self.source)
            for pattern in parse_patterns(",".join(self.columns)).patterns:
                with report.at("columns").catching():
                    self._check_pattern(caller, pattern, report.at("columns"))

    def _check_pattern(self, caller: Caller, pattern: Pattern, report: Report) -> None:
        declared = [each.name for each in caller.workspace.all(Table) if each.source == self.source]
        tables = [name for name in declared if is_like(name, pattern.table)]
        if not tables:
            known = caller.workspace.names(Table.namespace)
            if pattern.table in known and pattern.table not in declared:
                return
            raise DefinitionError(
                f"No table matches '{pattern.table}'.{suggestion(pattern.table, declared)}"
            )
        gate = Gate(caller, self.source)
        gate.database.require_usable()
        fields = [field for name in tables for field in gate.sight.view(name).fields]
        if not any(is_like(each, pattern.column) for each in fields):
            tell = report.advise if "*" in pattern.table else report.error
            nearest = suggestion(pattern.column, fields)
            tell(f"{pattern.table} has no column '{pattern.column}'.{nearest}")

    def _gate(self, caller: Caller) -> Gate:
        return Gate(caller, self.source, parse_patterns(",".join(self.columns)).picks)

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        gate = self._gate(caller)
        if not gate.sight.views():
            return None
        usable = tuple(
            each
            for each in action.examples
            if gate.knows_every_name(str(each.input.get("sql", "")))
        )
        return replace(action, examples=usable)

    def _guide(self, caller: Caller, request: str) -> Guide:
        return sql_guide(self._gate(caller), request, touched(caller, request))

    def _columns(self, caller: Caller, given: Json) -> Columns | None:
        return query_columns(self._gate(caller), str(given["sql"]))

    def selection(self, caller: Caller, given: Json) -> Selection:
        gate = Gate(caller, self.source)
        bind(query := gate.language.query(given["sql"]), gate.scope)
        return Selection(gate, query)

    async def _query(self, context: Context, given: Json) -> Json:
        return await asyncio.to_thread(self._gate(context).query, given["sql"])

    async def _list_columns(self, context: Context, given: Json) -> Json:
        views = await asyncio.to_thread(self._gate(context).sight.views)
        wanted = given.get("table", "")
        try:
            picks = parse_patterns(wanted).picks
        except DefinitionError as error:
            raise InputError(error.message) from None
        rows = [row for row in column_rows(views) if picks(row["table"], row["column"])]
        if wanted and not rows:
            nearest = suggestion(wanted, [view.name for view in views])
            raise InputError(f"No table or column matches '{wanted}'.{nearest}")
        return {"rows": rows, "truncated": False}

    async def _search_schema(self, context: Context, given: Json) -> Json:
        views = await asyncio.to_thread(self._gate(context).sight.views)
        return search_schema(views, given["text"])
