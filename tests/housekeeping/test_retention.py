import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from deskhand import DeskhandError
from deskhand.app import visitor_of
from deskhand.flows.triggers.webhook import receive
from deskhand.housekeeping import sweep
from deskhand.housekeeping.retention import prune
from deskhand.llm.embedders import Embedders
from deskhand.testing import ScriptedModel, call, say
from tests.flows.triggers.store import noting
from tests.flows.triggers.test_webhooks import SECRET, in_hex
from tests.housekeeping.looking import everything_in, tables_that_hold
from tests.runs.processes import wait_until
from tests.support.databases import new_database
from tests.support.directory import WordModels, keys, synced
from tests.support.mongodb import new_mongodb
from tests.support.workspaces import failure_of, rows_of

EVENTS = """
{kind: event, name: Paid}
---
kind: workflow
name: AwaitPayment
steps:
  - {id: asked, call: Guarded, with: {text: paid}}
  - {id: paid, wait_for: Paid}
"""
CASE = """
kind: case
name: Claim
orchestrator: Buyer
variables: {stage: {default: new}}
intents: [{name: Never, automatic: true, when: ":stage = 'old'", close: true}]
"""
SEARCH = """
{kind: embedding, name: Names, table: note, fields: [text]}
---
{kind: search, name: Find, embedding: Names}
"""
ADD = """
{kind: write, name: Add, table: note, operation: create, inputs: {text: {}},
 values: {text: "${text}"}}
"""


def statuses(desk):
    return {each["run"]: each["status"] for each in desk.runs(limit=100)}


