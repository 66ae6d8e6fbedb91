"""An eval leaves the real data, state, files and services as they were."""

import os
import signal
import sqlite3
import threading
from contextlib import closing

import pytest

from deskhand.data.scratch import mysql
from deskhand.data.scratch.databases import ScratchDatabases
from tests.connectors.conftest import child  # noqa: F401
from tests.evals.shop import SOLD_TWO, Shop, failures_in, selling
from tests.runs.processes import started, wait_until
from tests.support.databases import new_database
from tests.support.mongodb import new_mongodb

SELL_TWO = selling(2, f"changes: {SOLD_TWO}")
STILL_TEN = "call: Items, expect: {rows: [{stock: 10}, {stock: 0}, {stock: 7}]}"
LISTINGS = {"postgres": "SELECT datname FROM pg_database", "mariadb": "SHOW DATABASES"}


@pytest.fixture
def made(request, monkeypatch):
    with new_database(request, request.param) as db:
        if db.product == "postgres":
            [(programs,)] = db.rows("SELECT setting FROM pg_config WHERE name = 'BINDIR'")
            monkeypatch.setenv("PATH", programs, prepend=os.pathsep)
        yield db


@pytest.fixture
def copy_names(monkeypatch):
    """The names of this test's copies, apart from those of tests that run beside it."""
    monkeypatch.setattr(
        "deskhand.data.scratch.copying.PREFIX", prefix := f"eval_{id(monkeypatch)}_"
    )
    return lambda names: [each for each in names if str(each).startswith(prefix)]


@pytest.mark.parametrize("made", ["sqlite", "duckdb", "postgres", "mariadb"], indirect=True)
def test_each_case_writes_to_a_copy_of_its_own(office, made, copy_names):
    shop = Shop(office, made)
    made.run("CREATE VIEW left_over AS SELECT stock FROM items WHERE id = 1")
    office.write("{kind: table, name: left_over, source: db}", "view.yaml")
    seen_in_a_view = f"changes: {SOLD_TWO}, afterwards: SELECT stock = 8 FROM left_over"
    assert shop.verdicts(selling(2, seen_in_a_view), STILL_TEN, SELL_TWO) == ["", "", ""]
    assert shop.stock() == [10, 0, 7]
    assert made.rows("SELECT count(*) FROM sales") == [(0,)]
    if listing := LISTINGS.get(made.product):
        assert copy_names(name for (name,) in made.rows(listing)) == []
    # Not even a key was used up.
    assert office.open().call("Sell", {"item": 1, "count": 1}).output["rows"][0]["id"] in (1, 1000)


def test_a_mongodb_case_writes_to_a_copy_with_the_indexes(office, copy_names):
    with new_mongodb() as db:
        db.load(tags=[{"_id": 1, "word": "old"}]).native.tags.create_index("word", unique=True)
        office.connect(db, "tags").write("""
            kind: write
            name: Tag
            inputs: {word: {}}
            table: tags
            operation: create
            values: {_id: 2, word: "${word}"}
        """)
        cases = """
            cases:
              - &new
                call: Tag
                input: {word: new}
                expect: {changes: {table: tags, operation: create}}
              - *new
              - {call: Tag, input: {word: old}, expect: {error: constraint}}
        """
        assert failures_in(office.write(cases, "evals/a.yaml").open().evaluate()) == ["", "", ""]
        assert db.documents("tags") == [{"_id": 1, "word": "old"}]
        assert db.native.list_collection_names() == ["tags"]
        assert copy_names(db.native.client.list_database_names()) == []


@pytest.mark.parametrize(
    ("made", "way_out", "cause"),
    [
        (
            "mariadb",
            "CREATE TRIGGER log AFTER INSERT ON sales FOR EACH ROW DELETE FROM {name}.items",
            "the trigger log names the database test_",
        ),
        (
            "postgres",
            "CREATE FOREIGN DATA WRAPPER w; CREATE SERVER far FOREIGN DATA WRAPPER w",
            "a copy would have the foreign server far",
        ),
    ],
    indirect=["made"],
)
def test_no_copy_is_made_that_would_lead_outside_and_reads_go_on(office, made, way_out, cause):
    shop = Shop(office, made)
    made.run(way_out.format(name=made.name))
    refused, read = shop.verdicts(SELL_TWO, STILL_TEN)
    assert f"'db' cannot be copied: {cause}" in refused
    assert (read, shop.stock()) == ("", [10, 0, 7])


