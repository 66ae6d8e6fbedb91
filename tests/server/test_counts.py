import threading
import time
from concurrent.futures import ThreadPoolExecutor

from deskhand.server.counts import Counts


class SlowToStart(threading.Timer):
    def start(self):
        time.sleep(0.02)
        super().start()


def test_requests_at_once_are_each_counted(monkeypatch):
    counts = Counts()
    counts.timer.join()
    monkeypatch.setattr(threading, "Timer", SlowToStart)
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(lambda _: counts.incr("ann", 60), range(8))) == [*range(1, 9)]
