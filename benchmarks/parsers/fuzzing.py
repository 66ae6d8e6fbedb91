"""Plays seeded rounds against a parser, and judges what it does with each input."""

import signal
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Any

from benchmarks.parsers.club import Club
from benchmarks.parsers.mutation import Mutator
from deskhand import DeskhandError

SECONDS_FOR_AN_INPUT = 10
"""Of processor time, so a busy machine makes no difference."""


class Hang(BaseException):
    """No Exception, which the product could catch."""


@contextmanager
def stopped_after(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise Hang(f"still at work after {seconds} s")

    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


@dataclass
class Tally:
    valid: int = 0
    accepted: int = 0
    refused: int = 0
    faults: dict[str, str] = field(default_factory=dict)
    """For each place that failed, the first round that showed it."""


class Round:
    def __init__(self, chance: Random, longest: int, club: Club, tally: Tally) -> None:
        self.chance, self.mutate, self.club = chance, Mutator(chance, longest), club
        self._tally = tally
        self.given: Any = None

    def valid(self, read: Callable[..., Any], given: Any, *more: Any) -> Any:
        """What a parser makes of an input that it must accept."""
        self.given = given
        self._tally.valid += 1
        with stopped_after(SECONDS_FOR_AN_INPUT):
            return read(given, *more)

    def mutant(self, read: Callable[..., Any], given: Any, *more: Any) -> Any:
        """The same for one that it may refuse, which gives None."""
        self.given = given
        try:
            with stopped_after(SECONDS_FOR_AN_INPUT):
                value = read(given, *more)
        except DeskhandError as error:
            if error.code == "internal_error" or not error.message.strip():
                raise
            self._tally.refused += 1
            return None
        self._tally.accepted += 1
        return value


@dataclass(frozen=True)
class Fuzzer:
    name: str
    play: Callable[[Round], None]
    rounds: int
    """In the short version."""

    def run(self, club: Club, *, seed: int = 1, times: int = 1, longest: int = 3_000) -> Tally:
        """`longest` is the number of characters to which a mutation may repeat a part."""
        tally = Tally()
        for number in range(self.rounds * times):
            one = Round(Random(f"{self.name} {seed} {number}"), longest, club, tally)
            try:
                self.play(one)
            except (Exception, Hang) as fault:
                about = f"round {number}: {str(fault)[:300]!a}, for {ascii(one.given)[:600]}"
                tally.faults.setdefault(_place_of(fault), about)
        return tally


def _place_of(fault: BaseException) -> str:
    frames = traceback.extract_tb(fault.__traceback__)
    own = [each for each in frames if "/deskhand/" in each.filename] or frames
    return f"{type(fault).__name__} at {own[-1].filename.rpartition('/')[2]}:{own[-1].lineno}"


def as_a_setting(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """A setting's validator refuses with a ValueError. Python's own are no sentences."""

    def validate(text: str) -> Any:
        try:
            return read(text)
        except ValueError as error:
            if not str(error).endswith((".", "?")):
                raise
            raise DeskhandError(str(error)) from None

    return validate
