"""The `budget` kind."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Self

import sqlalchemy as sa
from pydantic import Field, model_validator

from deskhand.core.context import Caller
from deskhand.core.definition import ACTION, Definition
from deskhand.core.errors import DefinitionError, DeskhandError, nearest
from deskhand.core.problems import Report
from deskhand.core.settings import Many, as_list
from deskhand.core.workspace import Workspace
from deskhand.llm.alias import check_model_name, every_model_for, models_for, price_of
from deskhand.llm.model import Model
from deskhand.llm.price import Amount
from deskhand.llm.usage.tallies import ModelCall, Per, lists_any, tallies, used
from deskhand.runs.state import State

AGENT = "agent"

_SELECTORS = ("users", "roles", "agents", "models")
_RENEWAL = {
    "run": "Ask for less at once.",
    "day": "It starts again at midnight UTC.",
    "month": "It starts again with the next month, in UTC.",
}


class BudgetExceeded(DeskhandError):
    """Of no family that an agent tries to mend, or that an alias falls back from."""

    code = "budget_exceeded"


class Budget(Definition):
    """A limit on what models may use. Once it is reached, a run fails at its next call of a model.
    It covers every call, unless `users`, `roles`, `agents` or `models` narrow it."""

    namespace = "budget"
    read_afresh = True

    per: Per
    """When it starts again. Days and months are those of UTC."""
    tokens: int | None = Field(None, ge=0)
    """The most tokens, of prompts and replies together."""
    cost: Amount | None = None
    """The most that the calls may cost, in the currency of the models' prices."""
    users: Many[str] = ()
    """It covers only these users, and the members of `roles`."""
    roles: Many[str] = ()
    """It covers only the members of these roles, and `users`."""
    each_user: bool = False
    """Whether each user has the whole amount. Otherwise all whom it covers share it."""
    agents: Many[str] = ()
    """It covers only these agents, with the agents and actions that they call."""
    models: Many[str] = ()
    """It covers only these models, or the models of these aliases."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"tokens", "cost", *_SELECTORS}

    @model_validator(mode="after")
    def _limits_something(self) -> Self:
        if self.tokens is None and self.cost is None:
            raise ValueError("A budget needs `tokens`, `cost` or both.")
        for key in _SELECTORS:
            if key in self.model_fields_set and not getattr(self, key):
                raise ValueError(f"'{key}' is empty. Name some, or take the key out to cover all.")
        return self

    def covers(self, workspace: Workspace, call: ModelCall) -> bool:
        is_named = call.user in self.users or not {*self.roles}.isdisjoint(call.roles)
        return (
            (is_named or not (self.users or self.roles))
            and (not self.agents or not {*self.agents}.isdisjoint(call.agents))
            and (not self.models or call.model in self._models(workspace))
        )

    def refuse_if_used_up(self, caller: Caller, call: ModelCall) -> None:
        so_far = used(caller.services[State], *self._counted(caller.workspace, call))
        if self.tokens is not None and so_far.tokens >= self.tokens:
            raise self._used_up(f"{self.tokens:,} tokens")
        if self.cost is not None and so_far.known_cost >= self.cost:
            raise self._used_up(f"a cost of {self.cost:,f}")

    def refuse_unpriced(self, model: str) -> None:
        """Such a model's calls would pass as free."""
        if self.cost is not None:
            raise DefinitionError(
                f"The budget {self.name} limits cost, and {model} has no price. Define a `model` "
                "with that provider and id and a `price`, or limit tokens."
            )

    def check(self, workspace: Workspace, report: Report) -> None:
        for position, name in enumerate(self.roles):
            workspace.expect("role", name, report.at("roles", position))
        for position, name in enumerate(self.agents):
            _check_agent(workspace, name, report.at("agents", position))
        for position, name in enumerate(self.models):
            with report.at("models", position).catching():
                check_model_name(workspace, name)
        for position, name in enumerate(self.users):
            _check_user(workspace, name, report.at("users", position))

    def check_live(self, caller: Caller, report: Report) -> None:
        """Not at every load, since the environment has a say in which models are asked."""
        for model in self._models_asked(caller.workspace):
            if price_of(caller.workspace, model) is None:
                with report.at("cost").catching():
                    self.refuse_unpriced(model.label)

    def _models(self, workspace: Workspace) -> set[str]:
        return {each.label for name in self.models for each in every_model_for(workspace, name)}

    def _models_asked(self, workspace: Workspace) -> Iterator[Model]:
        """By the agents and other actions that it covers."""
        with suppress(DefinitionError):  # A wrong name is reported where it stands.
            for name in self._model_names(workspace):
                for model in models_for(workspace, name):
                    if not self.models or model.label in self._models(workspace):
                        yield model

    def _model_names(self, workspace: Workspace) -> Iterator[str]:
        reached = list(self.agents or workspace.actions)
        for action in (workspace.actions[name] for name in reached if name in workspace.actions):
            reached += [name for name in action.uses if name not in reached]
            yield from _metered_models_of(workspace, action.owner)

    def _counted(self, workspace: Workspace, call: ModelCall) -> Iterator[sa.ColumnElement[bool]]:
        yield (tallies.c.per == self.per) & (tallies.c.period == call.periods[self.per])
        if self.each_user:
            yield tallies.c.user_name == call.user
        elif self.users or self.roles:
            yield tallies.c.user_name.in_(self.users) | lists_any(tallies.c.roles, self.roles)
        if self.agents:
            yield lists_any(tallies.c.agents, self.agents)
        if self.models:
            yield tallies.c.model.in_(self._models(workspace))

    def _used_up(self, amount: str) -> BudgetExceeded:
        each = " for each user" if self.each_user else ""
        return BudgetExceeded(
            f"The budget {self.name} is used up: it allows {amount} a {self.per}{each}. "
            + _RENEWAL[self.per]
        )


def _check_user(workspace: Workspace, name: str, report: Report) -> None:
    """The people of an identity provider have no definitions."""
    if not workspace.names("identity_provider"):
        workspace.expect("user", name, report)
    elif name not in (known := workspace.names("user")):
        meant = f" Did you mean '{close}'?" if (close := nearest(name, known)) else ""
        report.advise(
            f"{name} is no `user`, so it covers only a person of exactly this name.{meant}"
        )


def _check_agent(workspace: Workspace, name: str, report: Report) -> None:
    action = workspace.actions.get(name)
    if workspace.expect(ACTION, name, report) and not (action and action.kind == AGENT):
        report.error(f"{name} is not an agent.")


def _metered_models_of(workspace: Workspace, name: str) -> Iterable[str]:
    definition = workspace.named(ACTION, name)
    named = None if definition.kind == "embedding" else getattr(definition, "model", None)
    return filter(None, as_list(named))
