"""The `mongo` kind."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.declarations import expanded
from deskhand.core.definition import WithInputs
from deskhand.core.errors import DefinitionError, suggestion
from deskhand.core.problems import KeyPath, Report
from deskhand.core.templates import placeholders
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.gate import Gate
from deskhand.data.mongo.collection import Collection
from deskhand.data.table import Table
from deskhand.records.authored import naming_nothing_hidden

if TYPE_CHECKING:
    from deskhand.data.mongo.session import MongoSession

_STAGE_OF = {
    "filter": "$match",
    "sort": "$sort",
    "skip": "$skip",
    "limit": "$limit",
    "projection": "$project",
}
_NAMES_A_TABLE = {"$lookup": "from", "$graphLookup": "from", "$unionWith": "coll"}


class Mongo(WithInputs):
    """A find or an aggregation in MongoDB's own language. It sees only the caller's documents and
    fields. `${name}` binds a value, which can never become an operator or a field's name."""

    table: str
    """The table, which is a collection, to read."""
    filter: dict[str, Any] = {}
    """For a find: the documents to return. A test whose optional input is left out is dropped."""
    sort: dict[str, int | str] = {}
    """For a find: fields, each with 1 or -1."""
    skip: int | str | None = None
    """For a find: how many documents to pass over."""
    limit: int | str | None = None
    """For a find: the most documents to return."""
    projection: dict[str, Any] = {}
    """For a find: the fields to keep, leave out or work out, as in `$project`."""
    pipeline: tuple[dict[str, Any], ...] = ()
    """For an aggregation: its stages. One that joins names another table of the same source."""

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self.build_action(workspace, self._run, tailor=self._tailor)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        workspace.expect(Table.namespace, self.table, report.at("table"))
        for key in self.model_fields_set & _STAGE_OF.keys() if self.pipeline else ():
            report.at(key).error(f"With `pipeline`, `{key}` belongs in a {_STAGE_OF[key]} stage.")

    def check_live(self, caller: Caller, report: Report) -> None:
        gate = self._gate(caller)
        gate.database.require_usable()
        scope = gate.scope.plus({}, expanded(self.inputs, caller.workspace))
        stages, mistakes = self._stages(), len(report.problems)
        with report.at("table").catching(), self._session(gate) as session:
            for count, place in enumerate(stages, 1):
                with report.at(*place).catching():
                    for path in placeholders(stages[place]):
                        scope.get(path)
                    session.rehearse_pipeline(self.table, list(stages.values())[:count], scope)
                if len(report.problems) > mistakes:
                    return
            self._advise_on_fields(list(gate.sight.view(self.table).shape.columns), report)

    def _advise_on_fields(self, known: list[str], report: Report) -> None:
        """MongoDB takes a misspelt field for one that is missing, and says nothing."""
        named: list[tuple[KeyPath, Any]] = [(("filter",), self.filter), (("sort",), self.sort)]
        named += [(("pipeline", 0, "$match"), first.get("$match")) for first in self.pipeline[:1]]
        tops = {each.partition(".")[0] for each in known}
        for place, fields in named:
            for field in fields or ():
                if not field.startswith("$") and field.partition(".")[0] not in tops:
                    report.at(*place, field).advise(
                        f"No sampled document of {self.table} has '{field}'."
                        + suggestion(field, known)
                    )

    async def _run(self, context: Context, given: Json) -> Json:
        return await asyncio.to_thread(self._read, context, given)

    def _read(self, caller: Caller, given: Json) -> Json:
        gate = self._gate(caller)
        scope = gate.scope.plus(given, caller.workspace.actions[self.name].inputs)
        with naming_nothing_hidden(caller, self.name), self._session(gate) as session:
            return session.aggregate(self.table, self._stages().values(), scope)

    def _stages(self) -> dict[KeyPath, Json]:
        """Each by its place in the definition."""
        if self.pipeline:
            return {("pipeline", position): stage for position, stage in enumerate(self.pipeline)}
        given = {key: getattr(self, key) for key in _STAGE_OF}
        return {(key,): {_STAGE_OF[key]: v} for key, v in given.items() if v not in ({}, None)}

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        tables = {each.lower() for each in (self.table, *_joined_in(self.pipeline))}
        usable = (
            name.lower()
            for each in caller.workspace.all(Table)
            if caller.principal.grants_on(each.name, "read")
            for name in (each.name, each.physical or each.name)
        )
        return action if tables <= set(usable) else None

    def _gate(self, caller: Caller) -> Gate:
        return Gate(caller, caller.workspace.get(Table, self.table).source)

    @contextmanager
    def _session(self, gate: Gate) -> Iterator["MongoSession"]:
        if not isinstance(gate.sight.view(self.table).shape, Collection):
            raise DefinitionError(
                f"{self.table} is in {gate.language.title}, and not in MongoDB. Use `retrieve` or "
                "`sql`."
            )
        with gate.session() as session:
            yield cast("MongoSession", session)


def _joined_in(part: Any) -> Iterator[str]:
    if isinstance(part, list | tuple):
        yield from (table for each in part for table in _joined_in(each))
    elif isinstance(part, dict):
        for stage, key in _NAMES_A_TABLE.items():
            if body := part.get(stage):
                yield str(body.get(key) if isinstance(body, dict) else body)
        yield from _joined_in(list(part.values()))
