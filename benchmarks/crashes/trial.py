"""Kills and freezes processes at random moments, lets the rest finish, and audits the books."""

import ctypes
import multiprocessing
import os
import random
import shutil
import signal
import threading
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchmarks.crashes import staff
from benchmarks.crashes.databases import Databases, execute

PROCESSES = 3
_KILLS_A_RESTART, _KILLS_A_FREEZE = 20, 5
_SECONDS_TO_FINISH = 120

_processes = multiprocessing.get_context("forkserver")


@dataclass(frozen=True)
class Audit:
    kills: int
    freezes: int
    restarts: int
    jobs: int
    entries: int
    taken_over: int
    retried: int
    lost: list[tuple[str, str]]
    doubled: list[tuple[str, str]]
    not_done: list[tuple[str, str, str]]


class Trial:
    def __init__(self, folder: Path, databases: Databases, seed: int) -> None:
        self._folder, self._databases, self._random = folder, databases, random.Random(seed)
        self._board = staff.Board(
            places=_processes.RawArray(ctypes.c_int, PROCESSES * staff.CLERKS_A_PROCESS),
            are_at_work=_processes.RawArray(ctypes.c_bool, PROCESSES),
            is_closing=_processes.RawValue(ctypes.c_bool, False),
        )
        self._running: dict[int, multiprocessing.Process] = {}
        self._thaws: list[threading.Timer] = []
        self._faults: Counter[str] = Counter()

    def play(self, kills: int) -> Audit:
        self._set_up()
        try:
            for slot in range(PROCESSES):
                self._replace(slot)
            _wait_until(lambda: max(self._board.places) > 1)
            for left in reversed(range(kills)):
                self._do_harm(left)
            self._board.is_closing.value = True
            _wait_until(self._has_settled)
        finally:
            for thaw in self._thaws:
                thaw.join()
            for process in self._running.values():
                process.kill()
                process.join()
        return self._audit()

    def _set_up(self) -> None:
        shutil.copy(Path(__file__).with_name("workspace.yaml"), self._folder)
        (self._folder / "retried.log").touch()
        key = f"id {'SERIAL' if self._databases.restart else 'INTEGER'} PRIMARY KEY"
        execute(self._databases.books, f"CREATE TABLE entries ({key}, job TEXT, part TEXT)")
        execute(self._databases.books, f"CREATE TABLE orders ({key}, job TEXT)")

    def _do_harm(self, kills_left: int) -> None:
        killed, frozen = self._random.sample(range(PROCESSES), 2)
        _wait_until(lambda: self._board.are_at_work[killed])
        time.sleep(self._random.uniform(0, 1.5))
        self._replace(killed)
        self._faults["kills"] += 1
        if kills_left % _KILLS_A_FREEZE == 1:
            self._freeze(self._running[frozen])
        if kills_left % _KILLS_A_RESTART == 2 and self._databases.restart:
            self._databases.restart()
            self._faults["restarts"] += 1

    def _freeze(self, process: multiprocessing.Process) -> None:
        os.kill(process.pid, signal.SIGSTOP)
        seconds = staff.SECONDS_TO_BE_MISSED * self._random.uniform(1.5, 3)
        self._thaws.append(threading.Timer(seconds, _thaw, [process]))
        self._thaws[-1].start()
        self._faults["freezes"] += 1

    def _replace(self, slot: int) -> None:
        if slot in self._running:
            self._running[slot].kill()
            self._running[slot].join()
        urls = {"BOOKS_URL": self._databases.books, "DESKHAND_STATE_URL": self._databases.state}
        self._board.are_at_work[slot] = False
        given = self._folder, urls, slot, self._board
        self._running[slot] = _processes.Process(target=staff.be_a_process, args=given)
        self._running[slot].start()

    def _has_settled(self) -> bool:
        if any(place % 2 for place in self._board.places):
            return False
        return not self._not_done() and not self._expected() - self._entries()

    def _expected(self) -> Counter[tuple[str, str]]:
        begun = [(clerk, (place + 1) // 2) for clerk, place in enumerate(self._board.places)]
        jobs = [staff.job_name(clerk, n) for clerk, count in begun for n in range(count)]
        return Counter((job, part) for job in jobs for part in staff.PARTS)

    def _entries(self) -> Counter[tuple[str, str]]:
        return Counter(execute(self._databases.books, "SELECT job, part FROM entries"))

    def _not_done(self) -> list[tuple[str, str, str]]:
        query = "SELECT id, status, error FROM deskhand_runs WHERE status <> 'done'"
        return execute(self._databases.state, query)

    def _audit(self) -> Audit:
        expected, entries = self._expected(), self._entries()
        segments = "dbos.workflow_status" if self._databases.restart else "workflow_status"
        again = f"SELECT count(*) FROM {segments} WHERE recovery_attempts > 1"
        return Audit(
            *(self._faults[each] for each in ("kills", "freezes", "restarts")),
            jobs=len(expected) // len(staff.PARTS),
            entries=entries.total(),
            taken_over=execute(self._databases.state, again)[0][0],
            retried=len(set((self._folder / "retried.log").read_text().split())),
            lost=[*expected - entries],
            doubled=[*entries - expected],
            not_done=self._not_done(),
        )


def _thaw(process: multiprocessing.Process) -> None:
    if process.is_alive():
        os.kill(process.pid, signal.SIGCONT)


def _wait_until(condition) -> None:
    """What has not happened by then shows in the audit."""
    give_up_at = time.monotonic() + _SECONDS_TO_FINISH
    while not condition() and time.monotonic() < give_up_at:
        time.sleep(0.2)
