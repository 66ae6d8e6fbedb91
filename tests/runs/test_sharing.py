"""What one process leaves in a state on PostgreSQL, another finds."""

import json
from concurrent.futures import ThreadPoolExecutor

from deskhand import Deskhand
from deskhand.app import visitor_of
from deskhand.runs.uploads import Uploads
from tests.flows.triggers.store import Store, noting
from tests.housekeeping.kept.make import HERE, furnish
from tests.support.directory import keys
from tests.support.workspaces import rows_of

READING = """
{kind: python, name: Read, function: "tools:read"}
"""
TOOLS = """
from deskhand import File


def read(paper: File):
    return {"text": paper.content.decode()}
"""
WORKERS = 3


def test_a_process_follows_anothers_training_and_sync_and_hands_it_a_file(
    office, postgres_db, monkeypatch
):
    monkeypatch.setenv("DESKHAND_STATE_URL", postgres_db.url)
    db = furnish(office.write(READING).write(TOOLS, "tools.py").folder)
    Deskhand.restore(office.folder, HERE / "0016.jsonl")
    desk = office.open()

    def elsewhere(action, **given):
        done = office.command("call", action, "--input", json.dumps(given), "--json")
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)["output"]

    assert desk.call("Late", {"amount": 480}).output["prediction"] == "late"
    db.run("UPDATE invoice SET outcome = IIF(outcome = 'late', 'on time', 'late')")
    elsewhere("Late.train", seconds=1, activate="linear")
    assert desk.call("Late", {"amount": 480}).output["prediction"] == "on time"

    assert keys(desk, "coper ketle")[0] == 1
    db.run("UPDATE customer SET name = 'Harbour Deli' WHERE id = 3")
    assert elsewhere("Names.sync")["embedded"] == 1
    best = rows_of(desk.call("Find", {"text": "harbor dely"}))[0]
    assert (best["key"], desk.call("Names.sync").output["embedded"]) == (3, 0)

    upload = visitor_of(desk, "admin").services[Uploads].keep_bytes("a.txt", b"tea", "admin")
    assert elsewhere("Read", paper={"upload": upload["upload"]}) == {"text": "tea"}


def test_each_tick_has_one_run_among_several_workers(office, sqlite_db, postgres_db, monkeypatch):
    monkeypatch.setenv("DESKHAND_STATE_URL", postgres_db.url)
    store = Store(office, sqlite_db)
    yearly = noting("${date}", schedule="0 0 1 1 *", timezone="UTC", missed="each")
    year = visitor_of(store.open(Yearly=yearly), "admin").now.year
    store.look(f"{year - 3}-06-01T00:00Z")
    with ThreadPoolExecutor() as threads:
        ended = [*threads.map(lambda _: office.command("worker", "--once"), range(WORKERS))]
    assert [(each.returncode, each.stderr) for each in ended if each.returncode] == []
    assert store.new_notes() == [f"{each}-01-01" for each in range(year - 2, year + 1)]
    assert [run["status"] for run in store.desk.runs()] == ["done"] * 3
