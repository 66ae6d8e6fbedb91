"""Puts questions to the real embedded model, and judges each by the rows that come back.

    python benchmarks/ask.py SHARED benchmarks/questions/reported.yaml

SHARED holds `workspaces/chinook` and `data/chinook`. The right rows come from SQL that is run
directly, on a copy of the database that holds only the asking user's rows.
"""

import argparse
import shutil
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from itertools import permutations
from pathlib import Path

from ruamel.yaml import YAML

from deskhand import Deskhand

_ONLY_ONE_REPS_ROWS = """
    DELETE FROM Customer WHERE SupportRepId <> {rep};
    DELETE FROM Invoice WHERE CustomerId NOT IN (SELECT CustomerId FROM Customer);
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--only", type=int, nargs="*", help="the numbers of the questions to ask")
    arguments = parser.parse_args()
    cases = list(enumerate(YAML(typ="safe").load(arguments.questions), 1))
    cases = [(number, case) for number, case in cases if number in (arguments.only or [number])]
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder)
        for name in ("data.yaml", "sales.yaml"):
            shutil.copyfile(arguments.shared / "workspaces/chinook" / name, workspace / name)
        original = arguments.shared / "data/chinook/Chinook_Sqlite.sqlite"
        with Deskhand.open(workspace) as desk:
            verdicts = [_ask(desk, original, number, case) for number, case in cases]
    right, seconds = zip(*verdicts, strict=True)
    print(f"{sum(right)} of {len(right)} right; median {statistics.median(seconds):.1f} s")


def _ask(desk: Deskhand, original: Path, number: int, case: dict) -> tuple[bool, float]:
    database, user = desk.folder / "chinook.db", case.get("as", "admin")
    shutil.copyfile(original, database)
    conversation = desk.ask(case["after"], user=user).conversation if "after" in case else None
    began = time.perf_counter()
    result = desk.ask(case["ask"], user=user, conversation=conversation)
    seconds = time.perf_counter() - began
    tables = result.output.get("tables", [])
    if "written" in case:
        right = len(result.receipts) == 1 and _rows(database, case["written"], "admin") == [(1,)]
    elif "rows" in case:
        accepted = case["rows"] if isinstance(case["rows"], list) else [case["rows"]]
        right = len(tables) == 1 and not result.receipts
        right = right and any(_holds(tables[0]["rows"], _rows(original, q, user)) for q in accepted)
    else:
        right = result.status == "done" and not tables and not result.receipts
    said = result.error["message"] if result.error else result.output["text"]
    print(f"{number:3} {'right' if right else 'WRONG'} {seconds:5.1f} s  {user}: {case['ask']}")
    print(f"{'':19}{' '.join(said.split())[:300]}", flush=True)
    return right, seconds


def _rows(database: Path, query: str, user: str) -> list[tuple]:
    with closing(sqlite3.connect(":memory:")) as copy:
        with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as file:
            file.backup(copy)
        if user != "admin":
            copy.executescript(_ONLY_ONE_REPS_ROWS.format(rep=int(user.removeprefix("rep"))))
        return copy.execute(query).fetchall()


def _holds(answer: list[dict], wanted: list[tuple]) -> bool:
    """Whether some of the answer's columns are exactly the wanted rows, in any order."""
    if not answer or not wanted:
        return not answer and not wanted
    return any(
        _comparable([[row[name] for name in names] for row in answer]) == _comparable(wanted)
        for names in permutations(answer[0], len(wanted[0]))
    )


def _comparable(rows: list) -> list[str]:
    return sorted(
        repr([round(float(cell), 2) if isinstance(cell, int | float) else cell for cell in row])
        for row in rows
    )


if __name__ == "__main__":
    main()
