"""How the time and memory of an import grow with the file.

    python -m benchmarks.loading              # 100,000 and 1,000,000 rows
    python -m benchmarks.loading 5000000

Each CSV has six columns, with semicolons, decimal commas and day-first dates. It goes into a new
SQLite table, in a process of its own.
"""

import argparse
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from pathlib import Path

from deskhand import Deskhand

# macOS counts a process's peak memory in bytes, and Linux in kilobytes.
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


def write_sales(file: Path, rows: int) -> None:
    chance = random.Random(0)
    with file.open("w", encoding="utf-8") as out:
        out.write("id;customer;zip;day;quantity;amount\n")
        for number in range(rows):
            day = date(2020, 1, 1) + timedelta(chance.randrange(2000))
            out.write(
                f"{number};Customer {chance.randrange(rows)};{chance.randrange(100_000):05};"
                f"{day:%d.%m.%Y};{chance.randrange(500)};"
                f"{chance.randrange(100_000)},{chance.randrange(100):02}\n"
            )


def measure(rows: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sales.csv")
        write_sales(file, rows)
        Path(folder, "db.yaml").write_text("{kind: source, name: db, url: 'sqlite:///sales.db'}")
        with Deskhand.open(folder) as desk:
            began, processor = time.perf_counter(), time.process_time()
            result = desk.import_file(file, source="db", table="sales")
            seconds, processor = time.perf_counter() - began, time.process_time() - processor
        assert result.status == "done" and result.output["loaded"] == rows, result.error
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * PEAK_UNIT
        return (
            f"{rows:,} rows, {file.stat().st_size / 1e6:.0f} MB: {seconds:.1f} s, "
            f"{processor:.1f} s of processor time, {peak / 1e6:.0f} MB of memory at the peak"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[100_000, 1_000_000])
    for rows in parser.parse_args().rows:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            print(process.submit(measure, rows).result(), flush=True)


if __name__ == "__main__":
    main()