def paper(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    return {"paper": tmp_path / name}


@pytest.mark.parametrize("state_url", ["postgres"], indirect=True)
def test_old_things_go_and_whatever_may_go_on_still_can(
    store, state_url, tmp_path, any_age, monkeypatch
):
    monkeypatch.setattr(sweep, "ROWS_A_BATCH", 2)
    model = ScriptedModel(
        *(call("Later", {"text": "STALE"}), say("STALE")),
        *(say("Remembered."), call("Guarded", {"text": "chatted"})),
        say("Done.").expecting("Remembered."),
    )
    desk = store.open(model)
    desk.call("Read", paper(tmp_path, "STALE.txt", "STALE"))
    desk.call("Note", {"text": "STALE"}, idempotency_key="once")
    desk.ask("STALE", agent="Clerk", user="ann")
    desk.catch_up()
    desk.close()
    store.office.write(EVENTS, "events.yaml")
    desk = store.open(model)
    waiting = desk.call("AwaitPayment")
    desk.call("Paid")
    failed = desk.call("NoteAndRead", paper(tmp_path, "bad.txt", "bad"))
    earlier = desk.ask("Remember this.", agent="Clerk", user="ann")
    chat = desk.ask("Note it.", conversation=earlier.conversation, user="ann")
    withdrawn = desk.cancel(desk.start("Note", {"text": "withdrawn"}).run)
    queued = desk.start("Read", paper(tmp_path, "queued.txt", "tea"))
    month, then = timedelta(days=30), datetime.now(UTC)
    recent = desk.call("Note", {"text": "recent"})
    store.new_notes()

    assert desk.prune("1d") == {"removed": {}, "notes": []}
    removed = prune(replace(visitor_of(desk, "admin"), now=then + month), month, None)["removed"]
    kept = (waiting, failed, earlier, chat, withdrawn, queued, recent)
    assert statuses(desk) == {each.run: each.status for each in kept}
    assert tables_that_hold("STALE", state_url) == set()
    assert "STALE" not in str(store.db.rows("SELECT * FROM deskhand_ledger"))
    assert (removed["runs"], removed["snapshots"], removed["uploads"]) == (5, 1, 1)
    repeat = desk.call("Note", {"text": "STALE"}, idempotency_key="once")
    assert failure_of(repeat)[0] == "key_reused"

    (store.office.folder / "mended").touch()
    assert desk.retry(failed.run).status == "done"
    assert desk.answer(waiting.run, approve=True).status == "done"
    assert desk.answer(chat.run, approve=True, user="ann").status == "done"
    desk.catch_up()
    assert store.new_notes() == ["bad.txt: bad", "chatted", "paid", "queued.txt: tea"]

    failed = desk.call("Note", user="ann")
    desk.prune(any_age)
    assert statuses(desk) == {failed.run: "failed"}
    desk.prune(any_age, failed_older_than=any_age)
    left = {name: len(rows) for name, rows in everything_in(state_url).items() if rows}
    lasting = "version workers usage snapshots changes request_keys"
    assert {name for name in left if "deskhand_" in name} == {
        f"deskhand_{name}" for name in lasting.split()
    }
    assert (left["deskhand_changes"], left.get("workflow_input")) == (1, None)
    assert store.db.rows("SELECT * FROM deskhand_ledger") == []


@pytest.mark.parametrize("state_url", ["sqlite"], indirect=True)
def test_triggers_miss_nothing_and_repeat_nothing(store, state_url, any_age, monkeypatch):
    monkeypatch.setenv("SHOP", SECRET)
    desk = store.open(
        Low=noting("${row.sku}", table="stock", when="amount = 0"),
        Orders={"run": "Read", "file": "inbox/*.txt", "settle": 0.01},
        Paid={"run": "Note", "webhook": "${env:SHOP}"},
    )

    def deliver():
        body = '{"text": "STALE hook"}'
        headers = {name.lower(): value for name, value in in_hex(body).items()}
        receive(visitor_of(desk, "admin"), "Paid", headers, body.encode())
        (store.inbox / "STALE.txt").write_text("order")
        desk.catch_up()

    store.look()
    desk.call("Count", {"sku": "nut", "amount": 0})
    deliver()
    assert store.new_notes() == ["STALE hook", "STALE.txt: order", "nut"]
    # Only the change feed shows a row that came to meet the condition, and has left it again.
    for amount in (0, 1, 2):
        desk.call("Count", {"sku": "bolt", "amount": amount})
    assert desk.prune(any_age)["removed"]["firings"] == 3
    assert tables_that_hold("STALE", state_url) == set()
    assert store.fired("Paid") == []
    deliver()
    assert store.new_notes() == ["bolt"]
    assert not (store.inbox / "STALE.txt").exists()


def test_a_removed_embedding_or_trigger_holds_no_change_and_misses_none(
    store, any_age, monkeypatch
):
    monkeypatch.setattr(Embedders, "of", staticmethod(WordModels().of))
    desk = store.open(Low=noting("${row.sku}", table="stock", when="amount = 0"))
    store.office.write(SEARCH, "search.yaml")
    synced(desk)
    store.look()
    store.office.write("", "search.yaml").write("", "triggers.yaml")
    store.look()
    added = {text: desk.call("Note", {"text": text}) for text in ("apple", "birch", "cedar")}
    assert desk.prune(any_age)["removed"]["changes"] == 2

    store.office.write(SEARCH, "search.yaml")
    wait_until(lambda: keys(desk, "apple")[:1] == [rows_of(added["apple"])[0]["id"]])


def test_an_open_case_keeps_its_runs_and_its_documents(store, tmp_path, any_age):
    desk = store.office.write(CASE, "case.yaml").open()
    case = {"case": desk.call("Claim").output["case"]}
    file = paper(tmp_path, "claim.txt", "broken")["paper"]
    assert desk.call("Claim.add_document", case | {"file": file}).status == "done"
    assert desk.prune(any_age)["removed"].keys() == {"segments"}
    assert desk.call("Claim.close", case).status == "done"
    desk = store.office.write("{kind: text, name: Edit, text: New}", "edit.yaml").open()
    assert desk.prune(any_age)["removed"] == {"runs": 3, "segments": 1}
    assert desk.call("Claim.show", case).output["documents"][0]["name"] == "claim.txt"


def test_a_worker_prunes_only_where_it_is_told_to(store, any_age, monkeypatch):
    desk, stop = store.open(), threading.Event()
    desk.call("Note", {"text": "old"})
    desk.catch_up()
    assert len(desk.runs()) == 1
    monkeypatch.setenv("DESKHAND_RETENTION", "soon")
    with pytest.raises(DeskhandError, match="`DESKHAND_RETENTION` takes a length of time"):
        desk.work(stop)
    monkeypatch.setenv("DESKHAND_RETENTION", any_age)
    desk.catch_up()
    assert desk.runs() == []
    desk.call("Note", {"text": "old"})
    (worker := threading.Thread(target=desk.work, args=[stop])).start()
    try:
        wait_until(lambda: not desk.runs())
    finally:
        stop.set()
        worker.join()


def test_a_run_stays_while_its_ledger_is_away_and_a_short_age_is_refused(store, request):
    desk, file = store.open(), store.db.file
    desk.call("Note", {"text": "old"})
    with pytest.raises(DeskhandError, match="at least a day"):
        desk.prune("23h")
    age, away = request.getfixturevalue("any_age"), file.rename(file.with_name("away"))
    assert "their runs stay for now" in desk.prune(age)["notes"][0]
    away.rename(file)
    assert desk.prune(age)["removed"] == {"ledger_rows": 1, "runs": 1}


@pytest.mark.parametrize("product", ["postgres", "mariadb", "duckdb", "mongodb"])
def test_only_the_ledger_rows_of_removed_runs_go(office, request, product, any_age):
    is_sql = product != "mongodb"
    with new_database(request, product) if is_sql else new_mongodb() as db:
        if is_sql:
            db.run(f"CREATE TABLE note (id {db.serial_key}, text text)")
        else:
            db.load(note=[{"text": "sample"}])
        office.connect(db, "note").write(ADD)
        office.write("""
            {kind: workflow, name: AddAndFail,
             steps: [{id: add, call: Add, with: {text: b}}, {id: stop, fail: Stopped.}]}
        """, "failing.yaml")  # fmt: skip
        desk = office.open()
        desk.call("Add", {"text": "a"})
        failed = desk.call("AddAndFail")
        assert desk.prune(any_age)["removed"]["ledger_rows"] == 1
        if is_sql:
            assert db.rows("SELECT run FROM deskhand_ledger") == [(failed.run,)]
        else:
            assert [each["_id"]["run"] for each in db.documents("deskhand_ledger")[1:]] == [
                failed.run
            ]
        desk.close()
