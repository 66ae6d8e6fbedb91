"""A dataset is a read-only table that follows its file."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.workspaces import failure_of, rows_of

PRICES = "Price list\n\nsku;region;price;cost\n007;north;1.234,50;900\n008;south;7,00;5\n"
DEFINITIONS = """
kind: dataset
name: Prices
file: files/prices.csv
key: sku
fields: {price: {description: In euros.}}
---
{kind: dataset, name: Stock, file: stock.jsonl}
---
{kind: retrieve, name: ListPrices, table: Prices, order: sku}
---
{kind: explore, name: Files, source: datasets}
---
kind: sql
name: Worth
source: datasets
query: SELECT sum(price * n) / 2 AS half FROM Prices JOIN Stock USING (sku)
---
kind: role
name: Seller
actions: "*"
tables: {Prices: {allow: read, rows: region = :user_region, hide: cost}}
---
{kind: user, name: kim, roles: Seller, attributes: {region: south}}
"""


@pytest.fixture
def shop(office):
    office.write(DEFINITIONS).write(PRICES, "files/prices.csv")
    return office.write('{"sku": "008", "n": 1}\n', "stock.jsonl")


def query(desk, sql, user="admin"):
    return desk.call("Files.query", {"sql": sql}, user=user)


def test_datasets_are_read_and_joined_like_tables(shop):
    desk = shop.open()
    assert shop.problems() == []
    first = rows_of(desk.call("ListPrices"))[0]
    assert first == {"sku": "007", "region": "north", "price": 1234.5, "cost": 900}
    assert rows_of(desk.call("Worth")) == [{"half": 3.5}]
    assert "In euros." in str(rows_of(desk.call("Files.list_columns")))


def test_a_role_limits_rows_fields_and_datasets(shop):
    desk = shop.open()
    seen = rows_of(desk.call("ListPrices", user="kim"))
    assert seen == [{"sku": "008", "region": "south", "price": 7}]
    for sql in ("SELECT cost FROM Prices", "SELECT * FROM Stock", "SELECT * FROM made"):
        assert failure_of(query(desk, sql, "kim"))[0] == "unknown_name"


def test_an_open_desk_follows_the_file_and_the_definition(shop):
    desk = shop.open()
    desk.call("ListPrices")
    shop.write("sku,colour\n1,red\n", "files/prices.csv")
    assert rows_of(desk.call("ListPrices")) == [{"sku": 1, "colour": "red"}]
    shop.write(DEFINITIONS.replace("key: sku", "key: sku\ntext: sku"))
    assert rows_of(desk.call("ListPrices")) == [{"sku": "1", "colour": "red"}]


def test_the_copy_is_reused_and_may_be_deleted(shop):
    desk, copy = shop.open(), shop.folder / ".deskhand" / "datasets.db"
    rows = rows_of(desk.call("ListPrices"))
    written = copy.stat().st_mtime_ns
    assert rows_of(shop.open().call("ListPrices")) == rows
    assert copy.stat().st_mtime_ns == written
    copy.unlink()
    assert rows_of(desk.call("ListPrices")) == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PRICES + "009;secret", "prices.csv, line 6: it has 2 fields"),
        (PRICES + "007;secret;1;1", "prices.csv, line 6: its key, sku, is empty or"),
        ("sku,secret\n1,1.234\n", "Use `decimal: point` for 1.234"),
        ("secret,b\n1,2\n", "has no column 'sku' for its key"),
        ("", "prices.csv is empty"),
        (None, "There is no file"),
    ],
)
def test_a_broken_file_gives_an_error_and_takes_no_other_with_it(shop, content, cause):
    desk = shop.open()
    desk.call("ListPrices")
    if content is None:
        shutil.rmtree(shop.folder / "files")
    else:
        shop.write(content, "files/prices.csv")
    code, message = failure_of(desk.call("ListPrices"))
    assert code == "source_unavailable" and cause in message
    assert shop.problems() == [f"definitions.yaml:3: {message}"]
    told_to_kim = failure_of(desk.call("ListPrices", user="kim"))[1]
    assert "Prices cannot be read" in told_to_kim and "secret" not in told_to_kim
    assert rows_of(query(desk, "SELECT n FROM Stock")) == [{"n": 1}]
    assert "Files.query" in [each["name"] for each in desk.actions()]
    shop.write(PRICES, "files/prices.csv")
    assert len(rows_of(desk.call("ListPrices"))) == 2


def test_a_reader_sees_one_whole_version_while_the_file_is_replaced(shop):
    def save(version):
        shop.write("sku,v\n" + "".join(f"{n},{version}\n" for n in range(500)), "next.csv")
        (shop.folder / "next.csv").replace(shop.folder / "files/prices.csv")

    save(0)
    desks, sql = (
        [shop.open(), shop.open()],
        "SELECT count(*) AS n, min(v) AS v FROM Prices GROUP BY v",
    )
    with ThreadPoolExecutor(4) as pool:
        for version in range(1, 5):
            reads = [pool.submit(query, desk, sql) for desk in desks * 2]
            save(version)
            for read in reads:
                assert rows_of(read.result()) in ([{"n": 500, "v": version - n}] for n in (0, 1))
            assert rows_of(query(desks[0], sql)) == [{"n": 500, "v": version}]


def test_a_declared_type_turns_a_stray_value_into_an_error(shop):
    shop.write(PRICES + "009;west;ask;1\n", "files/prices.csv")
    advice = [str(each) for each in shop.open().check(shop.folder)]
    assert "definitions.yaml:3: advice: price is text, because line 6 has 'ask'." in advice
    shop.write(DEFINITIONS.replace("description: In euros.", "type: decimal"))
    assert "line 6: price takes a number, not 'ask'" in shop.problems()[0]


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        (
            "{kind: write, name: W, table: Prices, operation: create, values: {sku: a}}",
            "Prices is a dataset, which can only be read",
        ),
        ("{kind: role, name: R, tables: {Prices: {allow: [read, update]}}}", "can only be read"),
        (
            "{kind: role, name: R, tables: {Prices: {allow: read, hide: cst}}}",
            "Did you mean 'cost'",
        ),
        ("{kind: table, name: T, source: datasets}", "Declare a file with `kind: dataset`"),
        ("{kind: dataset, name: D, file: stock.jsonl, source: db}", "Unknown key 'source'"),
        ("{kind: dataset, name: D, file: stock.jsonl, fields: {nn: {}}}", "D has no field 'nn'"),
        ("{kind: dataset, name: D, file: stock.jsonl, encoding: hex}", "no encoding 'hex'"),
    ],
)
def test_check_reports_mistakes(shop, definition, expected):
    (problem,) = shop.write(definition, "more.yaml").problems()
    assert expected in problem


def test_nothing_writes_to_a_dataset(shop):
    shop.write("{kind: python, name: Add, function: 'adding:add', writes: true}", "more.yaml")
    shop.write(
        """
        from deskhand import Handle

        def add(desk: Handle) -> None:
            desk.transaction(lambda transaction: transaction.create("Prices", {"sku": "9"}))
        """,
        "adding.py",
    )
    desk = shop.open()
    imported = desk.import_file(shop.folder / "stock.jsonl", source="datasets", table="Stock")
    assert failure_of(imported)[0] == failure_of(desk.call("Add"))[0] == "source_read_only"
    assert failure_of(query(desk, "DELETE FROM Prices"))[0] == "sql_refused"
