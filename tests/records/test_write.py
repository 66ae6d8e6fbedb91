from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.records.billing import billing_fixture, documents, write
from tests.support.workspaces import rows_of

ZONE = "Pacific/Kiritimati"
BY_ID = "where: id = :id\n"
DEFINITIONS = documents(
    """
    {kind: table, name: bill, source: db, on_update: {changed_by: "${user_name}"},
     on_create: {made_at: "${now}", made_by: "${user_name}"}}
    """,
    "{kind: table, name: Memo, physical: note, key: body, source: db}",
    "{kind: type, name: Line, fields: {sku: {}, quantity: {type: integer, default: 1}}}",
    """
    kind: write
    name: Sell
    inputs: {client: {type: integer}, lines: {type: "Line[]"}}
    require:
      - that: (SELECT count(*) FROM bill WHERE client = :client AND date(made_at) = :today) < 2
        else: This client has been billed twice today.
    steps:
      - id: made
        table: bill
        operation: create
        values: {client: "${client}", day: "${today}", total: 0}
      - each: "${lines}"
        table: line
        operation: create
        values: {bill: "${made.id}", sku: "${item.sku}", quantity: "${item.quantity}"}
        set: {price: "(SELECT price FROM product WHERE sku = :item.sku)"}
      - table: bill
        operation: update
        where: ["id = :made.id"]
        set: {total: "(SELECT sum(price * quantity) FROM line WHERE bill = :made.id)"}
    """,
    """
    kind: write
    name: Tidy
    inputs: {region: {}, email: {required: false}}
    steps:
      - {table: client, operation: update, where: id = 1, values: {email: "${email}"}}
      - id: found
        table: client
        operation: update
        where: region = :region
        expect: many
        values: {active: false}
      - {table: bill, operation: delete, where: "client IN :found.id", expect: many}
      - {table: note, operation: create, each: "${found}", values: {body: "Closed ${item.name}"}}
    """,
    write(
        "Contact",
        "client",
        "update",
        "id:integer email? code?",
        BY_ID + 'values: {email: "${email}", code: "${code}"}',
    ),
    write(
        "Raise",
        "client",
        "update",
        "id:integer by:decimal? code?",
        BY_ID + 'set: {credit: "credit + :by", code: "coalesce(upper(:code), \'none\')"}',
    ),
    write("Swap", "client", "update", "id:integer", BY_ID + "set: {name: region, region: name}"),
    write("Renumber", "client", "update", "id:integer", BY_ID + "set: {id: id + 50}"),
    *(
        write(
            f"Close_{expect}",
            "client",
            "update",
            "region?",
            f"where: region = :region\nexpect: {expect}\nvalues: {{active: false}}",
        )
        for expect in ("one", "many", 1, 2)
    ),
    write(
        "AddClient",
        "client",
        "create",
        "id:integer? name? parent:integer?",
        'values: {id: "${id}", name: "${name}", parent: "${parent}"}',
    ),
    write("Drop", "client", "delete", "ids:integer[]", "where: id IN :ids\nexpect: many"),
    write(
        "SaveClient",
        "client",
        "upsert",
        "email? name?",
        'match: email\nvalues: {email: "${email}", name: "${name}"}',
    ),
    write(
        "SaveRegion",
        "client",
        "upsert",
        "region",
        'match: region\nvalues: {region: "${region}", name: X}',
    ),
    write(
        "SaveLine",
        "line",
        "upsert",
        "bill:integer sku quantity:integer",
        'values: {bill: "${bill}", sku: "${sku}", quantity: "${quantity}"}',
    ),
    write(
        "Receive",
        "stock",
        "upsert",
        "sku n:integer",
        'values: {sku: "${sku}"}\nset: {on_hand: "coalesce(on_hand, 0) + :n"}',
    ),
    write("DropLine", "line", "delete", "sku", "where: [bill = 1, sku = :sku]"),
    write(
        "Jot", "note", "create", "bodies:string[]?", 'each: ${bodies}\nvalues: {body: "${item}"}'
    ),
    write("JotNothing", "note", "create"),
    write(
        "Reword",
        "note",
        "update",
        "body",
        "where: body = :body\nexpect: many\nset: {body: upper(body)}",
    ),
    write("Erase", "note", "delete", "body", "where: body = :body\nexpect: many"),
    write("AddMemo", "Memo", "create", "body?", 'values: {body: "${body}"}'),
    write("DropMemos", "Memo", "delete", "", "expect: many"),
    write("Backdate", "bill", "create", "", "values: {client: 1, made_by: someone}"),
)

