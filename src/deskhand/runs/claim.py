"""The right to write a run's journal. Each execution claims it, which voids all earlier claims.

A process that was only frozen is not told that its runs have been taken over. Without this it would
go on, and could reach a write that the other process has made under another step's number.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from deskhand.runs.state import StateAway

_TAKEN_UP = "The run has been taken up anew, and goes on there."


class Claim:
    def __init__(self) -> None:
        self.id = uuid.uuid4().hex[:16]
        self.is_void = False

    def require(self, latest: str | None) -> None:
        self.is_void = self.is_void or latest != self.id
        if self.is_void:
            raise StateAway(_TAKEN_UP)

    @contextmanager
    def void_after_trouble(self) -> Iterator[None]:
        """An action may catch the error. It must then get no further, as after a crash."""
        try:
            yield
        except StateAway:
            self.is_void = True
            raise
