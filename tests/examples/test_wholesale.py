import runpy
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from deskhand import Deskhand
from deskhand.starter.demo import demo_draft
from tests.support.databases import SQLiteDatabase
from tests.support.workspaces import failure_of, rows_of

SEED = Path(__file__).parents[2] / "examples" / "wholesale" / "seed.py"
USERS = ["maya", "tom", "fiona", "walt", "morgan"]

# Each query finds the rows that break a rule of the books.
BREACHES = {
    "dangling keys": "PRAGMA foreign_key_check",
    "an order's total is that of its lines": """
        SELECT id FROM orders o WHERE total IS NOT
            (SELECT round(sum(quantity * price), 2) FROM order_lines WHERE order_id = o.id)""",
    "shipped orders, and only those, are billed in full": """
        SELECT o.id FROM orders o LEFT JOIN invoices i
            ON i.order_id = o.id AND i.amount = o.total AND i.customer_id = o.customer_id
        WHERE (o.status = 'shipped') <> (i.id IS NOT NULL)""",
    "what is owed is what was not paid": """
        SELECT id FROM invoices i WHERE owed <>
            round(amount - (SELECT total(amount) FROM payments WHERE invoice_id = i.id), 2)""",
    "payments follow their invoices, and none is in the future": """
        SELECT p.id FROM payments p JOIN invoices i ON i.id = p.invoice_id
        WHERE payment_date NOT BETWEEN invoice_date AND date('now')
            OR p.customer_id <> i.customer_id""",
    "stock is reserved for open orders": """
        SELECT item_id FROM stock s WHERE reserved <> (
            SELECT total(quantity) FROM order_lines l JOIN orders o ON o.id = l.order_id
            WHERE o.status = 'open' AND l.item_id = s.item_id)""",
    "nobody is over their credit limit": """
        SELECT id FROM customers c WHERE credit_limit <
            (SELECT total(owed) FROM invoices WHERE customer_id = c.id)
            + (SELECT total(total) FROM orders WHERE customer_id = c.id AND status = 'open')""",
    "nobody ordered while on hold": """
        SELECT o.id FROM orders o JOIN holds h USING (customer_id)
        WHERE order_date >= start_date AND (release_date IS NULL OR order_date < release_date)""",
    "everything sells above cost": "SELECT id FROM items WHERE cost >= price",
    "no address is real": """
        SELECT email FROM (SELECT email FROM customers UNION SELECT email FROM suppliers)
        WHERE email NOT LIKE '%.example'""",
}


def breaches(database):
    return {rule: rows for rule, query in BREACHES.items() if (rows := database.rows(query))}


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder, draft = tmp_path_factory.mktemp("demo"), demo_draft()
    draft.write(folder)
    with Deskhand.open(folder) as desk:
        yield desk, draft.files["wholesale.db"]


@pytest.fixture
def desk(opened):
    desk, seeded = opened
    (desk.folder / "wholesale.db").write_bytes(seeded)
    return desk


@pytest.fixture
def books(desk):
    return SQLiteDatabase(desk.folder / "wholesale.db")


def column(result, name):
    return [row[name] for row in rows_of(result)]


def order(customer, *lines):
    return {"customer": customer, "lines": [{"item": i, "quantity": q} for i, q in lines]}


def contents(file):
    with closing(sqlite3.connect(file)) as connection:
        return list(connection.iterdump())


def test_check_has_nothing_to_say(desk):
    assert Deskhand.check(desk.folder) == []


def test_the_books_balance(books):
    assert breaches(books) == {}


def test_the_data_depends_only_on_the_day(tmp_path):
    create = runpy.run_path(str(SEED))["create"]
    days = {"a.db": date(2028, 3, 1), "b.db": date(2028, 3, 1), "c.db": date(2031, 1, 31)}
    for name, day in days.items():
        create(tmp_path / name, day)
    assert contents(tmp_path / "a.db") == contents(tmp_path / "b.db")
    ages = "SELECT id, owed, julianday('{}') - julianday(due_date) FROM invoices"
    first, later = (
        SQLiteDatabase(tmp_path / name).rows(ages.format(days[name])) for name in ("a.db", "c.db")
    )
    assert first == later


@pytest.fixture
def carrier(desk, monkeypatch):
    with runpy.run_path(str(desk.folder / "carrier_service.py"))["running"]() as address:
        monkeypatch.setenv("CARRIER_URL", address)
        yield