opened = billing_fixture(DEFINITIONS, timezone=ZONE)


@pytest.fixture
def billing(opened):
    return opened.reset()


def sell(billing):
    return billing.call("Sell", client=2, lines=[{"sku": "nut", "quantity": 3}, {"sku": "bolt"}])


def test_check_has_nothing_against_these_writes(billing):
    assert billing.office.problems() == []


def test_steps_write_several_tables_and_return_the_last_rows(billing):
    [bill] = rows_of(sell(billing))
    assert (bill["client"], bill["total"]) == (2, 2.15)
    assert billing.rows("SELECT * FROM line ORDER BY sku") == [
        (bill["id"], "bolt", 1, 1.1),
        (bill["id"], "nut", 3, 0.35),
    ]


def test_a_write_has_one_ledger_row_and_a_receipt_for_each_table_and_operation(billing):
    result = sell(billing)
    number = rows_of(result)[0]["id"]
    assert [entry["value"] for entry in billing.ledger(result.run)] == [result.output]
    assert [tuple(receipt.values()) for receipt in result.receipts] == [
        ("Sell", "bill", "create", 1, [{"id": number}]),
        ("Sell", "line", "create", 2, [{"bill": number, "sku": s} for s in ("nut", "bolt")]),
        ("Sell", "bill", "update", 1, [{"id": number}]),
    ]


def test_the_feed_has_each_row_before_and_after(billing):
    [made] = billing.feed(billing.call("Receive", sku="bolt", n=4).run)
    [changed] = billing.feed(billing.call("Receive", sku="bolt", n=1).run)
    [gone] = billing.feed(billing.call("Erase", body="other").run)
    four, five = ({"sku": "bolt", "on_hand": n} for n in (4, 5))
    assert [
        (c.table_name, c.operation, c.key, c.before, c.after) for c in (made, changed, gone)
    ] == [
        ("stock", "create", {"sku": "bolt"}, None, four),
        ("stock", "update", {"sku": "bolt"}, four, five),
        ("note", "delete", {}, {"body": "other", "region": "south"}, None),
    ]


def test_a_failure_in_a_later_step_undoes_the_earlier_ones(billing):
    before = billing.everything()
    result = billing.call("Sell", client=2, lines=[{"sku": "nut"}, {"sku": "nut"}])
    assert result.error["code"] == "constraint"
    assert (billing.everything(), billing.feed(result.run)) == (before, [])
    assert sell(billing).status == "done"
    assert billing.ledger(result.run) == []


def test_require_says_its_else(billing):
    assert [sell(billing).status for _ in range(2)] == ["done", "done"]
    assert billing.refused("Sell", client=2, lines=[]) == (
        "requirement_failed",
        "This client has been billed twice today.",
    )


def test_stamps_and_the_clock_are_in_the_time_zone_of_the_source(billing):
    result = sell(billing)
    [bill] = rows_of(result)
    started = datetime.fromisoformat(billing.desk.trace(result.run)["started_at"])
    assert started.tzinfo == UTC
    local = started.astimezone(ZoneInfo(ZONE)).replace(tzinfo=None, microsecond=0)
    assert datetime.fromisoformat(bill["made_at"]) == local
    assert (bill["day"], bill["changed_by"]) == (local.date().isoformat(), "admin")


