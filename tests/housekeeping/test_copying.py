import gzip
import json
import os
import shutil
import stat

import numpy as np
import pytest

from deskhand import Deskhand, DeskhandError
from deskhand.app import visitor_of
from deskhand.housekeeping import backup_file
from deskhand.runs.migrations.history import VERSION_TABLE
from deskhand.search.vectors import moving
from deskhand.search.vectors.store import VectorStore
from deskhand.server.serving import serving
from tests.flows.triggers.store import noting
from tests.housekeeping.looking import everything_in
from tests.runs.test_state import connected
from tests.support.postgres import has_pgvector
from tests.support.workspaces import failure_of

VECTORS = {"a": [0.1, 1 / 3, -7e-9], "b": [0.9, 0.2, 0.4]}
# The child's id sorts first, and the cursor has more digits than SQLite's own text for it.
ODD_ROWS = """
    INSERT INTO deskhand_credentials
        (id, kind, hash, user_name, name, made_at, expires_at, made_with, parent)
    VALUES ('z', 'token', 'z', 'ann', '', '', '', '', NULL),
        ('a', 'token', 'a', 'ann', '', '', '', '', 'z');
    INSERT INTO deskhand_indexes (embedding, identity, collection, recipe, begun_at, changed_since)
    VALUES ('E', 'i', 'c', '{"a":  1.10}', '', '1700000000.1234567')
"""


def code_of(work, *arguments, **options):
    with pytest.raises(DeskhandError) as raised:
        work(*arguments, **options)
    return raised.value.code


def vectors_of(desk):
    return visitor_of(desk, "admin").services[VectorStore].collection("some")


def rows_in(file):
    """In an order that does not depend on the database's collation."""
    content = file.read_bytes()
    lines = (gzip.decompress(content) if file.suffix == ".gz" else content).splitlines()
    return sorted(line for line in lines if line.startswith((b"[", b'{"table"')))


def test_a_state_moves_to_postgresql_and_back_and_all_its_runs_go_on(
    store, postgres_db, tmp_path, monkeypatch
):
    office, folder, embedded = store.office, store.office.folder, store.office.folder / ".deskhand"
    (paper := tmp_path / "é.txt").write_text("tea")
    desk = store.open()
    desk.call("Note", {"text": "early"})
    waiting = desk.call("Guarded", {"text": "approved"}, user="ann")
    desk.start("Read", {"paper": paper}, user="ann")
    vectors_of(desk).put((key, key, np.array(each)) for key, each in VECTORS.items())
    token = desk.token("ann")
    with monkeypatch.context() as patch:
        patch.setenv("DESKHAND_STATE_URL", postgres_db.url)
        assert code_of(Deskhand.move_state, folder) == "state_in_use"
    desk.close()
    office.command(
        "call", "Note", "--input", '{"text": "killed"}', DESKHAND_CRASH_AT="after_commit"
    )
    with connected(f"sqlite:///{embedded}/state.db") as connection:
        for statement in ("DELETE FROM deskhand_workers", *ODD_ROWS.split(";")):
            connection.exec_driver_sql(statement)
    before, after = tmp_path / "before.gz", tmp_path / "after"
    assert Deskhand.backup(folder, before)["in_flight"] == 2
    assert stat.S_IMODE(before.stat().st_mode) == 0o600
    assert token.encode() not in gzip.decompress(before.read_bytes())

    assert "Set DESKHAND_STATE_URL" in office.command("move-state").stderr
    moved = office.command("move-state", DESKHAND_STATE_URL=postgres_db.url)
    assert "2 runs in flight" in moved.stdout, moved.stderr
    assert "has been moved to PostgreSQL" in failure_of(office.open().call("Notes"))[1]
    assert "has been moved" in office.command("doctor", "--json").stdout
    monkeypatch.setenv("DESKHAND_STATE_URL", postgres_db.url)
    assert code_of(Deskhand.move_state, folder, replace=True) == "invalid_input"
    kept_in = "deskhand_pgvectors" if has_pgvector(postgres_db) else "deskhand_vectors"
    assert postgres_db.rows(f"SELECT count(*) FROM {kept_in}") == [(2,)]
    assert Deskhand.backup(folder, after)["in_flight"] == 2
    assert rows_in(after) == rows_in(before)

    def carry_on():
        with Deskhand.open(folder) as desk:
            assert desk.answer(waiting.run, approve=True, user="ann").status == "done"
            desk.catch_up()
            assert [each["status"] for each in desk.runs()] == ["done"] * 4
            assert [key for key, _ in vectors_of(desk).nearest(np.array([0, 1, 0]), 2)] == [*"ab"]

    carry_on()
    assert store.new_notes() == ["approved", "early", "killed", "é.txt: tea"]
    assert postgres_db.rows("SELECT count(*) FROM deskhand_changes") == [(4,)]
    monkeypatch.delenv("DESKHAND_STATE_URL")
    shutil.rmtree(embedded)
    Deskhand.restore(folder, after)
    carry_on()
    assert store.new_notes() == []


