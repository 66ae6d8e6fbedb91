"""With the workspace and the copies of `benchmarks/load`. SQLite counts the work, and no clock."""

from collections import Counter
from pathlib import Path

import pytest
import sqlalchemy as sa

from benchmarks.load import copies
from benchmarks.load.company import AUTHOR, MANAGER
from deskhand.runs.runner import Runner
from tests.support.serving import Served

WAITS = {
    "AwaitApproval": {},
    "AwaitTask": {},
    "AwaitEvent": {},
    "AwaitTime": {"until": "2999-01-01T00:00:00Z"},
}


@pytest.fixture
def instructions():
    """Those that SQLite has carried out for Deskhand's own queries, in tens."""
    counted = Counter()

    def count(connection, _cursor, statement, *_):
        handler = (lambda: counted.update(tens=1)) if "deskhand_" in statement else None
        connection.connection.set_progress_handler(handler, 10)

    sa.event.listen(sa.Engine, "before_cursor_execute", count)
    yield counted
    sa.event.remove(sa.Engine, "before_cursor_execute", count)


@pytest.fixture
def served(office, sqlite_db, monkeypatch):
    monkeypatch.setenv("BOOKS_URL", sqlite_db.url)
    sqlite_db.run("CREATE TABLE notes (id INTEGER PRIMARY KEY, words TEXT)")
    users = (f"{{kind: user, name: {name}, roles: clerk}}" for name in (AUTHOR, "clerk0", "ann"))
    office.write(Path(copies.__file__).with_name("workspace.yaml").read_text())
    return Served(office.write("\n---\n".join(users), "staff.yaml"))


def add_waiting_runs(served, words, of_each):
    copier = copies.Copier(f"sqlite:///{served.office.folder}/.deskhand/state.db", clerks=1)
    made = {}
    for action, more in WAITS.items():
        original = served.desk.call(action, {"words": words, **more}, user=AUTHOR)
        made[action] = copier.multiply(original.to_json(), of_each)
    return made


def test_others_waiting_runs_add_no_work_to_a_round_an_inbox_or_an_answer(served, instructions):
    ann, manager = served("ann"), served(MANAGER)

    def work_beside(words, of_each):
        made = add_waiting_runs(served, words, of_each)
        instructions.clear()
        served.site.services[Runner].wake()
        served.desk.call("Delivered", {"words": "for nobody"})
        for path in ("inbox", "waiting", "notifications", "runs"):
            assert ann.get(f"/api/{path}").status_code == 200
        assert len(manager.get("/api/waiting", params={"for_me": True}).json()["items"]) == 50
        for action in ("AwaitApproval", "AwaitTask"):
            assert served.desk.answer(made[action][-1], approve=True, user=MANAGER).status == "done"
        return instructions["tens"]

    beside_few = work_beside("few", 60)
    assert work_beside("many", 1_000) < 1.1 * beside_few


def test_a_long_waiting_list_has_each_run_once_and_in_order(served):
    made = add_waiting_runs(served, "paged", 70)
    served.desk.cancel(made["AwaitTask"][0])

    def every_page(user, **query):
        page = served(user).get("/api/waiting", params=query | {"limit": 60}).json()
        later = every_page(user, **query | {"cursor": page["next"]}) if page["next"] else []
        return [each["run"] for each in page["items"]] + later

    everyones = [each["run"] for each in served.desk.waiting()]
    assert every_page("admin") == everyones and len(set(everyones)) == 4 * 71 - 1
    asked = every_page(MANAGER, for_me=True)
    assert len(set(asked)) == served(MANAGER).get("/api/inbox").json()["to_answer"] == 2 * 71 - 1
    assert every_page("admin", for_me=False) == [run for run in everyones if run not in asked]
    assert (len(every_page("clerk0")), every_page("clerk0", for_me=True)) == (4 * 70 - 1, [])
