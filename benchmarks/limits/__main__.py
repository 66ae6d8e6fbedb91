"""Tries the limits of docs/limits.md, each in a process with capped memory and time.

    python -m benchmarks.limits [WORDS ...]

With words, only the trials with one in their name or module are run. The exit status is 1 where an
input inside a limit fails, or one beyond it is not refused or cut as the docs say.
"""

import argparse
import multiprocessing
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.limits.bench import ECHO, Bench
from benchmarks.limits.capped import MOST_BYTES, SECONDS_FOR_A_REFUSAL, Outcome, outcomes_of
from benchmarks.limits.every import TRIALS
from benchmarks.limits.trials import Trial, stated
from benchmarks.limits.untried import UNTRIED
from deskhand.core.kinds import kinds

_IMPORTED_ONCE = ("deskhand.runs.durable", "deskhand.flows.bpmn.running", "tests.support.hasty")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("words", nargs="*")
    words = parser.parse_args().words
    chosen = [each for each in TRIALS if not words or any(map(each.is_called, words))]
    kinds()
    for module in _IMPORTED_ONCE:
        import_module(module)
    with tempfile.TemporaryDirectory() as folder:
        state = _empty_state(Path(folder).resolve())
        _insist_on_the_cap(state)
        faults = sum(_report(each, outcomes_of(each, state)) for each in chosen)
    tried = {each.limit for each in chosen}
    print(f"{len(chosen)} trials of {len(tried)} of the {len(stated())} limits: {faults} failed")
    if not words:
        _list_the_untried()
    raise SystemExit(bool(faults))


def _list_the_untried() -> None:
    print(f"{len(UNTRIED)} limits are not tried:")
    for limit, (reason, test) in UNTRIED.items():
        print(f"  {limit}: {reason}; {f'see tests/{test}' if test else 'no test is known'}")


def _empty_state(folder: Path) -> Path:
    """Made in another process, since one that forks must have no threads."""

    def make() -> None:
        with Bench(folder) as bench:
            bench.define(ECHO).desk.recover()

    (maker := multiprocessing.get_context("fork").Process(target=make)).start()
    maker.join()
    return folder / ".deskhand"


def _insist_on_the_cap(state: Path) -> None:
    greedy = Trial(TRIALS[0].limit, lambda *_: lambda: bytearray(MOST_BYTES), 1, False, True)
    if outcomes_of(greedy, state)[0].fault != "it ran out of memory":
        raise SystemExit("This system does not cap a process's memory. Use Linux.")


def _report(trial: Trial, outcomes: list[Outcome]) -> bool:
    sides = dict(zip((f"{trial.times:,} times", "inside"), outcomes, strict=False))
    figures = (f"{side} {each.seconds:.2f} s, {each.megabytes} MB" for side, each in sides.items())
    faults = [f"{side}: {each.fault}" for side, each in sides.items() if each.fault]
    # Some limits show only as the input is read, which takes as long as for one inside them.
    allowed = max([SECONDS_FOR_A_REFUSAL, *(each.seconds for each in outcomes[1:])])
    faults += ["the refusal was slow"] * (outcomes[0].seconds > allowed)
    print(f"{trial.name}: {'; '.join(figures)}", *faults, sep="\n  FAULT ", flush=True)
    return bool(faults)


if __name__ == "__main__":
    main()