def test_every_example_gives_a_result_and_leaves_the_books_balanced(desk, books, carrier):
    actions = [each for each in desk.actions() if each["examples"]]
    actions = [each for each in actions if each["kind"] not in ("agent", "documents")]
    kinds = {"retrieve", "sql", "write", "python", "explore", "rest", "audience"}
    assert {each["kind"] for each in actions} == kinds
    for action in actions:
        for example in action["examples"]:
            user = {"MyTargets": "maya", "DraftPurchaseOrder": "walt"}.get(action["name"], "admin")
            result = desk.call(action["name"], example["input"], user=user)
            if action["name"] in ("ReleaseHold", "DraftPurchaseOrder"):
                result = desk.answer(result.run, approve=True)
            assert result.status == "done", (example, result.error)
            assert result.output.get("rows", result.output), example
        covered = {name for example in action["examples"] for name in example["input"]}
        assert covered == set(action["input"]["properties"]), action["name"]
    assert breaches(books) == {}


def test_each_write_is_offered_to_one_department(desk):
    offered = {
        user: {a["name"] for a in desk.actions(user=user) if a["kind"] == "write"} for user in USERS
    }
    assert offered == {
        "maya": {"PlaceOrder"},
        "tom": {"PlaceOrder"},
        "fiona": {"ReleaseHold"},
        "walt": {"ReceiveStock", "DraftPurchaseOrder"},
        "morgan": {"ReleaseHold"},
    }


@pytest.mark.parametrize(
    ("user", "expected"),
    [
        ("maya", ["Copper Kettle", "Juniper Cafe"]),
        ("tom", ["Canal Street Bakery", "Hotel Marlowe", "Northlight Coffee"]),
    ],
)
def test_reps_see_their_own_customers(desk, user, expected):
    assert column(desk.call("ListCustomers", {"city": "leeds"}, user=user), "Customer") == expected


@pytest.mark.parametrize(
    ("explore", "table"),
    [
        ("SalesData", "orders"),
        ("SalesData", "order_lines"),
        ("FinanceData", "invoices"),
        ("FinanceData", "payments"),
    ],
)
def test_the_reps_rows_add_up_to_the_managers(desk, explore, table):
    maya, tom, morgan = (
        set(column(desk.call(f"{explore}.query", {"sql": f"SELECT id FROM {table}"}, user=u), "id"))
        for u in ("maya", "tom", "morgan")
    )
    assert maya and tom and maya.isdisjoint(tom) and maya | tom == morgan


def test_the_reps_segments_add_up_to_the_managers(desk):
    sizes = [
        column(desk.call("Clientele.get_segment", {"segment": "VIPs"}, user=user), "customers")
        for user in ("maya", "tom", "morgan")
    ]
    assert sizes == [[3], [1], [4]]


def test_holds_payments_and_targets_follow_the_rep(desk):
    assert column(desk.call("ListHolds", user="tom"), "Customer") == ["Quayside Grill"]
    assert rows_of(desk.call("ListPayments", {"customer": 1}, user="tom")) == []
    assert rows_of(desk.call("ListPayments", {"customer": "copper kettle"}, user="maya"))
    assert column(desk.call("MyTargets", user="tom"), "Target") == [9000, 8500]


def test_reps_see_no_cost_prices(desk):
    assert "Cost" in rows_of(desk.call("ListItems", user="walt"))[0]
    assert list(rows_of(desk.call("ListItems", user="maya"))[0]) == ["Item", "Category", "Price"]
    asked = desk.call("InventoryData.query", {"sql": "SELECT cost FROM items"}, user="maya")
    assert failure_of(asked)[0] == "unknown_name"


def test_a_rep_places_an_order(desk, books):
    given = order("juniper cafe", ("napkins", 2), ("Earl Grey", 3))
    [placed] = rows_of(desk.call("PlaceOrder", given, user="maya"))
    assert (placed["total"], placed["status"], placed["entered_by"]) == (42.4, "open", "maya")
    assert books.rows("SELECT count(*) FROM stock WHERE updated_by = 'maya'") == [(2,)]
    assert breaches(books) == {}


def test_a_payment_settles_the_oldest_invoices_first(desk, books):
    unpaid = "SELECT id, owed FROM invoices WHERE customer_id = 9 AND owed > 0 ORDER BY id"
    (oldest, owed), (second, _), *_ = books.rows(unpaid)
    given = {"customer": "Harbour Deli", "amount": round(owed + 1, 2)}
    settled = rows_of(desk.call("RecordPayment", given, user="fiona"))
    assert [(row["Invoice"], row["Paid"]) for row in settled] == [(oldest, owed), (second, 1)]
    assert breaches(books) == {}


