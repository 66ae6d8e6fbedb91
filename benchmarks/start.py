"""The processor time of `deskhand --help`, divided by that of a Python which does nothing.

    python -m benchmarks.start

Both read compiled modules, as they do after an install. They take turns, so that a busy machine
slows them alike.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS = 40
COMMANDS = {
    "python -c pass": [sys.executable, "-c", "pass"],
    "deskhand --help": [str(Path(sys.executable).with_name("deskhand")), "--help"],
}


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        variables = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        _compiling, *rounds = [
            [_seconds(command, variables) for command in COMMANDS.values()]
            for _ in range(ROUNDS + 1)
        ]
    bare, ours = map(statistics.median, zip(*rounds, strict=True))
    for name, seconds in zip(COMMANDS, (bare, ours), strict=True):
        print(f"{name:16}{seconds * 1000:7.1f} ms")
    print(f"{'ratio':16}{ours / bare:7.1f}")


def _seconds(command: list[str], variables: dict[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, env=variables, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    main()
