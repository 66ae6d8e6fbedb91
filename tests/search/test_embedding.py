"""How an index keeps in step with its table."""

import json
import shutil
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from deskhand.core.context import Services, Visitor
from deskhand.core.loader import load_workspace
from deskhand.core.principal import ADMIN, Principal
from deskhand.data import change_feed
from deskhand.data.database import Databases
from deskhand.llm.embedders import Embedders
from deskhand.runs.state import State
from deskhand.search import recent, syncing, upkeep
from deskhand.search.embedding import Embedding
from tests.support.databases import SQLiteDatabase
from tests.support.directory import Directory, exact_keys, found, keys, synced
from tests.support.workspaces import failure_of

WRITES = """
{kind: write, name: Add, table: person, operation: create, inputs: {name: {}},
 values: {name: "${name}"}}
---
{kind: write, name: Rename, table: person, operation: update, inputs: {name: {}},
 where: "id = 1", values: {name: "${name}"}}
"""
MODEL = "{{kind: model, name: other, provider: openai, id: {}}}"


def in_state(office, query):
    with closing(sqlite3.connect(office.folder / ".deskhand/state.db")) as state, state:
        return state.execute(query).fetchall()


def test_sync_embeds_only_what_changed_and_shows_progress(directory, word_models, monkeypatch):
    monkeypatch.setattr(syncing, "BATCH_ROWS", 3)
    monkeypatch.setattr(syncing, "PAGE_ROWS", 2)
    desk, events = directory.define().office.open(), []
    first = desk.call("Names.sync", on_event=events.append)
    assert first.output == {"embedded": 6, "removed": 0, "unchanged": 0}
    progress = [(e.data["done"], e.data["total"]) for e in events if e.type == "progress"]
    assert progress == [(0, 6), (3, 6), (6, 6)]
    word_models.asked.clear()
    directory.db.run("""
        UPDATE person SET name = 'Bob Jones' WHERE id = 1;
        UPDATE person SET city = 'Oslo' WHERE id = 2;
        DELETE FROM person WHERE id = 3
    """)
    assert synced(desk) == {"embedded": 1, "removed": 1, "unchanged": 4}
    assert word_models.asked == [("usual", "bob jones")]


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE person SET name = 'Robert' WHERE id = 1",
        "UPDATE person SET name = '' WHERE id = 1",
        "UPDATE person SET active = 0 WHERE id = 1",
        "DELETE FROM person WHERE id = 1",
    ],
    ids=["shortened", "emptied", "filtered out", "deleted"],
)
def test_a_rows_old_text_is_never_found_even_before_a_sync(directory, change):
    desk = directory.define("where: active = 1").office.open()
    assert exact_keys(desk, "Robert Jones") == [1]
    directory.db.run(change)
    texts = ["Jones", "Robert Jones"]
    at_once = [found(desk, text) for text in texts]
    assert not any(row["exact"] or "Jones" in row["label"] for rows in at_once for row in rows)
    synced(desk)
    assert [found(desk, text) for text in texts] == at_once


def test_an_interrupted_sync_goes_on_where_it_stopped(sqlite_directory, word_models, monkeypatch):
    monkeypatch.setattr(syncing, "BATCH_ROWS", 2)
    desk = sqlite_directory.define().office.open()
    word_models.before_each = lambda *asked: word_models.asked and word_models.fail(*asked)
    assert failure_of(desk.call("Names.sync"))[0] == "model_unavailable"
    word_models.before_each = lambda *asked: None
    assert synced(desk) == {"embedded": 4, "removed": 0, "unchanged": 2}


def test_a_slow_sync_does_not_leave_its_older_text(sqlite_directory, word_models):
    office = sqlite_directory.define().office
    slow, quick = office.open(), office.open()

    def overtake(model_id, texts):
        word_models.before_each = lambda *asked: None
        sqlite_directory.db.run("UPDATE person SET name = 'Zelda Quark' WHERE id = 1")
        with ThreadPoolExecutor() as pool:
            pool.submit(synced, quick).result()

    word_models.before_each = overtake
    synced(slow)
    assert synced(quick) == {"embedded": 0, "removed": 0, "unchanged": 6}


@pytest.mark.parametrize("state", ["sqlite", "postgres"])
def test_two_processes_sync_at_once(office, sqlite_db, request, monkeypatch, state):
    Directory(office, sqlite_db).add(300, "Robert").define()
    shutil.rmtree(office.folder / ".deskhand")
    if state == "postgres":
        monkeypatch.setenv("DESKHAND_STATE_URL", request.getfixturevalue("postgres_db").url)

    def call(*arguments):
        ended = office.command("call", *arguments, "--json")
        assert ended.returncode == 0, ended.stdout + ended.stderr
        return json.loads(ended.stdout)["output"]

    with ThreadPoolExecutor() as pool:
        search = pool.submit(call, "Find", "--input", '{"text": "Hamalainen"}')
        call("Names.sync")
        assert search.result()["rows"][0]["key"] == 2
    assert synced(office.open()) == {"embedded": 0, "removed": 0, "unchanged": 306}


