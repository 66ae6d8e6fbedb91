"""The `search` kind."""

from collections.abc import Iterable
from functools import partial

from deskhand.core.action import Action
from deskhand.core.context import Caller, Context
from deskhand.core.definition import ActionDefinition
from deskhand.core.errors import DefinitionError, QueryError, Refused
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.rewriting import select_from
from deskhand.llm.sending import Sending
from deskhand.search.embedding import Embedding
from deskhand.search.finding import Finder
from deskhand.search.records import Records
from deskhand.search.syncing import Watch
from deskhand.search.upkeep import watched

DEFAULT_ROWS = 10
MAX_ROWS = 100
MAX_TEXT_CHARACTERS = 1_000

_INPUTS = {
    "text": Input(description="The name, number or code to look for.", max=MAX_TEXT_CHARACTERS),
    "limit": Input(
        type="integer",
        description="The most records to return.",
        required=False,
        default=DEFAULT_ROWS,
        min=1,
        max=MAX_ROWS,
    ),
    "only_exact": Input(
        type="boolean",
        description="Whether to match only the key and the exact fields.",
        required=False,
    ),
}
_COLUMNS = {"key": None, "label": "string", "score": "decimal", "exact": "boolean"}


class Search(ActionDefinition):
    """Finds a table's records by name, number or code. It takes `text` and `limit`, and returns
    rows of `key`, `label`, `score` and `exact`, the best first."""

    embedding: str
    """The embedding to search."""
    exact: Many[str] = ()
    """Fields that match when they equal the text, in any case. The key always does."""
    where: Many[str] = ()
    """SQL conditions that must all hold. They may use the user's name and attributes."""
    show: Many[str] = ()
    """Fields that follow the name in a label, to tell records apart. They are not searched."""

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        return _INPUTS

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        table = workspace.get(Embedding, self.embedding).table
        description = self.description or f"Finds a record of {table} by its name or key."
        yield self.build_action(
            workspace,
            self._run,
            tailor=self._tailor,
            description=description,
            table=table,
            columns=lambda caller, given: _COLUMNS,
        )

    def sendings(self, workspace: Workspace, action: Action) -> Iterable[Sending]:
        embedding = workspace.get(Embedding, self.embedding)
        data = ("The words that are searched for", "The names of the records that are searched")
        yield Sending.to_embed(workspace, embedding.model, *data)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        workspace.expect(Embedding.namespace, self.embedding, report.at("embedding"))

    def check_live(self, caller: Caller, report: Report) -> None:
        records = self._records(caller)
        view, gate = records.view, records.gate
        gate.database.require_usable()
        for key, fields in (("exact", self.exact), ("show", self.show)):
            for position, name in enumerate(fields):
                with report.at(key, position).catching():
                    view.table.field_named(name, view.fields)
        for position, line in enumerate(self.where):
            with report.at("where", position).catching():
                condition = gate.language.expression(line)
                gate.rehearse(select_from(view.name).where(condition), gate.scope)

    async def _run(self, context: Context, given: Json) -> Json:
        # Progress counts the rows of the whole table.
        tell = context.principal.is_admin
        return await watched(context, partial(self._find, context, given), tell=tell)

    def _find(self, caller: Caller, given: Json, watch: Watch) -> Json:
        records = self._records(caller)
        if not caller.principal.is_admin and not self._is_covered(records):
            raise Refused(
                f"{self.name} uses data that the roles of {caller.principal.name} do not cover."
            )
        finder = Finder(caller, self, records, given["text"])
        limit, only_exact = given.get("limit") or DEFAULT_ROWS, bool(given.get("only_exact"))
        return finder.find(limit, watch, only_exact=only_exact)

    def _tailor(self, caller: Caller, action: Action) -> Action | None:
        table = caller.workspace.get(Embedding, self.embedding).table
        try:
            is_readable = bool(caller.principal.grants_on(table, "read"))
            return action if is_readable and self._is_covered(self._records(caller)) else None
        except (QueryError, DefinitionError):
            return None

    def _is_covered(self, records: Records) -> bool:
        """Whether the caller may see the key, and all that the filter names."""
        view, gate = records.view, records.gate
        if not view.fields or records.key.name not in view.fields:
            return False
        lines = map(gate.language.expression, self.where)
        return all(gate.knows_every_name(select_from(view.name).where(line)) for line in lines)

    def _records(self, caller: Caller) -> Records:
        return Records(caller, caller.workspace.get(Embedding, self.embedding), self.where)
