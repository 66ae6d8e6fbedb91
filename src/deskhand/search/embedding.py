"""The `embedding` kind."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial

from pydantic import Field

from deskhand.core.action import Action
from deskhand.core.chore import Chore
from deskhand.core.context import Caller, Context
from deskhand.core.definition import ActionDefinition, Definition
from deskhand.core.errors import DefinitionError
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.rewriting import select_from
from deskhand.data.shape import Column
from deskhand.data.sight import View
from deskhand.data.table import Table
from deskhand.llm.embedders import check_embedding_model
from deskhand.llm.sending import Sending
from deskhand.search.catalog import Catalog, Index
from deskhand.search.field_advice import advise_on_fields
from deskhand.search.plan import Plan
from deskhand.search.recent import Recent, recent_changes
from deskhand.search.records import Records, key_of
from deskhand.search.syncing import Sync, Watch
from deskhand.search.upkeep import watched

_DAILY, _WITH_REALTIME = timedelta(days=1), timedelta(minutes=5)
_CATCH_UP_EVERY = timedelta(seconds=10)


class Embedding(Definition):
    """Vectors of a table's records, for a `search` to use. It offers the administrator
    `NAME.sync`, and with `realtime` also `NAME.catch_up`."""

    namespace = "embedding"
    name_pattern = ActionDefinition.name_pattern
    # All runs share its index, so one that waited must not bring back an earlier definition.
    read_afresh = True

    table: str
    """The table. Its key must be one field."""
    fields: Many[str]
    """The fields that name a record. Joined by spaces, they are its text and its label."""
    where: Many[str] = ()
    """SQL conditions that a record must meet to be found. They see whole tables, and no user."""
    model: str | None = None
    """A `model` that makes embeddings. By default, the embedded MiniLM."""
    realtime: bool = False
    """Whether a search first catches up with what has changed."""
    changed_at: str | None = None
    """For `realtime`: the field that says when a row last changed. By default, one that the
    table's `on_update` stamps with the time, or one with a name such as `updated_at`."""
    compare_every: float | None = Field(None, ge=1, le=31_622_400)
    """Seconds between comparisons with the whole table. By default, a day, or five minutes with
    `realtime`."""

    @property
    def period(self) -> timedelta:
        usual = _WITH_REALTIME if self.realtime else _DAILY
        return timedelta(seconds=self.compare_every) if self.compare_every else usual

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        yield self._action("sync", "Embeds what has changed in {}.", _everything)
        if self.realtime:
            yield self._action("catch_up", "Embeds the latest changes to {}.", _catch_up)

    def chores(self, workspace: Workspace) -> Iterable[Chore]:
        yield Chore(f"{self.name}.sync", self.period)
        if self.realtime:
            yield Chore(f"{self.name}.catch_up", _CATCH_UP_EVERY, needed=self._is_behind)

    def sendings(self, workspace: Workspace, action: Action) -> Iterable[Sending]:
        data = f"Of each record of {self.table}: {', '.join(self.fields)}"
        yield Sending.to_embed(workspace, self.model, data)

    def check(self, workspace: Workspace, report: Report) -> None:
        workspace.expect(Table.namespace, self.table, report.at("table"))
        if self.model is not None:
            check_embedding_model(workspace, self.model, report.at("model"))
        if not self.fields:
            report.at("fields").error("`fields` is empty. List the fields that name a record.")
        if self.changed_at and not self.realtime:
            report.at("changed_at").advise("`changed_at` is used only with `realtime: true`.")
        for other in workspace.all(ActionDefinition):
            if other.name == self.name and other.kind == "documents":
                report.at("name").error(
                    f"The documents '{self.name}' offer {self.name}.sync too. Rename one of them."
                )

    def check_live(self, caller: Caller, report: Report) -> None:
        records = Records(caller, self)
        view, gate = records.view, records.gate
        gate.database.require_usable()
        with report.at("table").catching():
            key_of(view)
        columns = {}
        for position, name in enumerate(self.fields):
            with report.at("fields", position).catching():
                columns[position] = _searchable(view, name)
        advise_on_fields(records, columns, report.at("fields"))
        with report.at("changed_at").catching():
            if self.changed_at:
                view.table.field_named(self.changed_at, view.fields)
        for position, line in enumerate(self.where):
            with report.at("where", position).catching():
                gate.rehearse(select_from(self.table).where(records.rule(line)), gate.scope)

    def _action(self, name: str, does: str, work: Callable[[Plan, Sync], None]) -> Action:
        def carry_out(context: Context, watch: Watch) -> Json:
            plan = Plan(context, self)
            sync = Sync(plan, watch)
            work(plan, sync)
            return dict(sync.counts)

        async def run(context: Context, given: Json) -> Json:
            return await watched(context, partial(carry_out, context), tell=True)

        description = does.format(self.table)
        return Action(f"{self.name}.{name}", self.kind, description, {}, run, administrative=True)

    def _is_behind(self, caller: Caller) -> bool:
        plan = Plan(caller, self)
        sync = Sync(plan, Watch())
        return any(not recent.is_whole or sync.behind(i, recent) for i, recent in _recent(plan))


def _everything(plan: Plan, sync: Sync) -> None:
    sync.everything()


def _catch_up(plan: Plan, sync: Sync) -> None:
    for index, recent in _recent(plan):
        sync.catch_up(index, recent)


def _recent(plan: Plan) -> Iterable[tuple[Index, Recent]]:
    for index in Catalog(plan.services).of(plan.embedding.name).values():
        if index.recipe in plan.recipes and index.compared_with == plan.settings:
            yield index, recent_changes(plan, index)


def _searchable(view: View, field: str) -> Column:
    column = view.shape.columns[view.table.field_named(field, view.fields)]
    if column.type == "binary":
        raise DefinitionError(f"{column.name} holds bytes, which are no text to search.")
    return column
