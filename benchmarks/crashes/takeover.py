"""How long a killed worker's run stands still, with real `deskhand worker` processes."""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.crashes.databases import Databases
from deskhand import Deskhand

_DEFINITIONS = '{kind: python, name: Hang, function: "hang:once"}'
_FUNCTION = """
import pathlib, time

def once():
    mark = pathlib.Path(__file__).with_name("begun")
    if not mark.exists():
        mark.touch()
        time.sleep(600)
"""


def seconds_to_take_over(folder: Path, databases: Databases) -> float:
    """The kill comes just after the first worker's first heartbeat, which is the worst moment."""
    (folder / "hang.yaml").write_text(_DEFINITIONS)
    (folder / "hang.py").write_text(_FUNCTION)
    os.environ["DESKHAND_STATE_URL"] = databases.state
    command = [Path(sys.executable).with_name("deskhand"), "-C", folder, "worker"]
    with Deskhand.open(folder) as desk:
        run = desk.start("Hang").run
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as first:
        while not (folder / "begun").exists() and first.poll() is None:
            time.sleep(0.02)
        first.kill()
    killed_at = time.monotonic()
    with (
        subprocess.Popen(command, stderr=subprocess.DEVNULL) as second,
        Deskhand.open(folder) as desk,
    ):
        while desk.result(run).status == "running" and second.poll() is None:
            time.sleep(0.1)
        seconds = time.monotonic() - killed_at
        second.terminate()
        assert desk.result(run).status == "done"
    return seconds
