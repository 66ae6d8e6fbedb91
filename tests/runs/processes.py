"""Commands and workers that a test starts, and signals or waits for later."""

import subprocess
import threading
import time
from contextlib import contextmanager

from tests.support.workspaces import COMMAND


@contextmanager
def started(office, *arguments):
    command = [COMMAND, "-C", office.folder, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


@contextmanager
def working(desk):
    stop = threading.Event()
    worker = threading.Thread(target=desk.work, args=(stop,))
    worker.start()
    try:
        yield
    finally:
        stop.set()
        worker.join()


def ended(desk, run):
    wait_until(lambda: desk.result(run).status != "running")
    return desk.result(run)
