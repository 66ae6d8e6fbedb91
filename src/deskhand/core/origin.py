"""How a run that nobody waits for came about."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskhand.core.values import Json


@dataclass(frozen=True)
class Origin:
    started_by: str | None = None
    """The person whose doing it is, where that is not the user whom it runs as."""
    run: str | None = None
    """The run that queued it, or whose write set it off."""
    depth: int = 0
    """How many such runs lead to it."""
    triggers: Sequence[str] = ()
    """The triggers that fired on the way to it, the earliest first."""
    case: str | None = None
    """The case that it works for."""
    quiet: bool = False
    """Its end is worth a notification only where it fails."""
    trial: Json | None = None
    """For a builder's try: the fields of `runs.trial.Trial`."""
