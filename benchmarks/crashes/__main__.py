"""Kills working processes at random moments, and audits what they wrote.

    python -m benchmarks.crashes [--kills N] [--seed N] [--on sqlite postgres]
    python -m benchmarks.crashes --takeover

It ends with status 1 if an entry is lost or doubled, or a run has not ended well.
"""

import argparse
import multiprocessing
import tempfile
from importlib.metadata import entry_points
from pathlib import Path

from benchmarks.crashes.databases import on_postgres, on_sqlite
from benchmarks.crashes.takeover import seconds_to_take_over
from benchmarks.crashes.trial import Trial

PRODUCTS = {"sqlite": on_sqlite, "postgres": on_postgres}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="for each product")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--on", nargs="+", choices=PRODUCTS, default=PRODUCTS)
    parser.add_argument("--takeover", action="store_true", help="time one, on PostgreSQL")
    arguments = parser.parse_args()
    if arguments.takeover:
        with tempfile.TemporaryDirectory() as folder, on_postgres() as databases:
            print(f"Taken over after {seconds_to_take_over(Path(folder), databases):.1f} s.")
        return
    # A new process then starts with its imports done, so that a kill meets it at work.
    kinds = [kind.module for kind in entry_points(group="deskhand.kinds")]
    multiprocessing.set_forkserver_preload(["benchmarks.crashes.staff", "psycopg", *kinds])
    for product in arguments.on:
        with tempfile.TemporaryDirectory() as folder, PRODUCTS[product]() as databases:
            audit = Trial(Path(folder), databases, arguments.seed).play(arguments.kills)
            print(product, audit, flush=True)
            if audit.lost or audit.doubled or audit.not_done:
                raise SystemExit(Path(folder, "workers.log").read_text()[-5000:] or 1)


if __name__ == "__main__":
    main()
