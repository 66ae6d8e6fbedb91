"""What the gate costs on a million rows, against the same query with its rule written by hand.

    python -m benchmarks.gate

It runs on SQLite, and on the PostgreSQL server in DESKHAND_TEST_POSTGRES or a throwaway one.
The hand-written query goes straight to the driver on an open connection. The gate's time also
holds parsing, rewriting and starting a read-only transaction, but not a run's journal.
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
SECONDS_A_CASE = 2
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


def main() -> None:
    print(f"{'':32}{'by hand':>12}{'gate':>12}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        report(SQLiteDatabase(Path(folder, "company.db")), Path(folder))
        with postgres.server() as server:
            db = PostgresDatabase(server)
            try:
                report(db, Path(folder))
            finally:
                db.drop()


def report(db: Any, folder: Path) -> None:
    db.run(TABLE)
    with restricted_caller(db, folder) as caller, closing(db.connect()) as connection:
        for name, sql in QUERIES.items():
            by_hand, gate = median_seconds(
                lambda sql=sql: connection.execute(f"{sql} AND rep = 1").fetchall(),
                lambda sql=sql: [tuple(r.values()) for r in Gate(caller, "db").query(sql)["rows"]],
            )
            times = f"{by_hand * 1000:9.3f} ms{gate * 1000:9.3f} ms"
            print(f"{db.product:10}{name:22}{times}{gate / by_hand:8.2f}")


@contextmanager
def restricted_caller(db: Any, folder: Path) -> Iterator[Visitor]:
    (folder / "definitions.yaml").write_text(DEFINITIONS.replace("URL", db.url))
    workspace = load_workspace(folder)
    with closing(Databases(folder)) as databases:
        rita = find_principal(workspace, "rita")
        yield Visitor(workspace, rita, datetime.now(UTC), Services(databases))


def median_seconds(*ways: Callable[[], object]) -> list[float]:
    """The ways take turns, so that a busy machine slows them alike."""
    answers = [way() for way in ways]
    if not answers[0] or any(answer != answers[0] for answer in answers):
        raise SystemExit(f"The answers differ: {answers}")
    times: list[list[float]] = [[] for _ in ways]
    while len(times[0]) < 5 or sum(map(sum, times)) < SECONDS_A_CASE:
        for way, taken in zip(ways, times, strict=True):
            start = time.perf_counter()
            way()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


if __name__ == "__main__":
    main()
