"""One validated, immutable snapshot of a folder of definitions."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from deskhand.core.action import Action, Actions
from deskhand.core.definition import ACTION, Definition
from deskhand.core.environment import Secrets, state_secrets
from deskhand.core.errors import DefinitionError, DeskhandError, suggestion
from deskhand.core.kinds import kinds
from deskhand.core.problems import Document, Report
from deskhand.core.values import Json, plain, to_text

D = TypeVar("D", bound=Definition)


class Workspace:
    def __init__(
        self,
        folder: Path,
        entries: Iterable[tuple[Definition, Document | None]],
        broken: Iterable[tuple[str, str]] = (),
    ) -> None:
        """`broken` names definitions that failed to load, so that references to them pass."""
        self.folder = folder
        self._entries = {(each.namespace, each.name): (each, origin) for each, origin in entries}
        self._broken = set(broken)
        self._by_kind: dict[type, list[Any]] = {}

    def __iter__(self) -> Iterator[Definition]:
        return (definition for definition, _ in self._entries.values())

    def written(self) -> Iterator[tuple[Definition, Document]]:
        """The definitions that come from files, with where they stand."""
        return ((each, origin) for each, origin in self._entries.values() if origin)

    def all(self, kind: type[D]) -> list[D]:
        if kind not in self._by_kind:
            self._by_kind[kind] = [each for each in self if isinstance(each, kind)]
        return list(self._by_kind[kind])

    def names(self, namespace: str) -> list[str]:
        return [name for space, name in (*self._entries, *self._broken) if space == namespace]

    def named(self, namespace: str, name: str) -> Definition:
        if (namespace, name) not in self._entries:
            raise DefinitionError(self._missing(namespace, name), code="broken_reference")
        return self._entries[namespace, name][0]

    def get(self, kind: type[D], name: str) -> D:
        return cast(D, self.named(kind.namespace, name))

    def expect(self, namespace: str, name: str, report: Report) -> bool:
        """Report a dangling reference. True where the definition is there to be used."""
        if name not in self.names(namespace):
            report.error(self._missing(namespace, name))
        return (namespace, name) in self._entries

    def expect_action(self, name: str, report: Report) -> bool:
        """Like `expect`, and an operation such as `Shop.query` counts too."""
        owner = name.partition(".")[0]
        is_unbuilt = owner in self.names(ACTION) and owner not in self.actions_by_owner
        if name in self.actions or name == owner or is_unbuilt:
            return name in self.actions or self.expect(ACTION, owner, report)
        report.error(f"There is no action '{name}'.{suggestion(name, self.actions)}")
        return False

    def _missing(self, namespace: str, name: str) -> str:
        return f"There is no {namespace} '{name}'.{suggestion(name, self.names(namespace))}"

    @cached_property
    def actions(self) -> Actions:
        actions = {}
        for definition in self:
            # A definition that cannot build its actions says why in its own check.
            with suppress(DeskhandError):
                actions.update({action.name: action for action in definition.listed_actions(self)})
        return actions

    @cached_property
    def actions_by_owner(self) -> dict[str, list[Action]]:
        owned: dict[str, list[Action]] = {}
        for action in self.actions.values():
            owned.setdefault(action.owner, []).append(action)
        return owned

    def secrets(self) -> Secrets:
        ambient = [secret for kind in kinds().values() for secret in kind.ambient_secrets()]
        defined = [secret for each in self for secret in each.secrets()]
        return Secrets([*ambient, *defined, *state_secrets()])

    @cached_property
    def snapshot(self) -> list[Json]:
        """The documents that a run keeps."""
        return [plain(origin.data) for each, origin in self.written() if not each.read_afresh]

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(to_text(self.snapshot).encode()).hexdigest()[:16]