def test_with_realtime_a_write_is_found_at_once(directory):
    desk = directory.office.write(WRITES, "writes.yaml").open()
    for realtime, name in ((False, "Ann One"), (True, "Zelda Quark")):
        directory.define(f"realtime: {realtime}")
        synced(desk)
        (added,) = desk.call("Add", {"name": name}).output["rows"]
        assert exact_keys(desk, name) == ([added["id"]] if realtime else [])


def test_too_many_changes_for_a_catch_up_lead_to_a_comparison(sqlite_directory, monkeypatch):
    monkeypatch.setattr(recent, "MAX_RECENT_ROWS", 2)
    monkeypatch.setattr(upkeep, "PATIENCE_SECONDS", 60)
    desk = sqlite_directory.define("realtime: true").office.write(WRITES, "writes.yaml").open()
    synced(desk)
    for name in ("Ann One", "Ben Two", "Zelda Quark"):
        desk.call("Add", {"name": name})
    assert exact_keys(desk, "Zelda Quark") == [9]


def test_an_import_is_found_at_once(sqlite_directory, monkeypatch):
    monkeypatch.setattr(upkeep, "PATIENCE_SECONDS", 60)
    synced(desk := sqlite_directory.define("realtime: true").office.open())
    file = sqlite_directory.office.write("id,name\n100,Zelda 0\n", "new.csv").folder / "new.csv"
    assert desk.import_file(file, source="db", table="person").status == "done"
    assert exact_keys(desk, "Zelda 0") == [100]


