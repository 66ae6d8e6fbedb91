"""Where the limits on rate keep their counts."""

import threading

from limits.storage import MemoryStorage


class Counts(MemoryStorage):
    """Two threads that count at once can make MemoryStorage start one timer twice, and fail."""

    STORAGE_SCHEME = ["deskhand-memory"]

    def __init__(self) -> None:
        super().__init__()
        self._counting = threading.Lock()

    def incr(self, key: str, expiry: float, amount: int = 1) -> int:
        with self._counting:
            return super().incr(key, expiry, amount)

    def decr(self, key: str, amount: int = 1) -> int:
        with self._counting:
            return super().decr(key, amount)
