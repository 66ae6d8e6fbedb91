import shutil
from concurrent.futures import ThreadPoolExecutor

from deskhand import Deskhand
from tests.flows.triggers.store import noting


def ticking(schedule, **keys):
    return noting("${date}", schedule=schedule, timezone="America/New_York", **keys)


def test_each_tick_has_one_run_through_clock_changes_two_servers_and_outages(store):
    desk = store.open(Spring=ticking("30 2 * 3 *"), Autumn=ticking("0 30 1 * 11 *"))
    servers = [desk, store.office.open()]

    def both_look(*moments):
        for at in moments:
            with ThreadPoolExecutor() as threads:
                list(threads.map(store.look, [at, at], servers))

    both_look("2031-03-08T12:00-05:00", "2031-03-09T01:59:59-05:00")
    assert store.fired("Spring") == []
    both_look("2031-03-09T03:00-04:00", "2031-03-09T03:30-04:00", "2031-03-10T02:29:59-04:00")
    assert store.fired("Spring") == ["2031-03-09 03:00:00-04:00"]
    both_look("2031-03-10T02:30-04:00", "2031-03-14T09:00-04:00", "2031-03-15T02:30-04:00")
    assert store.fired("Spring")[1:] == [f"2031-03-{day} 02:30:00-04:00" for day in (10, 14, 15)]

    both_look("2031-11-01T01:30-04:00", "2031-11-02T01:30-04:00", "2031-11-02T01:15-05:00")
    both_look("2031-11-02T01:30-05:00", "2031-11-03T01:29-05:00", "2031-11-03T01:30-05:00")
    assert store.fired("Autumn") == [
        "2031-11-01 01:30:00-04:00",
        "2031-11-02 01:30:00-04:00",
        "2031-11-03 01:30:00-05:00",
    ]
    desk.catch_up()
    days = ["03-09", "03-10", "03-14", "03-15", "03-31", "11-01", "11-02", "11-03"]
    assert store.new_notes() == [f"2031-{day}" for day in days]
    assert {run["user"] for run in desk.runs()} == {"bot"}
    assert store.told("bot") == []


def test_two_workspaces_with_one_ledger_each_write_for_the_same_tick(store, tmp_path):
    store.open(Daily=ticking("0 9 * * *"))
    other = shutil.copytree(store.office.folder, tmp_path / "b", ignore=lambda *_: [".deskhand"])
    with Deskhand.open(other) as second:
        for desk in (store.desk, second):
            store.look("2031-03-08T08:00-05:00", desk)
            store.look("2031-03-08T09:00-05:00", desk)
            desk.catch_up()
    assert store.new_notes() == ["2031-03-08"] * 2


def test_months_end_and_a_trigger_that_was_off_has_no_past(store, monkeypatch):
    last_day = ticking("0 23 L * *", missed="each", enabled="${env:CLOSING:-yes}")
    store.open(Close=last_day)
    store.look("2032-01-31T23:00:01-05:00")
    store.look("2032-04-30T12:00-04:00")
    assert [each[:10] for each in store.fired("Close")] == ["2032-02-29", "2032-03-31"]

    monkeypatch.setenv("CLOSING", "false")
    store.look("2032-05-01T00:00Z", store.office.open())
    assert store.listed("Close")["state"] == "off"
    store.look("2032-05-01T12:00Z", store.office.open())
    monkeypatch.delenv("CLOSING")
    store.look("2032-07-15T00:00Z", restarted := store.office.open())
    store.define()
    store.look("2032-07-16T00:00Z", restarted)
    store.define(Close=last_day)
    store.look("2032-09-15T00:00Z", restarted)
    store.look("2032-10-15T00:00Z", restarted)
    assert [each[:10] for each in store.fired("Close")[2:]] == ["2032-09-30"]
