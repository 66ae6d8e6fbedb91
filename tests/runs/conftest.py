import shutil

import pytest

DEFINITIONS = """
{kind: retrieve, name: Notes, table: note, show: [text], order: id}
---
kind: write
name: Add
table: note
operation: create
inputs: {text: {}}
values: {text: "${text}"}
---
{kind: python, name: AddTwo, function: "tools:add_two"}
---
{kind: agent, name: Clerk, parents: Assistant, persona: You keep notes., tools: [Notes, Add]}
"""
RIGHTS = """
{kind: role, name: staff, actions: "*", tables: {note: {allow: [read, create]}}}
---
{kind: user, name: ann, roles: staff}
---
{kind: user, name: bob, roles: staff}
"""
TOOLS = """
import time
from pathlib import Path

from deskhand import Handle


def add_two(desk: Handle, wait_for: str = ""):
    desk.call("Add", {"text": "first"})
    while wait_for and not Path(wait_for).exists():
        time.sleep(0.01)
    return desk.call("Add", {"text": "second"})
"""


@pytest.fixture
def notes(office, sqlite_db):
    """A workspace over an empty table of notes, with the users ann and bob."""
    sqlite_db.run("CREATE TABLE note (id INTEGER PRIMARY KEY, text TEXT)")
    office.connect(sqlite_db, "note").write(DEFINITIONS).write(RIGHTS, "rights.yaml")
    return office.write(TOOLS, "tools.py")


@pytest.fixture
def written(sqlite_db):
    return lambda: [text for (text,) in sqlite_db.rows("SELECT text FROM note ORDER BY id")]


@pytest.fixture(params=["sqlite", "postgres"])
def state_url(request, monkeypatch, tmp_path, office):
    """Keeps the state in a new database of each product."""
    shutil.rmtree(office.folder / ".deskhand")
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path}/state.db"
    else:
        url = request.getfixturevalue("postgres_db").url
    monkeypatch.setenv("DESKHAND_STATE_URL", url)
    yield url
    # Before the database is dropped, which DBOS would wait for.
    office.close()
