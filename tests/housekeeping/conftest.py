import shutil
from datetime import timedelta

import pytest

from deskhand.housekeeping import ages
from tests.flows.triggers.store import Store

DEFINITIONS = """
kind: write
name: Guarded
table: note
operation: create
inputs: {text: {}}
values: {text: "${text}"}
approval: required
---
kind: workflow
name: NoteAndRead
inputs: {paper: {type: file}}
steps:
  - {id: first, call: Note, with: {text: begun}}
  - {id: second, call: Read, with: {paper: "${paper}"}}
---
kind: workflow
name: Later
description: Notes something later, and tells bot.
inputs: {text: {}}
steps:
  - {id: left, queue: Notes, with: {about: "${text}"}}
  - {id: told, notify: "${text}", users: [bot]}
---
{kind: retrieve, name: Notes, table: note, inputs: {about: {}}, where: "text <> :about"}
---
{kind: agent, name: Clerk, parents: Assistant, persona: You note., tools: [Note, Guarded, Later]}
"""


@pytest.fixture
def store(office, sqlite_db):
    return Store(office.write(DEFINITIONS, "more.yaml"), sqlite_db)


@pytest.fixture(params=["sqlite", "postgres"])
def state_url(request, monkeypatch, office):
    """The embedded state, and then one on PostgreSQL."""
    url = f"sqlite:///{office.folder}/.deskhand/state.db"
    if request.param == "postgres":
        shutil.rmtree(office.folder / ".deskhand")
        monkeypatch.setenv("DESKHAND_STATE_URL", url := request.getfixturevalue("postgres_db").url)
    yield url
    office.close()  # Before the database is dropped, which DBOS would wait for.


@pytest.fixture
def any_age(monkeypatch):
    """An age by which all that has happened so far is old."""
    monkeypatch.setattr(ages, "SHORTEST", timedelta())
    return "0.000001s"
