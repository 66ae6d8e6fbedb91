"""What comes back from a database: its values, its names, and how much of it."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import sqlalchemy as sa

from tests.data.small_company import PRODUCTS, empty_site
from tests.support.workspaces import failure_of, rows_of

TABLES = """
CREATE TABLE "Order Lines" (
    "Line Id" int PRIMARY KEY, "select" text, "Größe" int, "it's ""odd"" `100%` ?" text);
INSERT INTO "Order Lines" VALUES (1, 'a', 10, 'x'), (2, 'b', 20, 'y');
CREATE TABLE "TBL_Client" ("ClientId" int PRIMARY KEY, "FullName" text);
INSERT INTO "TBL_Client" VALUES (1, 'Ann'), (2, 'Bo');
CREATE VIEW large_lines AS SELECT "Line Id" AS id FROM "Order Lines" WHERE "Größe" > 10;
CREATE TABLE event (id int, at timestamp);
INSERT INTO event VALUES (1, '2024-03-09 23:30:00');
CREATE TABLE digit (d int);
INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE VIEW million AS SELECT a.d FROM digit a, digit b, digit c, digit e, digit f, digit g;
CREATE TABLE note (id int, body text);
"""
POSTGRES_TABLES = """
INSERT INTO note VALUES (1, repeat('x', 5000000));
CREATE SCHEMA "Archive";
CREATE TABLE "Archive"."TBL_Client" ("ClientId" int, "FullName" text);
INSERT INTO "Archive"."TBL_Client" VALUES (9, 'Old');
CREATE TYPE mood AS ENUM ('Glad', 'Sad');
CREATE TABLE typed (
    id uuid PRIMARY KEY, mood mood, doc jsonb, raw json, tags text[], sums numeric[],
    amount numeric(20, 2), day date, at timestamptz, span interval, data bytea, ok boolean);
INSERT INTO typed VALUES (
    'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'Glad', '{"n": 12345678901234567.89}', '[1]', '{a,b}',
    '{1.5}', 12345678901234567.89, '2024-03-09', '2024-03-09 23:30Z', '1 mon 2 days', 'AB', true);
CREATE TABLE twins ("Pay" int, pay int);
INSERT INTO twins VALUES (1, 2);
CREATE SEQUENCE numbers;
CREATE VIEW counting AS SELECT nextval('numbers') AS n;
"""
DEFINITIONS = """
{kind: table, name: Client, source: db, physical: tbl_client}
---
{kind: explore, name: Any, source: db}
---
kind: role
name: some
actions: "*"
tables:
  Order Lines: {allow: read, rows: '"Größe" > 10', hide: select}
  Client: {allow: read, rows: ClientId = 1}
  large_lines: {allow: read, rows: id > 0}
  million: {allow: read, rows: d >= 0}
---
{kind: user, name: sam, roles: some}
---
kind: sql
name: Since
source: db
inputs: {moment: {type: datetime}}
query: SELECT id FROM event WHERE at >= :moment
---
{kind: source, name: hasty, url: 'URL', timeout: 0.2, max_rows: 3}
---
{kind: table, name: Digits, source: hasty, physical: digit}
---
{kind: explore, name: Hasty, source: hasty}
"""
POSTGRES_DEFINITIONS = """
{kind: table, name: OldClient, source: db, schema: Archive, physical: TBL_Client}
---
{kind: table, name: typed, source: db}
---
{kind: table, name: twins, source: db}
---
{kind: table, name: counting, source: db}
---
kind: role
name: twin
actions: "*"
tables: {twins: {allow: read, hide: Pay}, typed: {allow: read, rows: ok}}
---
{kind: user, name: tess, roles: twin}
---
kind: retrieve
name: Typed
table: typed
inputs:
  id: {required: false}
  mood: {required: false}
  moods: {type: "string[]", required: false}
  tag: {required: false}
  tags: {type: "string[]", required: false}
  amount: {type: decimal, required: false}
  doc: {type: object, required: false}
  at: {type: datetime, required: false}
where:
  - id = :id
  - mood = :mood
  - mood IN :moods
  - ":tag = ANY (tags)"
  - tags && :tags
  - amount = :amount
  - doc @> :doc
  - at = :at
