"""Keeps a state of this version for later ones to open: python -m tests.housekeeping.kept.make

Run it for each release that adds a migration. A file that is here already must never change.
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from deskhand import Deskhand
from deskhand.runs.migrations.history import VERSIONS
from tests.support.databases import SQLiteDatabase

HERE = Path(__file__).parent


def furnish(folder):
    shutil.copy(HERE / "workspace" / "workspace.yaml", folder)
    db = SQLiteDatabase(folder / "company.db")
    db.run((HERE / "workspace" / "company.sql").read_text())
    return db


def make(folder):
    furnish(folder)
    with Deskhand.open(folder) as desk:
        results = [
            desk.call("Names.sync"),
            desk.call("Late.train", {"seconds": 5}),
            desk.call("Late.activate", {"candidate": "linear"}),
            desk.call("BillAndRename"),
            desk.start("Bill", {"amount": 1002}),
        ]
    assert [each.status for each in results] == [*["done"] * 3, "waiting", "running"], results
    Deskhand.backup(folder, HERE / f"{VERSIONS[-1]}.jsonl")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        make(Path(scratch))
