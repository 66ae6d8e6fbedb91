"""Processor time for four tool calls and an answer, on an instant model, beside LangGraph.

    python -m benchmarks.overhead PYTHON

PYTHON is that of an environment with `benchmarks/peers.txt`. Each side is a process of its own,
which keeps every step in a SQLite file. They take turns, so that a busy machine slows them alike.
"""

import argparse
import statistics
import subprocess
import sys
from contextlib import ExitStack

ROUNDS = 15


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    pythons = {"deskhand": sys.executable, "langgraph": parser.parse_args().python}
    with ExitStack() as stack:
        sides = [stack.enter_context(_start(*each)) for each in pythons.items()]
        _warming_up, *rounds = [[_round(side) for side in sides] for _ in range(ROUNDS + 1)]
    for name, seconds in zip(pythons, zip(*rounds, strict=True), strict=True):
        print(f"{name:10}{statistics.median(seconds) * 1000:7.1f} ms")
    ratios = sorted(ours / theirs for ours, theirs in rounds)
    print(f"{'ratio':10}{statistics.median(ratios):7.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})")


def _start(name: str, python: str) -> subprocess.Popen[str]:
    command = [python, "-m", f"benchmarks.overhead.on_{name}"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _round(side: subprocess.Popen[str]) -> float:
    print(file=side.stdin, flush=True)
    if not (seconds := side.stdout.readline()):
        raise SystemExit(f"This failed: {' '.join(side.args)}")
    return float(seconds)


if __name__ == "__main__":
    main()
