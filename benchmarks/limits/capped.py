"""Runs a trial in a forked process, under caps on its memory and its processor time."""

import multiprocessing
import os
import re
import resource
import shutil
import tempfile
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from benchmarks.limits.bench import Bench
from benchmarks.limits.trials import Trial
from deskhand import DeskhandError

MOST_BYTES = 3_000_000_000
"""Of address space, which is well above the memory that is really used."""
MOST_SECONDS = 60
SECONDS_FOR_A_REFUSAL = 10

_MOST_SECONDS_ON_THE_CLOCK = 10 * MOST_SECONDS
_ITSELF_AND_CHILDREN = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
_processes = multiprocessing.get_context("fork")


@dataclass(frozen=True)
class Outcome:
    fault: str | None
    seconds: float = 0
    """Of processor time, for the product's work alone."""
    megabytes: int = 0
    """The most that the process has held so far, with Python and the making of the input."""


def outcomes_of(trial: Trial, state: Path) -> list[Outcome]:
    """Beyond the limit, and then inside it. `state` is an empty one, which takes long to make."""
    with tempfile.TemporaryDirectory() as name:
        shutil.copytree(state, (folder := Path(name).resolve()) / state.name)
        ours, theirs = _processes.Pipe(duplex=False)
        child = _processes.Process(target=_in_the_child, args=(trial, folder, theirs))
        child.start()
        child.join(_MOST_SECONDS_ON_THE_CLOCK)
        child.kill()
        child.join()
        found = []
        while ours.poll():
            found.append(ours.recv())
    return found + [Outcome(f"the process ended with {child.exitcode}")] * bool(child.exitcode)


def _in_the_child(trial: Trial, folder: Path, parent: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    bench = Bench(folder)
    parent.send(tried(trial, bench, is_beyond=True))
    if not trial.only_beyond:
        parent.send(tried(trial, bench, is_beyond=False))
    os._exit(0)


def tried(trial: Trial, bench: Bench, *, is_beyond: bool) -> Outcome:
    work = trial.prepare(bench, trial.figure * (trial.times if is_beyond else 1))
    began = _processor_seconds()
    try:
        was_cut = bool(work()) and trial.is_cut
        fault = None if was_cut == is_beyond else "it was cut" if was_cut else "it was taken whole"
    except DeskhandError as error:
        is_due = is_beyond and not trial.is_cut and error.code != "internal_error"
        fault = None if is_due and _names(error.message, trial.figure) else error.message[:400]
    except MemoryError:
        fault = "it ran out of memory"
    most = max(resource.getrusage(whose).ru_maxrss for whose in _ITSELF_AND_CHILDREN)
    return Outcome(fault, _processor_seconds() - began, most // 1_000)


def _processor_seconds() -> float:
    used = map(resource.getrusage, _ITSELF_AND_CHILDREN)
    return sum(each.ru_utime + each.ru_stime for each in used)


def _names(message: str, figure: int) -> bool:
    figures = re.findall(r"(?<![:\d])\d+(?:,\d{3})*", message)
    return str(figure) in (each.replace(",", "") for each in figures)
