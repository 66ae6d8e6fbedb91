"""What a search costs under a row rule, and how time and memory grow with the table.

    python -m benchmarks.search_speed rule      # 100,000 records, embedded by MiniLM
    python -m benchmarks.search_speed growth    # 100,000 and 1,000,000, with made-up vectors

The bare query embeds the text with MiniLM, multiplies by a NumPy matrix of MiniLM's width and picks
the best ten. `call` is all of `Deskhand.call`, with its durable run and journal, and `step` is the
search action alone. The ways take turns, so that a busy machine slows them alike.
The table is in SQLite. So is the state, unless DESKHAND_STATE_URL names another.
"""

import argparse
import multiprocessing
import random
import resource
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from deskhand import Deskhand
from deskhand.core.loader import load_workspace
from deskhand.llm.embedders import Embedder, Embedders
from deskhand.search.ranking import names

QUERIES = 60
SYLLABLES = "ba ber cal dor el fen gar hol in jo ka lin mar nor ol pe ros sa ton ul vin wes".split()
TRADES = "Foods Steel Logistics Dental Motors Textiles Bakery Systems Marine Timber".split()
DEFINITIONS = """
{kind: source, name: db, url: 'sqlite:///company.db'}
---
{kind: table, name: customer, source: db}
---
{kind: embedding, name: Names, table: customer, fields: name, realtime: true, compare_every: 86400}
---
{kind: search, name: Find, embedding: Names}
---
{kind: search, name: FindByEmailToo, embedding: Names, exact: email}
---
{kind: role, name: rep, actions: "*", tables: {customer: {allow: read, rows: "lot < :user_lots"}}}
---
{kind: user, name: quarter, roles: rep, attributes: {lots: 5000}}
---
{kind: user, name: hundredth, roles: rep, attributes: {lots: 200}}
---
{kind: user, name: five, roles: rep, attributes: {lots: 1}}
"""
LOTS = 20_000
CASES = {
    "a rule that permits 25%": ("Find", "quarter"),
    "a rule that permits 1%": ("Find", "hundredth"),
    "a rule that permits 0.005%": ("Find", "five"),
    "25%, and an exact field": ("FindByEmailToo", "quarter"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=["rule", "growth"])
    parser.add_argument("--folder", type=Path, help="keep the table and its index here, for reuse")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure = under_a_rule if arguments.measure == "rule" else growth
        measure(arguments.folder or Path(scratch))


def under_a_rule(folder: Path, records: int = 100_000) -> None:
    texts = fill(folder, records)
    with Deskhand.open(folder) as desk:
        began = time.perf_counter()
        counts = done(desk.call("Names.sync"))
        print(f"sync: {counts} in {time.perf_counter() - began:.0f} s")
        bare = bare_query(minilm(folder), records)
        print(f"{'':42}{'bare':>9}{'step':>9}{'call':>9}{'step/bare':>11}{'call/bare':>11}")
        for case, (action, user) in CASES.items():
            print(f"{case:42}{against(bare, desk, action, user, texts)}")
        print("With database indexes on the rule's column and the exact field:")
        with indexed(folder):
            for case, (action, user) in CASES.items():
                print(f"{case:42}{against(bare, desk, action, user, texts)}")


def against(
    bare: Callable[[str], object], desk: Deskhand, action: str, user: str, texts: list[str]
) -> str:
    times = [[timed(bare, text), *searched(desk, action, user, text)] for text in texts]
    alone, step, call = map(statistics.median, zip(*times, strict=True))
    shown = "".join(f"{seconds * 1000:6.1f} ms" for seconds in (alone, step, call))
    return f"{shown}{step / alone:11.2f}{call / alone:11.2f}"


@contextmanager
def indexed(folder: Path) -> Iterator[None]:
    with closing(sqlite3.connect(folder / "company.db")) as db:
        db.execute("CREATE INDEX by_lot ON customer (lot)")
        db.execute("CREATE INDEX by_email ON customer (email COLLATE NOCASE)")
        yield
        db.executescript("DROP INDEX by_lot; DROP INDEX by_email")


def growth(folder: Path) -> None:
    """Each measurement has a process of its own, so that its peak memory is its own."""
    for records in (100_000, 1_000_000):
        for measure in (build_with_made_up_vectors, search_in_a_new_process):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                figures = pool.submit(measure, folder / str(records), records).result()
            print(f"{records:>9,} records: {figures}", flush=True)


def build_with_made_up_vectors(folder: Path, records: int) -> str:
    fill(folder, records)
    width, numbers = len(names.query_vector(minilm(folder), "a")), np.random.default_rng(1)

    def made_up(embedder: Embedder, texts: list[str]) -> Any:
        return (numbers.random((len(texts), width), dtype=np.float32) - 0.5) * (12 / width) ** 0.5

    with Deskhand.open(folder) as desk, patch.object(names, "stored_vectors", made_up):
        first, again = (timed(lambda: done(desk.call("Names.sync"))) for _ in range(2))
    size = sum(file.stat().st_size for file in folder.glob(".deskhand/state.db*"))
    return (
        f"sync {first:.0f} s, with nothing changed {again:.1f} s, "
        f"peak {peak_megabytes():,} MB, state {size / 1e6:,.0f} MB"
    )


def search_in_a_new_process(folder: Path, records: int) -> str:
    texts = fill(folder, records)[:20]
    with Deskhand.open(folder) as desk:
        _, first = searched(desk, "Find", "quarter", texts[0])
        wide, narrow = (
            statistics.median(searched(desk, "Find", user, text)[1] for text in texts)
            for user in ("quarter", "five")
        )
    return (
        f"first call {first:.1f} s, then {wide * 1000:.0f} ms at 25% and {narrow * 1000:.0f} ms "
        f"at 0.005%, peak {peak_megabytes():,} MB"
    )


def fill(folder: Path, records: int) -> list[str]:
    """Makes the workspace unless it is there, and returns misspelt names to look for."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "definitions.yaml").write_text(DEFINITIONS)
    if not (folder / "company.db").exists():
        with closing(sqlite3.connect(folder / "company.db")) as db, db:
            db.execute("CREATE TABLE customer (id INTEGER PRIMARY KEY, name text, email text, lot)")
            db.executemany("INSERT INTO customer VALUES (?, ?, ?, ?)", customers(records))
    return [name[:3] + name[4:] for _, name, _, _ in customers(QUERIES)]


def customers(records: int) -> Iterator[tuple[int, str, str, int]]:
    chance = random.Random(1)
    for key in range(records):
        words = ["".join(chance.choices(SYLLABLES, k=k)).title() for k in (2, 3)]
        name = f"{' '.join(words)} {chance.choice(TRADES)}"
        yield key, name, f"{words[0].lower()}{key}@example.com", key % LOTS


def minilm(folder: Path) -> Embedder:
    return Embedders().of(load_workspace(folder))


def bare_query(embedder: Embedder, records: int) -> Callable[[str], object]:
    width = embedder.embed(["a"]).shape[1]
    matrix = np.random.default_rng(1).standard_normal((records, width), dtype=np.float32)
    return lambda text: np.argpartition(-(matrix @ embedder.embed([text])[0]), 10)[:10]


def searched(desk: Deskhand, action: str, user: str, text: str) -> tuple[float, float]:
    """The seconds of the search step, and of the whole call."""
    began = time.perf_counter()
    result = desk.call(action, {"text": text}, user=user)
    whole = time.perf_counter() - began
    if len(done(result)["rows"]) < 5:
        raise SystemExit(f"Too few rows: {result.output}")
    return desk.trace(result.run)["steps"][0]["seconds"], whole


def done(result: Any) -> Any:
    if result.status != "done":
        raise SystemExit(str(result.error))
    return result.output


def timed(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def peak_megabytes() -> int:
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6)


if __name__ == "__main__":
    main()
