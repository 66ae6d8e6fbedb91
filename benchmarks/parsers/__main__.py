"""Fuzzes the parsers, and looks for slow regular expressions.

    python -m benchmarks.parsers [--seed N] [--times N] [NAME ...]

A name is a part of a fuzzer's name, or `regexes`. The exit status is 1 where a fault is found.
"""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.parsers import regexes
from benchmarks.parsers.club import Club
from benchmarks.parsers.every import FUZZERS
from benchmarks.parsers.fuzzing import Fuzzer
from tests.support import hasty  # noqa: F401
from tests.support.workspaces import Office

_LONGEST = 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", default=[""])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--times", type=int, default=20, help="the rounds of the short version")
    given = parser.parse_args()
    chosen = [each for each in FUZZERS if any(name in each.name for name in given.names)]
    with tempfile.TemporaryDirectory() as folder, Office(Path(folder).resolve()) as office:
        club = Club(office)
        faults = sum(_fuzz(each, club, given.seed, given.times) for each in chosen)
    if any(name in "regexes" for name in given.names):
        faults += _time_the_regexes(given.seed)
    print(f"{faults} faults, in {time.process_time():.0f} s of processor time")
    raise SystemExit(bool(faults))


def _fuzz(fuzzer: Fuzzer, club: Club, seed: int, times: int) -> int:
    began = time.process_time()
    tally = fuzzer.run(club, seed=seed, times=times, longest=_LONGEST)
    print(
        f"{fuzzer.name}: {tally.valid:,} valid; {tally.accepted:,} mutants accepted and "
        f"{tally.refused:,} refused; {time.process_time() - began:.1f} s",
        flush=True,
    )
    for place, about in tally.faults.items():
        print(f"  FAULT {place}, {about}")
    return len(tally.faults)


def _time_the_regexes(seed: int) -> int:
    uses = list(regexes.uses())
    timed = [each for each in uses if each.name not in regexes.ON_SHORT_TEXTS]
    slow = {each: text for each in timed if (text := regexes.slow_text(each, seed))}
    print(f"regexes: {len(timed)} timed, and {len(uses) - len(timed)} get only short texts")
    for use, text in slow.items():
        print(f"  SLOW {use.name}, in {use.method} of {text}")
    return len(slow)


if __name__ == "__main__":
    main()
