"""What an embedding's definition asks for, against the live table and today's roles."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from deskhand.core.context import Caller, Visitor
from deskhand.core.errors import DefinitionError, DeskhandError
from deskhand.core.principal import ADMIN, Grant, Principal
from deskhand.core.scope import CLOCK_NAMES
from deskhand.core.templates import placeholders
from deskhand.core.words import name_words
from deskhand.core.workspace import Workspace
from deskhand.data.role import Role
from deskhand.data.sight import hidden_fields
from deskhand.data.source import Source
from deskhand.llm.embedders import Embedder, Embedders
from deskhand.llm.model import Model
from deskhand.search.catalog import Index, Recipe, fingerprint
from deskhand.search.ranking import names
from deskhand.search.records import Records

if TYPE_CHECKING:
    from deskhand.search.embedding import Embedding

_CHANGE_WORDS = frozenset("updated update modified modification changed change edited".split())
_TIME_WORDS = frozenset("at on last date time datetime timestamp ts dt utc".split())


class Plan:
    """An index serves everyone, so it is made from the whole table, whoever sets that off."""

    def __init__(self, caller: Caller, embedding: "Embedding") -> None:
        self.embedding, self.workspace, self.services = embedding, caller.workspace, caller.services
        admin = Visitor(caller.workspace, Principal(ADMIN), datetime.now(UTC), caller.services)
        self.records = Records(admin, embedding)
        self._table, self._shape = self.records.view.table, self.records.view.shape

    @cached_property
    def fields(self) -> list[str]:
        spelt = (self._table.field_named(f, self._shape.columns) for f in self.embedding.fields)
        return list(dict.fromkeys(spelt))

    @cached_property
    def embedder(self) -> Embedder:
        return self.services[Embedders].of(self.workspace, self.embedding.model)

    @cached_property
    def changed_at(self) -> str | None:
        """The column that says when a row changed: as named, as stamped, or by its name."""
        columns, table = self._shape.columns, self._table
        if not self.embedding.realtime:
            return None
        if self.embedding.changed_at:
            return table.field_named(self.embedding.changed_at, columns)
        stamped = self.records.visible(
            field
            for field, template in table.on_update.items()
            if not set(placeholders(template)).isdisjoint(CLOCK_NAMES)
        )
        named = [name for name, each in columns.items() if _says_when_changed(name, each.type)]
        return next(iter([*stamped, *named]), None)

    @cached_property
    def settings(self) -> str:
        """A change in these needs a comparison with the table, but no new vectors."""
        place = self.workspace.get(Source, self._table.source).url, self._shape.schema
        return fingerprint([*place, self.embedding.where, self.embedding.realtime, self.changed_at])

    def recipe(self, fields: Sequence[str]) -> Recipe:
        key, model = self.records.key, self.embedding.model
        return Recipe(
            keyed_by=f"{self._table.source}.{self._shape.physical}.{key.name} {key.type}",
            fields=list(fields),
            embedder=self.embedder.identity,
            version=names.VERSION,
            chosen_from=self.fields,
            model=model,
            model_id=self.workspace.get(Model, model).id if model else None,
        )

    def recipes_for(self, grants: Iterable[Grant]) -> list[Recipe]:
        """One for each set of fields that these grants show, the largest first."""
        shape = self._shape
        hidden = [shape.holding(hidden_fields(self._table, shape, grant)) for grant in grants]
        shown = {tuple(field for field in self.fields if field not in each) for each in hidden}
        return [self.recipe(each) for each in sorted(shown, key=lambda f: (-len(f), f)) if each]

    @cached_property
    def recipes(self) -> list[Recipe]:
        """Those that admin or any role needs. A role with a broken rule cannot search."""
        grants = [Grant(allow=("read",))]
        for role in self.workspace.all(Role):
            grant = role.tables.get(self._table.name)
            if grant and "read" in grant.allow and self._is_sound(grant):
                grants.append(grant)
        return self.recipes_for(grants)

    def is_due(self, index: Index) -> bool:
        if index.compared_at is None or index.compared_with != self.settings:
            return True
        age = datetime.now(UTC) - datetime.fromisoformat(index.compared_at)
        return age >= self.embedding.period

    def embedder_of(self, recipe: Recipe) -> Embedder | None:
        """The embedder of an earlier recipe, where it can still be had."""
        if recipe.embedder == self.embedder.identity:
            return self.embedder
        try:
            models = [self.workspace.get(Model, recipe.model)] if recipe.model else []
            as_it_was = [(each.model_copy(update={"id": recipe.model_id}), None) for each in models]
            then = Workspace(self.workspace.folder, as_it_was)
            embedder = self.services[Embedders].of(then, recipe.model)
            return embedder if embedder.identity == recipe.embedder else None
        except DeskhandError:
            return None

    def _is_sound(self, grant: Grant) -> bool:
        try:
            hidden_fields(self._table, self._shape, grant)
        except DefinitionError:
            return False
        return True


def _says_when_changed(name: str, type_name: str) -> bool:
    words = {word.removeprefix("last") or word for word in name_words(name)}
    is_named_so = bool(words & _CHANGE_WORDS) and words <= _CHANGE_WORDS | _TIME_WORDS
    is_time = type_name in ("datetime", "date") or bool(words & _TIME_WORDS)
    return is_named_so and is_time and type_name not in ("boolean", "binary", "json")
