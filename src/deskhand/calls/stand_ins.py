"""The place where an eval swaps an action's work for a stub or a refusal."""

from typing import Self

from deskhand.core.action import Action
from deskhand.core.context import Caller, Services


class StandIns:
    @classmethod
    def for_services(cls, services: Services) -> Self:
        return cls()

    def instead_of(self, caller: Caller, action: Action) -> Action:
        return action
