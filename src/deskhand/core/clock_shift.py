"""How far the `now` that actions see is from the real time. Only an eval sets it."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from deskhand.core.context import Services


@dataclass(frozen=True)
class ClockShift:
    by: timedelta = timedelta()

    @classmethod
    def for_services(cls, services: Services) -> Self:
        return cls()