@pytest.mark.parametrize("made", ["mariadb"], indirect=True)
def test_a_trigger_works_in_the_copy_but_a_tables_own_schema_is_refused(office, made):
    shop = Shop(office, made)
    made.run("CREATE TRIGGER log AFTER INSERT ON sales FOR EACH ROW UPDATE items SET cost = 0")
    fired = selling(2, "other_changes: true, afterwards: SELECT sum(cost) = 0 FROM items")
    assert shop.verdicts(fired) == [""]
    office.write(
        f"{{kind: table, name: t, physical: items, schema: {made.name}, source: db}}", "t.yaml"
    )
    assert "the table t has a `schema`" in shop.verdicts(fired)[0]
    assert made.rows("SELECT count(*) FROM items WHERE cost = 0") == [(0,)]


@pytest.mark.parametrize("made", ["mariadb"], indirect=True)
def test_ctrl_c_while_a_copy_is_made_leaves_no_database(office, made, copy_names, monkeypatch):
    shop, closing_began = Shop(office, made), threading.Event()
    fill, close = mysql._fill, ScratchDatabases.close
    # Ctrl-C waits for a commit, but not for the rehearsal before an approval.
    definitions = office.folder / "definitions.yaml"
    definitions.write_text(definitions.read_text().replace('{when: ":count > 5"}', "required"))

    def interrupted(*given):
        closing_began.clear()
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        closing_began.wait(20)
        fill(*given)

    monkeypatch.setattr(mysql, "_fill", interrupted)
    monkeypatch.setattr(ScratchDatabases, "close", lambda it: (closing_began.set(), close(it)))
    with pytest.raises(KeyboardInterrupt):
        shop.verdicts(SELL_TWO)
    assert copy_names(name for (name,) in made.rows("SHOW DATABASES")) == []
    assert shop.stock() == [10, 0, 7]


