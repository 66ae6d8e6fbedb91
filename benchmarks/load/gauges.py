"""What the processes and their database use, as Linux counts it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from benchmarks.crashes.databases import execute

_PARENT, _OWN_TIMES, _WITH_ENDED_CHILDREN = 1, slice(11, 13), slice(11, 15)


class Gauges:
    def __init__(self, processes: dict[str, int], state: str) -> None:
        self._processes = {name: Path(f"/proc/{each}") for name, each in processes.items()}
        self._postgres = None
        if state.startswith("postgresql"):
            [(about,)] = execute(state, "SELECT pg_read_file('postmaster.pid')")
            self._postgres = about.split()[0]

    def processor_seconds(self) -> dict[str, float]:
        own = {name: _seconds(_figures(e)[_OWN_TIMES]) for name, e in self._processes.items()}
        return own | {"PostgreSQL": self._of_postgres()}

    def used_since(self, before: dict[str, float]) -> dict[str, float]:
        return {name: now - before[name] for name, now in self.processor_seconds().items()}

    def memory(self) -> dict[str, float]:
        """The most that each has held so far."""
        return {f"{name}'s memory, MB": _peak(each) for name, each in self._processes.items()}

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


def _peak(process: Path) -> float:
    return int(re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1]) / 1024


def _seconds(ticks: list[str]) -> float:
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
