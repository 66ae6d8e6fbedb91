"""Who gets the model next: the chats in their order, and then the jobs in theirs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._arrivals = count()
        self._waiting: set[tuple[bool, int]] = set()
        self._is_taken = self._have_ended = False

    @contextmanager
    def taken(self, *, for_a_chat: bool) -> Iterator[None]:
        with self._changed:
            self._waiting.add(place := (not for_a_chat, next(self._arrivals)))
            self._changed.wait_for(lambda: self._is_free() and min(self._waiting) == place)
            self._waiting.remove(place)
            self._is_taken = True
        try:
            yield
        finally:
            with self._changed:
                self._is_taken = False
                self._changed.notify_all()

    def end(self, seconds: float) -> bool:
        """Nobody gets another turn. True, the first time, where the present one ends in time."""
        with self._changed:
            is_first, self._have_ended = not self._have_ended, True
            return is_first and self._changed.wait_for(lambda: not self._is_taken, seconds)

    def _is_free(self) -> bool:
        return not (self._is_taken or self._have_ended)