def test_an_eval_that_is_terminated_leaves_no_copy(shop, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    shop.office.write(f"cases: [{{{' '.join(SELL_TWO.split())}}}]", "evals/a.yaml")
    with started(shop.office, "eval", "--repeat", "100") as process:
        wait_until(lambda: any("deskhand_eval_" in folder for folder, *_ in os.walk(temporary)))
        process.terminate()
        assert process.wait(60) == 1
    assert list(temporary.iterdir()) == []


def test_a_second_source_on_the_same_file_reads_the_copy_and_stays_read_only(shop):
    place, _, file = shop.db.url.rpartition("/")
    definitions = f"""
        {{kind: source, name: reports, url: "{place}/./{file}?mode=ro"}}
        ---
        {{kind: table, name: goods, physical: items, source: reports}}
    """
    shop.office.write(definitions, "reports.yaml")
    untouched = "other_changes: true, afterwards: SELECT stock = 10 FROM goods WHERE id = 1"
    emptied = f"given: {{table: goods, operation: delete, where: {{id: 1}}}}, {STILL_TEN}"
    stale, written = shop.verdicts(selling(2, untouched), emptied)
    assert "not true" in stale
    assert "read-only" in written


def test_a_write_that_goes_round_the_copying_is_refused(shop, monkeypatch):
    copying = "deskhand.data.scratch.databases.ScratchDatabases.before_a_write"
    monkeypatch.setattr(copying, lambda *_: None)
    assert "An eval does not write to 'db'." in shop.verdicts(SELL_TWO)[0]
    assert shop.stock() == [10, 0, 7]


def test_no_file_changes_and_a_named_state_is_left_alone(shop, tmp_path, monkeypatch):
    def files():
        lasting = (
            each for each in tmp_path.rglob("*.*") if each.suffix[-4:] not in ("-shm", "-wal")
        )
        return {each: each.read_bytes() for each in lasting if each.is_file()}

    shop.office.write("code,price\nA,3\n", "prices.csv").write(
        """
        {kind: dataset, name: prices, file: prices.csv}
        ---
        {kind: retrieve, name: Prices, table: prices}
        """,
        "prices.yaml",
    )
    cases = SELL_TWO, "call: Prices, expect: {rows: SELECT price FROM prices}"
    before = files()
    assert shop.verdicts(*cases) == ["", ""]
    monkeypatch.setenv("DESKHAND_STATE_URL", f"sqlite:///{tmp_path}/named.db")
    assert shop.verdicts(*cases) == ["", ""]
    after = files()
    del after[shop.office.folder / "evals/cases.yaml"]
    assert after == before


def test_a_service_that_writes_is_stubbed_or_refused_and_one_that_reads_is_called(child):  # noqa: F811
    office = child.declare(
        [{"name": "surroundings", "read_only": True}, "note"],
        """
        {kind: rest, name: Post, method: POST, url: "${env:NOT_SET}/x", approval: required}
        ---
        {kind: external_agent, name: Far, base_url: "${env:NOT_SET}"}
        """,
    )
    cases = """
        cases:
          - {call: Ext.note, answers: {approve: true, if_asked: true}, expect: {}}
          - {call: Post, answers: true, expect: {error: not_in_an_eval}}
          - {ask: Hello, agent: Far, expect: {}}
          - {call: Post, stubs: {action: Post, output: {value: 7}}, expect: {waits: approval}}
          - call: Ext.note
            input: {text: hi}
            answers: {approve: true, if_asked: true}
            stubs: [{action: Ext.note, input: {text: ho}}, {action: Ext.note, output: {value: 7}}]
            expect: {output: {value: 7}}
          - {call: Ext.surroundings, expect: {}}
    """
    found = failures_in(office.write(cases, "evals/a.yaml").open().evaluate())
    refusal = "{} would change another system, so an eval does not call it. Give it a stub."
    assert found == [*map(refusal.format, ("Ext.note", "Post", "Far")), "", "", ""]
    assert child.calls() == [{}]


def test_python_that_may_write_runs_only_where_the_file_trusts_it(shop):
    code = """
        from deskhand import Handle

        def restock(desk: Handle):
            desk.queue("Sell", {"item": 1, "count": 2})
    """
    shop.office.write(code, "jobs.py")
    shop.office.write("{kind: python, name: Later, function: 'jobs:restock'}", "later.yaml")
    case = f"call: Later, expect: {{calls: Sell, changes: {SOLD_TWO}}}"
    assert "put Later under `trust`" in shop.verdicts(case)[0]
    assert shop.verdicts(case, above="trust: Later") == [""]
    shop.office.open().catch_up()
    assert shop.stock() == [10, 0, 7]


def test_a_notification_never_reaches_the_state_that_notifiers_send_from(shop):
    assert shop.verdicts(selling(6, "waits: approval", "as: cleo,")) == [""]
    with closing(sqlite3.connect(shop.office.folder / ".deskhand/state.db")) as state:
        for table in ("notifications", "runs", "changes", "usage"):
            assert state.execute(f"SELECT count(*) FROM deskhand_{table}").fetchall() == [(0,)]


def test_a_case_finds_its_own_records_by_name_and_the_next_does_not(shop):
    shop.office.write(
        """
        {kind: embedding, name: Names, table: items, fields: [name], realtime: true}
        ---
        {kind: search, name: Find, embedding: Names}
        ---
        kind: retrieve
        name: Item
        table: items
        inputs: {item: {type: integer, lookup: Find}}
        where: id = :item
        """,
        "names.yaml",
    )
    desk = shop.office.open()
    assert desk.call("Sell", {"item": 3, "count": 1}).status == "done"
    assert desk.call("Names.sync").status == "done"
    honey = "given: {table: items, operation: create, values: {id: 4, name: Honey}}"
    assert shop.verdicts(
        f"{honey}, call: Item, input: {{item: Honey}}, expect: {{rows: [4]}}",
        "call: Find, input: {text: Honey, only_exact: true}, expect: {rows: []}",
        """call: Item, input: {item: Sallt}, answers: {choose: salt},
           expect: {calls: [{action: Item, input: {item: 3}}]}""",
    ) == ["", "", ""]
