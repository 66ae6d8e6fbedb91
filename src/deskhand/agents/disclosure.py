"""What one user's call of an action can send to models, and to which."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from sqlglot import exp

from deskhand.agents.tools import AGENT, actions_of
from deskhand.agents.toolset import Tool
from deskhand.calls.dispatch import definition_of
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.definition import ActionDefinition
from deskhand.core.errors import DeskhandError
from deskhand.core.types import Inputs
from deskhand.core.values import Json
from deskhand.data.gate import Gate
from deskhand.data.table import Table
from deskhand.llm.sending import Sender, Sending, destination_of

_HANDED_ON = "What a step or another agent hands to it, which can hold records"


class Disclosure:
    """It errs on the side of too much: a call may send less, and never more."""

    def __init__(self, caller: Caller, action: Action) -> None:
        self._caller, self._workspace, self._action = caller, caller.workspace, action
        self._reached: dict[str, Action] = {}
        self._sendings: list[Sending] = []
        waiting = [action]
        for each in waiting:
            if each.name not in self._reached:
                self._reached[each.name] = each
                waiting += self._visit(each)

    def to_json(self) -> Json:
        others = [each for each in self._reached.values() if each is not self._action]
        own = [each for each in others if each.granted_to(self._caller.principal)]
        told = {
            "action": self._action.name,
            "purpose": definition_of(self._workspace, self._action).description
            or self._action.description,
            "sendings": self._by_destination(),
            "agents": [each.name for each in own if each.kind == AGENT],
            "tools": list(dict.fromkeys(each.owner for each in own if each.kind != AGENT)),
            "tables": self._tables(),
        }
        return dict(self._workspace.secrets().mask(told))

    def _visit(self, action: Action) -> list[Action]:
        """An agent calls only what its user is offered. Other work may run as someone else."""
        owner = definition_of(self._workspace, action)
        sent = list(owner.sendings(self._workspace, action)) if isinstance(owner, Sender) else []
        if action.kind == AGENT and action is not self._action:
            sent = [replace(each, data=[*each.data, _HANDED_ON]) for each in sent]
        self._sendings += sent
        used = self._named([*action.uses, *(name for each in sent for name in each.uses)])
        if action.kind == AGENT:
            used = [each for each in used if self._is_offered(each)]
        parts = [action.before, *_lookups_in(action.inputs), getattr(owner, "lookup", None)]
        return [*used, *self._named(filter(None, parts))]

    def _named(self, names: Iterable[str]) -> list[Action]:
        return [each for name in names for each in actions_of(self._workspace, Tool(action=name))]

    def _is_offered(self, action: Action) -> bool:
        """A remote tool is not asked, and counts even while it is away."""
        if action.describe_in_a_run:
            return action.granted_to(self._caller.principal)
        try:
            return action.offered_to(self._caller) is not None
        except DeskhandError:
            return True

    def _by_destination(self) -> list[Json]:
        merged: dict[object, Json] = {}
        for each in (it for it in self._sendings if it.models):
            first = {"job": each.job, "models": [*map(destination_of, each.models)], "data": []}
            entry = merged.setdefault((each.job, *each.models), first)
            entry["data"] += [said for said in each.data if said not in entry["data"]]
        return list(merged.values())

    def _tables(self) -> list[str]:
        read = {name for each in self._reached.values() for name in self._tables_of(each)}
        read.update(name for each in self._sendings for name in each.tables)
        return sorted(name for name in read if self._caller.principal.grants_on(name, "read"))

    def _tables_of(self, action: Action) -> list[str]:
        owner, declared = definition_of(self._workspace, action), self._workspace.all(Table)
        if owner.kind in _OPEN_ENDED:
            return [each.name for each in declared]
        named = [action.table, getattr(owner, "table", None)]
        named += [getattr(each, "table", None) for each in getattr(owner, "steps", ())]
        named += [each.table for each in getattr(owner, "tables", ())]
        if any(named) or not isinstance(owner, ActionDefinition):
            return [name for name in named if name]
        source = owner.source_used(self._workspace)
        within = [each.name for each in declared if each.source == source]
        if source and isinstance(query := getattr(owner, "query", None), str):
            with suppress(DeskhandError):
                tree = Gate(self._caller, source).language.query(query)
                queried = {each.name.casefold() for each in tree.find_all(exp.Table)}
                return [name for name in within if name.casefold() in queried]
        return within


_OPEN_ENDED = ("python", "audience")
"""Kinds whose definition does not name every table that they read."""


def _lookups_in(inputs: Inputs) -> Iterator[str | None]:
    for each in inputs.values():
        yield each.lookup
        yield from _lookups_in(each.fields or {})
