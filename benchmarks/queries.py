"""How often `explore` gives the right rows, against the same model given the schema and asked once.

    python -m benchmarks.queries DATA

DATA holds `spider_dev`: `questions.jsonl` and `database/NAME.sqlite`, a rebuilt subset of Spider's
development set (Yu et al. 2018). The model is the embedded one unless DESKHAND_MODEL names another.
"""

import json
import re
import shutil
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby, permutations
from operator import itemgetter
from pathlib import Path
from typing import Any

from benchmarks.samples import define, parser_for, sample
from deskhand import Deskhand

Rows = list[tuple[Any, ...]]

SECONDS_A_QUERY = 20
DEFINITIONS = [
    {"kind": "source", "name": "db", "url": "sqlite:///data.db", "max_rows": 10_000},
    {"kind": "explore", "name": "Data", "source": "db"},
    {"kind": "agent", "name": "Analyst", "description": "Answers questions.", "tools": ["Data"]},
]


def rows_of(database: Path, query: str) -> Rows:
    until = time.monotonic() + SECONDS_A_QUERY
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        connection.set_progress_handler(lambda: time.monotonic() > until, 10_000)
        return connection.execute(query).fetchall()


@contextmanager
def desk_on(database: Path) -> Iterator[Deskhand]:
    tables = dict(rows_of(database, "SELECT name, sql FROM sqlite_master WHERE type = 'table'"))
    schema = ";\n".join(tables.values())
    once = {
        "kind": "prompt",
        "name": "Once",
        "inputs": {"question": {}},
        "system": f"{schema};\n\nAnswer with one SQLite query on these tables, and nothing else.",
        "user": "${question}",
    }
    declared = [{"kind": "table", "name": name, "source": "db"} for name in tables]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copyfile(database, Path(folder, "data.db"))
        define(Path(folder), *DEFINITIONS, once, *declared)
        with Deskhand.open(folder) as desk:
            yield desk


def explored(desk: Deskhand, question: str) -> tuple[Rows | None, str]:
    output = desk.ask(question, agent="Analyst").output
    tables, calls = output.get("tables"), output.get("calls")
    rows = [tuple(row.values()) for row in tables[-1]["rows"]] if tables else None
    return rows, calls[-1]["input"].get("sql", "") if calls else ""


def asked_once(desk: Deskhand, question: str) -> tuple[Rows | None, str]:
    """The query is taken from any words or fence around it."""
    reply = desk.call("Once", {"question": question}).output.get("text", "")
    found = re.search(r"(?s)\b(WITH \w+ AS|SELECT)\b.*?(?=;|```|\Z)", reply)
    query = found[0] if found else ""
    try:
        return rows_of(desk.folder.resolve() / "data.db", query) if query else None, query
    except sqlite3.Error:
        return None, query


def verdict(rows: Rows | None, right: Rows, *, in_order: bool) -> str:
    """`exact` with the columns in any order, `wider` with further columns, or else `wrong`."""
    if not rows or not right:
        return "exact" if rows == right else "wrong"
    arrange: Any = list if in_order else Counter
    ours, theirs = _columns(rows), _columns(right)
    wanted, values = arrange(zip(*theirs, strict=True)), [Counter(each) for each in theirs]
    useful = [column for column in ours if Counter(column) in values]
    if any(arrange(zip(*c, strict=True)) == wanted for c in permutations(useful, len(theirs))):
        return "exact" if len(ours) == len(theirs) else "wider"
    return "wrong"


def _columns(rows: Rows) -> list[Sequence[Any]]:
    return [[_comparable(cell) for cell in column] for column in zip(*rows, strict=True)]


def _comparable(cell: Any) -> Any:
    """Deskhand gives a long decimal as text, and puts a T between a day and its time."""
    try:
        return round(float(cell), 4)
    except (TypeError, ValueError):
        return re.sub(r"(?<=\d)T(?=\d\d:)", " ", cell) if isinstance(cell, str) else cell


def main() -> None:
    parser = parser_for(__doc__, size=50)
    parser.add_argument("--alone", action="store_true", help="leave out the model asked once")
    wanted = parser.parse_args()
    folder, of_database = wanted.data.resolve() / "spider_dev", itemgetter("db_id")
    lines = (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    cases = sorted(sample([*map(json.loads, lines)], of_database, wanted), key=of_database)
    verdicts = {way: Counter[str]() for way in (explored, asked_once)[: 1 if wanted.alone else 2]}
    for name, group in groupby(cases, of_database):
        database, asked = folder / f"database/{name}.sqlite", list(group)
        with desk_on(database) as desk:
            # One way at a time, so that the model keeps the opening of its prompt.
            for way, case in ((way, case) for way in verdicts for case in asked):
                rows, query = way(desk, case["question"])
                in_order = "order by" in case["query"].lower()
                judged = verdict(rows, rows_of(database, case["query"]), in_order=in_order)
                verdicts[way][judged] += 1
                print(f"{way.__name__:10} {judged:5} {name}: {case['question']}")
                print(f"{'':16} {' '.join(query.split())}", flush=True)
    for way, counts in verdicts.items():
        print(f"{way.__name__}, of {len(cases)}: {dict(counts.most_common())}")


if __name__ == "__main__":
    main()