def test_changes_on_postgresql_commit_in_the_order_of_their_ids(postgres_db, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKHAND_STATE_URL", postgres_db.url)
    change = {"table": "t", "operation": "create", "key": {}, "before": None, "after": {}}
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = '{}'"
    with closing(State(tmp_path)) as slow, closing(State(tmp_path)) as quick:
        assert change_feed.latest(quick) == 0
        pool, seen = ThreadPoolExecutor(), []

        @sa.event.listens_for(slow.engine, "commit")
        def before_the_first_commits(connection):
            second = pool.submit(change_feed.publish, quick, "second", "1", [change])
            while not second.done() and not postgres_db.rows(waiting.format(postgres_db.name)):
                time.sleep(0.01)
            seen.append(change_feed.latest(quick))

        with pool:
            change_feed.publish(slow, "first", "1", [change])
        assert (seen, change_feed.latest(quick)) == ([0], 2)


@pytest.mark.parametrize(
    ("column", "setting", "stamps"),
    [
        ("updated_at timestamp", "", ""),
        ('"LastModified" timestamptz', "", ""),
        ("touched text", "changed_at: touched", ""),
        ("touched timestamp", "", "on_update: {touched: '${now}'}"),
    ],
    ids=["by its name", "by another name", "as said", "as stamped"],
)
def test_another_programs_write_is_found_by_its_stamp(
    directory, monkeypatch, column, setting, stamps
):
    monkeypatch.setattr(recent, "OVERLAP_ROWS", 3)
    db, name = directory.db, column.split()[0]
    db.run(f"""
        ALTER TABLE person ADD {column};
        UPDATE person SET {name} = '2020-01-01 10:00:00';
        UPDATE person SET {name} = '2020-01-05 10:00:00' WHERE id = 2;
        UPDATE person SET {name} = '2999-01-01 10:00:00' WHERE id = 3
    """)
    directory.office.connect(db).write(
        f"{{kind: table, name: person, source: db, {stamps}}}", "t.yml"
    )
    desk = directory.define(f"realtime: true, {setting}").office.open()
    synced(desk)
    # The second has the stamp of the first, and the third commits late with an earlier one.
    for key, day in ((10, 9), (11, 9), (12, 7)):
        stamp = f"'2020-01-0{day} 10:00:00'"
        db.run(f"INSERT INTO person (id, name, {name}) VALUES ({key}, 'New {key}', {stamp})")
        if key != 11:
            assert exact_keys(desk, f"New {key}") == [key]
    assert exact_keys(desk, "New 11") == [11]


def test_without_a_stamp_or_a_worker_a_comparison_catches_up(sqlite_directory, monkeypatch):
    monkeypatch.setattr(upkeep, "PATIENCE_SECONDS", 60)
    office = sqlite_directory.define("realtime: true").office
    synced(desk := office.open())
    sqlite_directory.add(1, "Zelda")
    assert exact_keys(desk, "Zelda 0") == []
    earlier = (datetime.now(UTC) - timedelta(minutes=6)).isoformat()
    in_state(office, f"UPDATE deskhand_indexes SET compared_at = '{earlier}'")
    assert exact_keys(desk, "Zelda 0") == [100]


def test_a_wider_filter_embeds_only_the_rows_that_it_adds(
    sqlite_directory, word_models, monkeypatch
):
    monkeypatch.setattr(upkeep, "PATIENCE_SECONDS", 60)
    synced(desk := sqlite_directory.define("where: active = 1").office.open())
    word_models.asked.clear()
    sqlite_directory.define()
    assert keys(desk, "Quentin")[0] == 5
    assert word_models.asked == [("usual", "quentin blake"), ("usual", "quentin")]


@pytest.mark.parametrize(
    ("before", "after", "fields"),
    [("", "model: other", "name"), ("model: other",) * 2 + ("name",), ("", "", "name, alias")],
    ids=["another model", "the model's id", "more fields"],
)
def test_the_old_index_serves_until_the_new_one_is_whole(
    sqlite_directory, word_models, monkeypatch, before, after, fields
):
    monkeypatch.setattr(upkeep, "PATIENCE_SECONDS", 0)
    office = sqlite_directory.add(400, "Filler").define(f"realtime: true, {before}").office
    office.write(WRITES, "writes.yaml")
    synced(desk := office.write(MODEL.format("small"), "model.yaml").open())
    old = in_state(office, "SELECT name FROM deskhand_collections")
    sqlite_directory.db.run("UPDATE person SET alias = 'Wren' WHERE alias IS NULL")
    go_on = threading.Event()
    word_models.before_each = lambda model_id, texts: len(texts) > 100 and go_on.wait(60)
    sqlite_directory.define(f"realtime: true, {after}", fields=fields)
    office.write(MODEL.format("much-larger"), "model.yaml")
    try:
        assert [keys(desk, "Robert")[0] for _ in range(2)] == [1, 1]
        assert in_state(office, "SELECT count(compared_at) FROM deskhand_indexes") == [(1,)]
        desk.call("Add", {"name": "Zelda Quark"})
        assert exact_keys(desk, "Zelda Quark") == [500]
    finally:
        go_on.set()
    synced(desk)
    assert keys(desk, "Robert")[0] == 1
    assert word_models.asked[-1] == ("much-larger" if after else "usual", "robert")
    (new,) = in_state(office, "SELECT name FROM deskhand_collections")
    assert new not in old
    assert in_state(office, "SELECT count(*) FROM deskhand_vectors") == [(407,)]


def test_adding_a_field_that_a_role_hides_keeps_nobody_waiting(sqlite_directory, word_models):
    synced(desk := sqlite_directory.define().grant("hide: alias").office.open())
    word_models.before_each = lambda *asked: len(asked[1]) == 6 and word_models.fail(*asked)
    sqlite_directory.define(fields="name, alias")
    assert [keys(desk, "Robert", user)[0] for user in ("admin", "rita")] == [1, 1]


def test_a_search_outlives_the_index_that_it_began_with(sqlite_directory, word_models):
    office = sqlite_directory.define().office.write(MODEL.format("new"), "model.yaml")
    synced(desk := office.open())

    def finish_a_rebuild(model_id, texts):
        word_models.before_each = lambda *asked: None
        sqlite_directory.define("model: other")
        with ThreadPoolExecutor() as pool:
            pool.submit(synced, desk).result()

    word_models.before_each = finish_a_rebuild
    assert keys(desk, "Robert")[:1] == [1]


def test_a_source_that_moves_is_compared_again(sqlite_directory, tmp_path, monkeypatch):
    monkeypatch.setattr(upkeep, "PATIENCE_SECONDS", 60)
    synced(desk := sqlite_directory.define().office.open())
    Directory(sqlite_directory.office, SQLiteDatabase(tmp_path / "live.db")).add(1, "Zelda")
    assert exact_keys(desk, "Zelda 0") == [100]


def test_a_rebuild_that_fails_leaves_the_old_index_serving(sqlite_directory, word_models):
    office = sqlite_directory.define().office.write(MODEL.format("down"), "model.yaml")
    synced(desk := office.open())
    word_models.before_each = lambda *asked: asked[0] == "down" and word_models.fail(*asked)
    sqlite_directory.define("model: other")
    assert failure_of(desk.call("Names.sync"))[0] == "model_unavailable"
    assert keys(desk, "Robert")[0] == 1


def test_the_worker_syncs_daily_and_catches_up_only_when_it_must(sqlite_directory):
    office = sqlite_directory.define().office.write(WRITES, "writes.yaml")

    def chores():
        workspace = load_workspace(office.folder)
        return list(workspace.get(Embedding, "Names").chores(workspace))

    assert [(each.action, each.every) for each in chores()] == [("Names.sync", timedelta(days=1))]
    synced(desk := sqlite_directory.define("realtime: true").office.open())
    comparison, catch_up = chores()
    assert comparison.every == timedelta(minutes=5)
    with closing(Services(State(office.folder), Databases(office.folder), Embedders())) as services:
        admin = Visitor(
            load_workspace(office.folder), Principal(ADMIN), datetime.now(UTC), services
        )
        assert not catch_up.needed(admin)
        desk.call("Rename", {"name": "Zelda Quark"})
        assert catch_up.needed(admin)
        assert desk.call(catch_up.action).output["embedded"] == 1
        assert not catch_up.needed(admin)
