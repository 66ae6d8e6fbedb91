import threading
import time
from concurrent.futures import ThreadPoolExecutor

from deskhand.server.counts import Counts


class SlowToGo(threading.Timer):
    """Other threads get their turn while an ended timer is being replaced."""

    def __del__(self):
        time.sleep(0.005)


def test_requests_at_once_are_each_counted(monkeypatch):
    monkeypatch.setattr(threading, "Timer", SlowToGo)
    counts = Counts()
    counts.timer.join()
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(lambda _: counts.incr("ann", 60), range(8))) == [*range(1, 9)]