def test_a_stamp_wins_over_a_value_and_a_new_row_is_not_a_changed_one(billing):
    [bill] = rows_of(billing.call("Backdate"))
    assert (bill["made_by"], bill["changed_by"]) == ("admin", None)


def test_a_step_of_many_rows_is_a_list_and_a_step_with_nothing_to_write_is_passed_over(billing):
    result = billing.call("Tidy", region="north")
    assert sorted(row["body"] for row in rows_of(result)) == ["Closed Ada", "Closed Bo"]
    assert billing.rows("SELECT id FROM bill") == [(3,)]
    assert [receipt["count"] for receipt in result.receipts] == [2, 1, 2]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"code": "9"}, ("ada@example.com", "9")),
        ({"code": "9", "email": None}, (None, "9")),
        ({"email": ""}, ("", "7")),
    ],
)
def test_absent_leaves_a_field_alone_and_null_clears_it(billing, given, expected):
    [row] = rows_of(billing.call("Contact", id=1, **given))
    assert (row["email"], row["code"]) == expected
    assert billing.rows("SELECT email, code FROM client WHERE id = 1") == [expected]


@pytest.mark.parametrize(
    ("given", "expected"),
    [({"by": 0.5, "code": "a"}, (100.5, "A")), ({}, (100, "none")), ({"by": None}, (None, "none"))],
)
def test_set_waits_for_an_absent_input_unless_it_provides_for_it(billing, given, expected):
    [row] = rows_of(billing.call("Raise", id=1, **given))
    assert (row["credit"], row["code"]) == expected


def test_set_reads_the_row_as_it_was(billing):
    [row] = rows_of(billing.call("Swap", id=1))
    assert (row["name"], row["region"]) == ("north", "Ada")


def test_a_key_can_change(billing):
    result = billing.call("Renumber", id=2)
    [change] = billing.feed(result.run)
    assert (rows_of(result)[0]["id"], change.before["id"], change.key) == (52, 2, {"id": 52})


@pytest.mark.parametrize(
    ("action", "region", "count"),
    [
        ("Close_one", "south", 1),
        ("Close_many", "north", 2),
        ("Close_many", "west", 0),
        ("Close_2", "north", 2),
        ("Close_2", "west", 0),
    ],
)
def test_expect_allows(billing, action, region, count):
    assert len(rows_of(billing.call(action, region=region))) == count
    assert billing.rows("SELECT region FROM client WHERE NOT active") == [(region,)] * count


def test_no_where_line_is_dropped_for_an_absent_input(billing):
    result = billing.call("Close_many")
    assert (rows_of(result), result.receipts) == ([], [])


@pytest.mark.parametrize(
    ("action", "given", "code", "words"),
    [
        ("Close_one", {"region": "west"}, "no_match", "No row of client"),
        ("Close_one", {}, "no_match", "No row of client"),
        ("Close_one", {"region": "north"}, "too_many_rows", "More than one row of client"),
        ("Close_1", {"region": "north"}, "too_many_rows", "More than one row"),
        ("DropLine", {"sku": "nut"}, "no_match", "No row of line"),
        ("SaveRegion", {"region": "north"}, "too_many_rows", "More than one row"),
        ("Contact", {"id": 1}, "invalid_input", "No new value"),
        ("Contact", {"id": 1, "email": "bo@example.com"}, "constraint", "email"),
        ("AddClient", {}, "constraint", "name"),
        ("AddClient", {"name": "Di", "parent": 99}, "constraint", "foreign key"),
        ("Drop", {"ids": [1, 2]}, "constraint", "foreign key"),
        ("Raise", {"id": 1, "by": -500}, "constraint", "check"),
        ("SaveLine", {"bill": 99, "sku": "nut", "quantity": 1}, "constraint", "foreign key"),
        ("AddMemo", {"body": "other"}, "constraint", "does not pick out one row"),
        ("AddMemo", {}, "constraint", "does not pick out one row"),
        ("DropMemos", {}, "constraint", "does not pick out one row"),
    ],
)
def test_nothing_is_written_and_the_caller_is_told(billing, action, given, code, words):
    found, message = billing.refused(action, **given)
    assert found == code
    assert words.lower() in message.lower()
    assert "nothing was written" in message


