"""Work that `deskhand worker` does without being asked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING

from deskhand.core.values import Json

if TYPE_CHECKING:
    from deskhand.core.context import Caller


@dataclass(frozen=True)
class Chore:
    """An action that one of the workers runs as admin, at most once in each period."""

    action: str
    every: timedelta
    input: Json = field(default_factory=dict)
    needed: Callable[["Caller"], bool] | None = None
    """A cheap test that comes first, so that a period with nothing to do leaves no run."""
