"""What the server and its database use, as Linux counts it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from benchmarks.crashes.databases import execute

_PARENT, _OWN_TIMES, _WITH_ENDED_CHILDREN = 1, slice(11, 13), slice(11, 15)


class Gauges:
    def __init__(self, server: int, state: str) -> None:
        self._server, self._postgres = Path(f"/proc/{server}"), None
        if state.startswith("postgresql"):
            [(about,)] = execute(state, "SELECT pg_read_file('postmaster.pid')")
            self._postgres = about.split()[0]

    def processor_seconds(self) -> tuple[float, float]:
        """So far: the server's, and those of all of PostgreSQL's processes."""
        return _seconds(_figures(self._server)[_OWN_TIMES]), self._of_postgres()

    def megabytes(self) -> float:
        """The most that the server has held in memory."""
        return int(re.search(r"VmHWM:\s*(\d+)", (self._server / "status").read_text())[1]) / 1024

    def _of_postgres(self) -> float:
        seconds = 0.0
        for process in Path("/proc").glob("[0-9]*") if self._postgres else ():
            with suppress(OSError):
                figures = _figures(process)
                if self._postgres in (process.name, figures[_PARENT]):
                    seconds += _seconds(figures[_WITH_ENDED_CHILDREN])
        return seconds


def _figures(process: Path) -> list[str]:
    return (process / "stat").read_text().rpartition(")")[2].split()


def _seconds(ticks: list[str]) -> float:
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
