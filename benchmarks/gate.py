"""What the gate costs on a million rows, against the same query with its rule written by hand.

    python -m benchmarks.gate

It runs on SQLite, and on the PostgreSQL server in DESKHAND_TEST_POSTGRES or a throwaway one.
The hand-written query goes straight to the driver on an open connection. The gate's time also
holds parsing, rewriting and starting a read-only transaction, but not a run's journal.

PostgreSQL is measured twice: by the clock, and without parallel plans in processor time, its own
included. The second reads /proc, and so needs Linux and a server on this machine.
"""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from deskhand.core.context import Services, Visitor
from deskhand.core.loader import load_workspace
from deskhand.data.database import Databases
from deskhand.data.gate import Gate
from deskhand.data.user import find_principal
from tests.support import postgres
from tests.support.databases import PostgresDatabase, SQLiteDatabase

ROWS = 1_000_000
SECONDS_A_CASE = 4
TABLE = f"""
CREATE TABLE invoice (id INTEGER PRIMARY KEY, rep int, total int, memo text);
INSERT INTO invoice
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ROWS})
SELECT i, i % 4, i % 997, 'note' FROM n;
ANALYZE
"""
DEFINITIONS = """
{kind: source, name: db, url: 'URL'}
---
{kind: table, name: invoice, source: db}
---
{kind: role, name: rep, tables: {invoice: {allow: read, rows: "rep = :user_id", hide: memo}}}
---
{kind: user, name: rita, roles: rep, attributes: {id: 1}}
"""
# abs() can fail, so a query that filters by it is fenced.
QUERIES = {
    "key lookup": "SELECT total FROM invoice WHERE id = 500001",
    "key lookup, fenced": "SELECT total FROM invoice WHERE id = 500001 AND abs(total) > 0",
    "scan": "SELECT count(*), sum(total) FROM invoice WHERE total > 100",
    "scan, fenced": "SELECT count(*), sum(total) FROM invoice WHERE abs(total) > 100",
}

Clock = Callable[[], float]


def main() -> None:
    print(f"{'':44}{'by hand':>12}{'gate':>12}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        db = SQLiteDatabase(Path(folder, "company.db"))
        db.run(TABLE)
        report("SQLite, processor", db, Path(folder), lambda: time.process_time)
        with postgres.server() as server:
            db = PostgresDatabase(server)
            try:
                db.run(TABLE)
                db.run("VACUUM")
                report("PostgreSQL, clock", db, Path(folder), lambda: time.perf_counter)
                db.run(f"ALTER DATABASE {db.name} SET max_parallel_workers_per_gather = 0")
                report("PostgreSQL, processor", db, Path(folder), lambda: with_the_server(db))
            finally:
                db.drop()


def report(title: str, db: Any, folder: Path, make_clock: Callable[[], Clock]) -> None:
    with restricted_caller(db, folder) as caller, closing(db.connect()) as connection:
        for name, sql in QUERIES.items():
            by_hand, gate = median_seconds(
                make_clock,
                lambda sql=sql: connection.execute(f"{sql} AND rep = 1").fetchall(),
                lambda sql=sql: [tuple(r.values()) for r in Gate(caller, "db").query(sql)["rows"]],
            )
            times = f"{by_hand * 1000:9.3f} ms{gate * 1000:9.3f} ms"
            print(f"{title:22}{name:22}{times}{gate / by_hand:8.2f}")


def with_the_server(db: PostgresDatabase) -> Clock:
    """The processor time of this process, and of those that now serve the database."""
    serving = db.rows(
        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() "
        "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
    )
    files = [Path(f"/proc/{pid}/schedstat") for (pid,) in serving]
    if not all(file.exists() for file in files):
        raise SystemExit("PostgreSQL's processor time cannot be read on this machine.")
    return lambda: time.process_time() + sum(int(f.read_text().split()[0]) for f in files) / 1e9


@contextmanager
def restricted_caller(db: Any, folder: Path) -> Iterator[Visitor]:
    (folder / "definitions.yaml").write_text(DEFINITIONS.replace("URL", db.url))
    workspace = load_workspace(folder)
    with closing(Databases(folder)) as databases:
        rita = find_principal(workspace, "rita")
        yield Visitor(workspace, rita, datetime.now(UTC), Services(databases))


def median_seconds(make_clock: Callable[[], Clock], *ways: Callable[[], object]) -> list[float]:
    """The ways take turns, so that a busy machine slows them alike."""
    answers = [way() for way in ways]
    if not answers[0] or any(answer != answers[0] for answer in answers):
        raise SystemExit(f"The answers differ: {answers}")
    clock = make_clock()
    times: list[list[float]] = [[] for _ in ways]
    while len(times[0]) < 5 or sum(map(sum, times)) < SECONDS_A_CASE:
        for way, taken in zip(ways, times, strict=True):
            start = clock()
            way()
            taken.append(clock() - start)
    return [statistics.median(taken) for taken in times]


if __name__ == "__main__":
    main()