def test_a_backup_is_of_one_moment_and_a_restore_is_whole_or_nothing(
    store, state_url, tmp_path, monkeypatch
):
    desk, folder, file = store.open(), store.office.folder, tmp_path / "backup"
    first, as_a_line = desk.call("Note", {"text": "first"}).run, backup_file._line

    def with_a_run_meanwhile(entry):
        if isinstance(entry, dict) and entry.get("table") == "deskhand_runs":
            assert desk.call("Note", {"text": "meanwhile"}).status == "done"
        return as_a_line(entry)

    with monkeypatch.context() as patch:
        patch.setattr(backup_file, "_line", with_a_run_meanwhile)
        Deskhand.backup(folder, file)
    assert store.new_notes() == ["first", "meanwhile"]
    assert "meanwhile" not in file.read_text()
    assert code_of(Deskhand.backup, folder, file) == "file_exists"
    assert code_of(Deskhand.restore, folder, file, replace=True) == "state_in_use"
    desk.close()

    stored = everything_in(state_url)
    saved = {json.loads(line)["table"] for line in rows_in(file) if line.startswith(b"{")}
    left_out = {name for name in stored if name.startswith("deskhand_")} - saved
    assert left_out == {VERSION_TABLE, "deskhand_workers"}
    assert code_of(Deskhand.restore, folder, file) == "state_not_empty"
    with monkeypatch.context() as patch:
        patch.setattr(moving, "make_native", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            Deskhand.restore(folder, file, replace=True)
    assert everything_in(state_url) == stored

    Deskhand.restore(folder, file, replace=True)
    assert [each["run"] for each in store.open().runs()] == [first]
    assert everything_in(state_url)["workflow_input"] == []


def test_a_file_that_is_no_whole_backup_changes_nothing(office, tmp_path):
    Deskhand.backup(office.folder, plain := tmp_path / "plain")
    Deskhand.backup(office.folder, packed := tmp_path / "packed.gz")
    backup_file.write(newer := tmp_path / "newer", [{"version": "9999", "made_at": ""}])
    stored = everything_in(url := f"sqlite:///{office.folder}/.deskhand/state.db")
    for content, said in [
        (b"", "is no backup"),
        (plain.read_bytes()[:-200], "cut short"),
        (plain.read_bytes().replace(b"user_name", b"user_nome"), "damaged"),
        (packed.read_bytes()[:-20], "cut short"),
        (newer.read_bytes(), "The backup has version 9999"),
    ]:
        (file := tmp_path / "given").write_bytes(content)
        with pytest.raises(DeskhandError, match=said):
            Deskhand.restore(office.folder, file, replace=True)
    assert code_of(Deskhand.restore, office.folder, tmp_path / "missing") == "unknown_file"
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(DeskhandError, match="a pipe"):
        Deskhand.restore(office.folder, pipe, replace=True)
    assert everything_in(url) == stored
    assert code_of(Deskhand.backup, office.folder, tmp_path / "no" / "folder") == "cannot_write"
    assert code_of(Deskhand.backup, tmp_path, tmp_path / "of nothing") == "invalid_input"
    assert not list(tmp_path.glob(".deskhand*"))


def test_a_file_that_changes_meanwhile_is_neither_restored_nor_overwritten(office, tmp_path):
    Deskhand.backup(office.folder, file := tmp_path / "backup")
    entries = backup_file.read(file)
    file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-5]))
    with pytest.raises(DeskhandError, match="cut short"):
        list(entries)

    def overtaken():
        (tmp_path / "new").write_text("another's")
        yield {}

    assert code_of(backup_file.write, tmp_path / "new", overtaken()) == "file_exists"
    assert (tmp_path / "new").read_text() == "another's"


def test_a_server_that_has_run_nothing_keeps_a_restore_away(store, tmp_path):
    Deskhand.backup(store.office.folder, file := tmp_path / "backup")
    with serving(store.open(), worker=False):
        assert code_of(Deskhand.restore, store.office.folder, file, replace=True) == "state_in_use"
    assert Deskhand.restore(store.office.folder, file, replace=True)["in_flight"] == 0


def test_a_row_trigger_loses_no_write_after_an_older_state_is_restored(store, tmp_path):
    low = noting("${row.sku}", table="stock", when="amount = 0")
    store.open(Low=low).catch_up()
    Deskhand.backup(store.office.folder, file := tmp_path / "backup")
    store.desk.call("Count", {"sku": "nut", "amount": 0})
    store.desk.catch_up()
    store.desk.call("Count", {"sku": "nut", "amount": 5})
    store.desk.close()
    Deskhand.restore(store.office.folder, file, replace=True)
    store.open(Low=low).call("Count", {"sku": "bolt", "amount": 0})
    store.desk.catch_up()
    assert store.new_notes() == ["bolt", "nut"]


def test_nothing_touches_a_state_from_a_newer_release(store, state_url, tmp_path):
    folder, file = store.office.folder, tmp_path / "backup"
    run = store.open().call("Guarded", {"text": "never"}).run
    store.desk.close()
    Deskhand.backup(folder, file)
    with connected(state_url) as connection:
        connection.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    stored, desk = everything_in(state_url), store.open()
    results = [desk.answer(run, approve=True), desk.start("Note", {"text": "a"}), desk.ask("Hi")]
    assert {failure_of(each)[0] for each in results} == {"state_too_new"}
    assert {
        *map(code_of, (desk.catch_up, desk.recover, desk.waiting)),
        *(code_of(desk.prune, "1d"), code_of(desk.erase, "ann"), code_of(desk.token, "ann")),
        code_of(Deskhand.backup, folder, tmp_path / "another"),
        code_of(Deskhand.restore, folder, file, replace=True),
    } == {"state_too_new"}
    assert everything_in(state_url) == stored