show: ok
"""
UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"


@pytest.fixture(scope="module", params=PRODUCTS)
def site(request):
    with empty_site(request, request.param) as made:
        made.db.run(TABLES)
        tables = ("Order Lines", "large_lines", "event", "million", "note")
        made.office.connect(made.db, *tables, timezone="Asia/Tokyo")
        made.office.write(DEFINITIONS.replace("URL", made.db.url))
        if request.param == "postgres":
            made.db.run(POSTGRES_TABLES)
            made.office.write(POSTGRES_DEFINITIONS, "postgres.yaml")
        else:
            made.db.run("INSERT INTO note VALUES (1, hex(zeroblob(2500000)))")
        yield made.open()


on_postgres = pytest.mark.parametrize("site", ["postgres"], indirect=True)
on_sqlite = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


def test_check_raises_no_false_alarm(site):
    assert site.office.problems() == []


def test_names_may_hold_anything(site):
    odd = 'it\'s "odd" `100%` ?'
    assert site.rows('SELECT * FROM "Order Lines"', "sam") == [
        {"Line Id": 2, "Größe": 20, odd: "y"}
    ]
    sql = 'SELECT "select", Größe AS "%s" FROM "order lines" l WHERE l."Line Id" = 1'
    assert site.rows(sql) == [{"select": "a", "%s": 10}]


def test_a_table_answers_to_both_its_names_in_any_case_and_keeps_its_rule(site):
    for table in ("Client", "client", "TBL_Client", '"tbl_client"'):
        assert site.rows(f"SELECT fullname FROM {table}", "sam") == [{"FullName": "Ann"}]
    assert site.values("SELECT id FROM large_lines", "sam") == [(2,)]


def test_unnamed_and_repeated_columns_get_distinct_names_in_order(site):
    (row,) = site.rows("SELECT 1 + 1, 3 AS b, 4 AS a, 5 AS b, 6 AS b_2, 7 * 1")
    assert list(row.values()) == [2, 3, 4, 5, 6, 7]
    assert list(row) == ["column1", "b", "a", "b_3", "b_2", "column6"]
    assert list(site.rows("SELECT DISTINCT(FullName) FROM Client")[0]) == ["FullName"]


def test_a_time_is_compared_in_the_sources_zone(site):
    for moment, count in [
        ("2024-03-09T23:30:00", 1),
        ("2024-03-09T23:30:01", 0),
        ("2024-03-09T14:30:00Z", 1),
        ("2024-03-09T14:30:01Z", 0),
    ]:
        assert len(rows_of(site.call("Since", {"moment": moment}))) == count, moment


def test_the_clock_is_in_the_sources_zone(site):
    before = datetime.now(ZoneInfo("Asia/Tokyo")).replace(microsecond=0, tzinfo=None)
    ((now, today),) = site.values("SELECT :now, :today")
    after = datetime.now(ZoneInfo("Asia/Tokyo")).replace(tzinfo=None)
    assert before <= datetime.fromisoformat(now).replace(tzinfo=None) <= after
    assert today == now[:10]


def test_a_million_rows_are_capped_and_the_result_says_so(site):
    for sql, count, truncated in [
        ("SELECT d FROM million", 10_000, True),
        ("SELECT d FROM million LIMIT 900000", 10_000, True),
        ("SELECT d FROM million LIMIT 10000", 10_000, False),
    ]:
        output = site.call("Any.query", {"sql": sql}, "sam").output
        assert (len(output["rows"]), output["truncated"]) == (count, truncated)


def test_rows_without_end_are_capped_by_the_sources_own_limit(site):
    sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
    output = site.call("Hasty.query", {"sql": sql}).output
    assert output == {"rows": [{"i": 1}, {"i": 2}, {"i": 3}], "truncated": True}


@on_postgres
def test_only_a_result_that_may_be_long_is_read_through_a_cursor(site):
    """A cursor bounds the memory, and gets no parallel plan."""
    needs_one = {
        "SELECT round(avg(id), 1) FROM event": False,
        "SELECT id FROM event LIMIT 200": False,
        "SELECT id FROM event LIMIT 201": True,
        "SELECT count(*) FROM event GROUP BY id": True,
        "SELECT count(*) OVER () FROM event": True,
        "SELECT (SELECT count(*) FROM note) FROM event": True,
        "SELECT count(*), generate_series(1, 3) FROM event": True,
        "SELECT count(*) FROM event UNION ALL SELECT id FROM event": True,
    }
    had_one = []

    def note(_connection, cursor, text, *_):
        if '"event"' in text:
            had_one.append(hasattr(cursor, "name"))

    sa.event.listen(sa.Engine, "before_cursor_execute", note)
    try:
        for sql in needs_one:
            site.rows(sql)
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note)
    assert dict(zip(needs_one, had_one, strict=True)) == needs_one


def test_a_huge_cell_is_cut_and_so_are_many_large_ones(site):
    output = site.call("Any.query", {"sql": "SELECT body FROM note"}).output
    assert (len(output["rows"][0]["body"]), output["truncated"]) == (100_001, True)
    sql = "SELECT (SELECT substr(body, 1, 90000) FROM note) FROM million"
    output = site.call("Any.query", {"sql": sql}).output
    assert (len(output["rows"]), output["truncated"]) == (89, True)


@on_sqlite
def test_sqlite_values_are_strict_json(site):
    sql = "SELECT x'4142', 1e999, -1e999, 9223372036854775807, CAST(x'ff41' AS text), 0.1"
    expected = ("QUI=", "Infinity", "-Infinity", 9223372036854775807, "\ufffdA", 0.1)
    assert site.values(sql) == [expected]


@on_postgres
def test_postgres_values_keep_every_digit_and_are_strict_json(site):
    assert site.rows("SELECT * FROM typed", "tess") == [
        {
            "id": UUID,
            "mood": "Glad",
            "doc": {"n": "12345678901234567.89"},
            "raw": [1],
            "tags": ["a", "b"],
            "sums": [1.5],
            "amount": "12345678901234567.89",
            "day": "2024-03-09",
            "at": "2024-03-10T08:30:00+09:00",
            "span": "1 mon 2 days",
            "data": "QUI=",
            "ok": True,
        }
    ]
    rows = site.values(
        "SELECT 'NaN'::numeric, 'NaN'::float, '-Infinity'::float, 'infinity'::date, "
        "'0044-03-15 BC'::date, '10:00'::time, '24:00'::time, 1.50::numeric, '::1'::inet"
    )
    assert json.loads(json.dumps(rows, allow_nan=False)) == [
        ["NaN", "NaN", "-Infinity", "infinity", "0044-03-15 BC", "10:00:00", "24:00:00", 1.5, "::1"]
    ]


@on_postgres
def test_inputs_match_postgres_types(site):
    for name, matching, other in [
        ("id", UUID.upper(), UUID.replace("a", "b")),
        ("mood", "glad", "Furious"),
        ("moods", ["Sad", "GLAD"], ["Sad", "Furious"]),
        ("tag", "b", "c"),
        ("tags", ["b", "z"], []),
        ("amount", "12345678901234567.89", "12345678901234567.88"),
        ("doc", {}, {"n": 1}),
        ("at", "2024-03-10T08:30:00", "2024-03-09T23:30:00"),
    ]:
        assert rows_of(site.call("Typed", {name: matching}, "tess")) == [{"ok": True}], name
        assert rows_of(site.call("Typed", {name: other}, "tess")) == [], name
    assert "uuid" in failure_of(site.call("Typed", {"id": "seven"}, "tess"))[1]


@on_postgres
def test_grouping_by_a_key_allows_fields_that_cannot_be_compared(site):
    sql = "SELECT mood, json_agg(raw) FROM typed GROUP BY id"
    assert site.values(sql, "tess") == [("Glad", [[1]])]


@on_postgres
def test_tables_of_one_name_in_two_schemas_stay_apart(site):
    for table, names in [
        ("OldClient", [("Old",)]),
        ('"Archive"."TBL_Client"', [("Old",)]),
        ('public."TBL_Client"', [("Ann",), ("Bo",)]),
    ]:
        assert site.values(f"SELECT FullName FROM {table} ORDER BY 1") == names


@on_postgres
def test_fields_that_differ_only_in_case_are_hidden_apart(site):
    assert site.values('SELECT "Pay", pay FROM twins') == [(1, 2)]
    assert site.rows("SELECT * FROM twins", "tess") == [{"pay": 2}]


@on_postgres
def test_the_connection_itself_is_read_only(site):
    assert "read-only" in site.failure("SELECT n FROM counting")[1]
    assert site.db.rows("SELECT is_called FROM numbers") == [(False,)]