def test_a_new_row_comes_back_with_its_key_and_defaults_even_for_a_null_key(billing):
    [row] = rows_of(billing.call("AddClient", id=None, name="Di"))
    assert billing.rows("SELECT id, credit FROM client WHERE name = 'Di'") == [(row["id"], 100)]
    assert row["credit"] == 100


def test_rows_that_refer_to_each_other_are_deleted_together(billing):
    rows_of(billing.call("AddClient", id=9, name="Branch", parent=2))
    assert sorted(row["name"] for row in rows_of(billing.call("Drop", ids=[2, 9]))) == [
        "Bo",
        "Branch",
    ]
    assert billing.rows("SELECT id FROM client ORDER BY id") == [(1,), (3,)]


@pytest.mark.parametrize(
    ("given", "operations", "name"),
    [
        ({"email": "bo@example.com", "name": "Bob"}, ["update"], "Bob"),
        ({"email": "di@example.com", "name": "Di"}, ["create"], "Di"),
        ({"name": "Di"}, ["create"], "Di"),
        ({"email": "bo@example.com"}, [], "Bo"),
    ],
)
def test_an_upsert_finds_its_row_by_match(billing, given, operations, name):
    result = billing.call("SaveClient", **given)
    assert [row["name"] for row in rows_of(result)] == [name]
    assert [receipt["operation"] for receipt in result.receipts] == operations
    assert len(billing.rows("SELECT * FROM client")) == 3 + operations.count("create")


def test_a_composite_key_is_matched_whole(billing):
    for bill, sku, quantity in [(1, "nut", 1), (1, "bolt", 2), (3, "nut", 3), (1, "nut", 4)]:
        rows_of(billing.call("SaveLine", bill=bill, sku=sku, quantity=quantity))
    assert rows_of(billing.call("DropLine", sku="bolt"))[0]["quantity"] == 2
    assert billing.rows("SELECT bill, quantity FROM line ORDER BY bill") == [(1, 4), (3, 3)]


def test_a_table_without_a_key_can_be_written(billing):
    assert rows_of(billing.call("JotNothing")) == [{"body": None, "region": None}]
    assert rows_of(billing.call("Reword", body="same")) == [{"body": "SAME", "region": "north"}] * 2
    assert len(rows_of(billing.call("Erase", body="SAME"))) == 2
    assert billing.rows("SELECT body FROM note WHERE body IS NOT NULL") == [("other",)]


@pytest.mark.parametrize("given", [{}, {"bodies": None}, {"bodies": []}])
def test_each_of_nothing_writes_nothing(billing, given):
    result = billing.call("Jot", **given)
    assert (rows_of(result), result.receipts) == ([], [])


def test_more_rows_than_one_statement_takes(billing):
    billing.db.run("INSERT INTO note (body) VALUES " + ", ".join(["('bulk')"] * 600))
    assert len(rows_of(billing.call("Reword", body="bulk"))) == 600
    assert billing.call("Erase", body="BULK").receipts[0]["count"] == 600
    assert billing.rows("SELECT count(*) FROM note") == [(3,)]


def test_a_change_that_a_trigger_swallows_is_not_called_done(billing):
    swallow, remove = {
        "sqlite": ("BEGIN SELECT RAISE(IGNORE); END", "DROP TRIGGER keep"),
        "postgres": ("EXECUTE FUNCTION nothing()", "DROP TRIGGER keep ON note"),
    }[billing.db.product]
    if billing.db.product == "postgres":
        billing.db.run(
            "CREATE FUNCTION nothing() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'"
        )
    billing.db.run(f"CREATE TRIGGER keep BEFORE DELETE ON note FOR EACH ROW {swallow}")
    try:
        assert "ignored the change" in billing.refused("Erase", body="other")[1]
    finally:
        billing.db.run(remove)