def test_a_large_order_waits_for_a_manager(desk, books):
    given = order("Juniper Cafe", ("Aged Gouda", 24))
    waiting = desk.call("PlaceOrder", given, user="maya")
    assert desk.answer(waiting.run, approve=True, user="maya").error["code"] == "forbidden"
    assert desk.answer(waiting.run, approve=True, user="morgan").status == "done"
    assert books.rows("SELECT entered_by, total FROM orders ORDER BY id DESC")[0] == ("maya", 1026)
    assert breaches(books) == {}


def test_a_released_customer_can_order_again(desk):
    asked = desk.call("ReleaseHold", {"customer": "Fox and Fig"}, user="fiona")
    rows_of(desk.answer(asked.run, approve=True, user="fiona"))
    placed = desk.call("PlaceOrder", order("Fox and Fig", ("Napkins", 6)), user="maya")
    assert column(placed, "total") == [39]


def test_a_misspelt_customer_is_chosen_among_the_reps_own(desk):
    asked = desk.call("ListOrders", {"customer": "Hotel Marlow"}, user="maya")
    assert "Marlowe" not in str(asked.waiting["options"])
    asked = desk.call("ListOrders", {"customer": "Hotel Marlow"}, user="tom")
    assert asked.waiting["options"][0]["label"].startswith("Hotel Marlowe")
    chosen = desk.answer(asked.run, choose=asked.waiting["options"][0]["key"], user="tom")
    assert set(column(chosen, "Customer")) == {"Hotel Marlowe"}


def test_the_price_list_is_for_those_who_buy(desk):
    [quote] = rows_of(desk.call("ListQuotes", {"item": "earl grey"}, user="walt"))
    assert quote == {"Code": "0201", "Item": "Earl Grey", "Least quantity": 80, "Unit price": 5.6}
    assert failure_of(desk.call("ListQuotes", user="maya"))[0] == "forbidden"


def test_the_handbook_can_be_searched(desk):
    found = desk.call("Handbook.search", {"text": "damaged goods"}, user="walt")
    assert column(found, "file")[0] == "returns.md"


def test_a_delivery_ends_a_shortage(desk):
    rows_of(desk.call("ReceiveStock", {"item": "cup lids", "quantity": 50}, user="walt"))
    assert column(desk.call("LowStock", user="walt"), "Item") == ["Decaf Beans", "Salted Butter"]


@pytest.mark.parametrize(
    ("user", "action", "given", "said"),
    [
        ("maya", "PlaceOrder", order("Fox and Fig", ("Napkins", 1)), "on hold"),
        ("tom", "PlaceOrder", order(1, ("Napkins", 1)), "Nothing was written"),
        ("maya", "PlaceOrder", order("Juniper Cafe", ("Aged Gouda", 200)), "credit limit"),
        ("maya", "PlaceOrder", order("Juniper Cafe", ("Cup Lids", 16)), "not enough"),
        ("maya", "PlaceOrder", order("Juniper Cafe", *[("Cup Lids", 8)] * 2), "not enough"),
        ("maya", "PlaceOrder", order("Juniper Cafe", ("Napkins", 1), (99, 1)), "no item"),
        ("maya", "PlaceOrder", order("Juniper Cafe", ("Napkins", -1)), "quantity"),
        ("maya", "PlaceOrder", order("Juniper Cafe"), "at least one"),
        ("morgan", "PlaceOrder", order("Juniper Cafe", ("Napkins", 1)), "may not"),
        ("fiona", "RecordPayment", {"customer": "Harbour Deli", "amount": 99999}, "owes only"),
        ("fiona", "RecordPayment", {"customer": "Harbour Deli", "amount": 0}, "amount"),
        ("maya", "RecordPayment", {"customer": "Harbour Deli", "amount": 5}, "may not"),
        ("maya", "ReleaseHold", {"customer": "Fox and Fig"}, "may not"),
        ("fiona", "ReleaseHold", {"customer": "Juniper Cafe"}, "nothing was written"),
        ("maya", "ReceiveStock", {"item": "Napkins", "quantity": 1}, "may not"),
        ("walt", "ReceiveStock", {"item": "99", "quantity": 1}, "No item matches"),
        ("walt", "ListCustomers", {}, "may not"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(desk, books, user, action, given, said):
    before = contents(books.file)
    assert said in failure_of(desk.call(action, given, user=user))[1]
    assert contents(books.file) == before
