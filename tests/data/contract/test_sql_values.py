"""Every SQL product keeps a value's digits, stops a long query, and can be read by `init`."""

import json

import pytest

from deskhand.data.past_rows import seen_then
from deskhand.data.scan import Scan
from tests.data.contract.products import SQL
from tests.data.small_company import empty_site
from tests.support.workspaces import Office, failure_of, rows_of

COLUMNS = """
    id {key}, title {text}, amount {exact}, units bigint, ratio double precision, due date,
    seen {moment}, paid boolean, scan {bytes}
"""
TYPES = {"text": "text", "exact": "decimal(30, 10)", "moment": "timestamp", "bytes": "blob"}
OWN_TYPES = {
    "sqlite": {"exact": "text"},
    "postgres": {"bytes": "bytea"},
    "mariadb": {"moment": "datetime(6)", "bytes": "longblob"},
    "trino": {"text": "varchar", "moment": "timestamp(6)", "bytes": "varbinary"},
}
ROW = {
    "title": "Größe 😀 100% \\ '",
    "amount": "12345678901234567890.0123456789",
    "units": 2**63 - 1,
    "ratio": 0.1 + 0.2,
    "due": "2024-03-09",
    "seen": "2024-03-09T23:30:00.123456",
    "paid": True,
    "scan": "AP8=",
}
ON_TRINO = f"""
    INSERT INTO bill VALUES (1, 'Größe 😀 100% \\ ''', DECIMAL '{ROW["amount"]}', {ROW["units"]},
    DOUBLE '{ROW["ratio"]}', DATE '2024-03-09', TIMESTAMP '2024-03-09 23:30:00.123456', true,
    X'00FF')
"""
DEFINITIONS = """
{kind: explore, name: Any, source: db}
---
kind: sql
name: Find
source: db
inputs:
  amount: {type: decimal}
  moment: {type: datetime}
  day: {type: date}
  units: {}
  titles: {type: "string[]"}
  absent: {type: integer, required: false}
query: >
  SELECT units > :units AS more, count(*) AS n FROM bill
  WHERE amount = :amount AND seen = :moment AND due = :day AND title IN :titles
  AND (:absent IS NULL OR id = :absent) GROUP BY units > :units
---
{kind: source, name: hasty, url: 'URL', timeout: 0.3}
---
{kind: table, name: Digits, source: hasty, physical: digit}
---
{kind: explore, name: Hasty, source: hasty}
"""
ADD = {
    "kind": "write",
    "name": "Add",
    "table": "bill",
    "operation": "create",
    "inputs": {"row": {"type": "object"}},
    "values": {name: f"${{row.{name}}}" for name in ROW},
}


@pytest.fixture(scope="module", params=SQL, ids=lambda each: each.name)
def site(request):
    product = request.param
    with empty_site(request, product.name) as made:
        made.product = product
        types = TYPES | OWN_TYPES.get(product.name, {})
        columns = COLUMNS.format(key=getattr(made.db, "serial_key", "int"), **types)
        made.db.run(f"CREATE TABLE bill ({columns}); CREATE TABLE digit (d int)")
        made.db.run(f"INSERT INTO digit VALUES {', '.join(f'({n})' for n in range(10))}")
        made.office.connect(made.db, "bill", timezone="Asia/Tokyo")
        made.office.write(DEFINITIONS.replace("URL", made.db.url))
        if product.writes:
            made.office.write(json.dumps(ADD), "add.yaml")
            assert rows_of(made.open().call("Add", {"row": ROW}))[0]["amount"] == ROW["amount"]
        else:
            made.open().db.run(ON_TRINO)
        yield made


def test_values_keep_every_digit_and_inputs_find_them(site):
    [row] = site.rows(f"SELECT {', '.join(ROW)} FROM bill")
    assert row | {"seen": row["seen"].replace(" ", "T")} == ROW
    wanted = {"amount": ROW["amount"], "moment": "2024-03-09T14:30:00.123456Z", "day": ROW["due"]}
    wanted |= {"units": "7", "titles": [ROW["title"], "Other"]}
    assert rows_of(site.call("Find", wanted)) == [{"more": True, "n": 1}]
    assert rows_of(site.call("Find", wanted | {"moment": "2024-03-09T14:30:00.123456"})) == []
    if site.db.product != "sqlite":
        assert rows_of(site.call("Find", wanted | {"amount": ROW["amount"][:-1] + "8"})) == []


def test_a_trigger_sees_a_changed_row_with_the_types_of_a_stored_one(site):
    if not site.product.writes:
        pytest.skip("Nothing changes there.")
    [stored] = site.rows("SELECT * FROM bill")
    scan = Scan(site.desk._runner.caller("admin"), "bill")
    assert seen_then(scan, "due < :today AND units > 7", [stored]) == [stored]


def test_a_query_is_stopped_at_the_time_limit_and_the_next_one_runs(site):
    names = [f"t{n}" for n in range(11)]
    sql = f"SELECT sum({' * '.join(f'{name}.d' for name in names)} % 7) FROM "
    sql += ", ".join(f"Digits {name}" for name in names)
    code, message = failure_of(site.call("Hasty.query", {"sql": sql.replace("*", "+")}))
    assert (code, "more than 0.3 s" in message) == ("time_limit", True)
    assert site.rows("SELECT count(*) AS n FROM bill") == [{"n": 1}]


def test_init_writes_a_workspace_that_passes_check(site, tmp_path):
    started = Office(tmp_path / "started")
    made = started.command("init", site.db.url)
    assert made.returncode == 0, made.stderr
    assert "It reads 2 tables" in made.stdout
    assert started.problems() == []
