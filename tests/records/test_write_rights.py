import pytest

from tests.records.billing import billing_fixture, documents, write
from tests.support.workspaces import rows_of

ALL = "allow: [read, create, update, delete]"
OWN = "rows: region = :user_region"
BY_ID = "where: id = :id\n"
ROLES = {
    "rep": f"""client: {{{ALL}, {OWN}, hide: credit}}, note: {{{ALL}, {OWN}}},
        product: {{{ALL}, hide: cost}},
        bill: {{{ALL}, rows: "client IN (SELECT id FROM client WHERE region = :user_region)"}}""",
    "reader": "client: {allow: read}",
    "mailer": "client: {allow: [read, update], writable: email}",
    "mover": "client: {allow: [read, update], writable: region}",
    "fixer": "client: {allow: update}",
    "southern": f"client: {{{ALL}, rows: region = 'south'}}",
    "careful": "client: {allow: [read, update], via: Edit}, bill: {allow: read}",
    "intake": "client: {allow: create, hide: credit}",
    "nearby": f"client: {{allow: read, {OWN}}}",
    "numberless": f"client: {{{ALL}, hide: id}}, bill: {{{ALL}}}",
    "stamped": "bill: {allow: [read, create], writable: [client], hide: made_by}",
}
USERS = {role: [role] for role in ROLES} | {
    "rep_reader": ["rep", "reader"],
    "rep_southern": ["rep", "southern"],
    "mailer_mover": ["mailer", "mover"],
    "nearby_fixer": ["nearby", "fixer"],
    "numberless_fixer": ["numberless", "fixer"],
}
EDITED = 'values: {name: "${name}", region: "${region}", email: "${email}", credit: "${credit}"}'
EDITS = "name? region? email? credit:decimal?"
# It fails on the southern client alone, on either database.
TRAP = "abs(-9223372036854775807 - CAST(id / 3 AS BIGINT)) > 0 AND CAST(code AS INTEGER) > 0"

DEFINITIONS = documents(
    '{kind: table, name: bill, source: db, on_create: {made_by: "${user_name}"}}',
    *(f"{{kind: role, name: {n}, actions: '*', tables: {{{t}}}}}" for n, t in ROLES.items()),
    *(
        f"{{kind: user, name: {name}, roles: {roles}, attributes: {{region: north}}}}"
        for name, roles in USERS.items()
    ),
    "{kind: user, name: homeless, roles: [rep]}",
    write("Edit", "client", "update", f"id:integer {EDITS}", BY_ID + EDITED),
    write("Other", "client", "update", "id:integer", BY_ID + "values: {name: X}"),
    write("Named", "client", "update", "name", "where: name = :name\nvalues: {code: X}"),
    write("Add", "client", "create", EDITS, EDITED),
    write("Save", "client", "upsert", EDITS, "match: email\n" + EDITED),
    write("Drop", "client", "delete", "id:integer", BY_ID),
    write("CodeAll", "client", "update", "", "expect: many\nvalues: {code: X}"),
    write("Rich", "client", "update", "", "where: credit > 150\nvalues: {code: X}"),
    write("Reveal", "client", "update", "id:integer", BY_ID + "set: {code: credit}"),
    write("Bill", "bill", "create", "client:integer", 'values: {client: "${client}"}'),
    write("Move", "bill", "update", "id:integer to:integer", BY_ID + 'values: {client: "${to}"}'),
    write("AddProduct", "product", "create", "", "values: {sku: cog, price: 1}"),
    write("Jot", "note", "create", "", 'values: {body: hi, region: "${user_region}"}'),
    write("Erase", "note", "delete", "", "expect: many"),
    write(
        "Count",
        "client",
        "update",
        "most:integer",
        """
        require:
          that: (SELECT sum(credit) FROM client) < :most
          else: Too much credit is out.
        where: id = (SELECT max(id) FROM client)
        set: {code: "(SELECT count(*) FROM client)"}
        """,
    ),
    write(
        "Unless",
        "product",
        "update",
        "",
        """
        require:
          that: NOT EXISTS (SELECT 1 FROM client WHERE region = :user_region AND credit > 500)
          else: Not in your region.
        where: sku = 'nut'
        values: {price: 1}
        """,
    ),
    write("TrapWhere", "client", "update", "", f"expect: many\nwhere: {TRAP}\nvalues: {{name: X}}"),
    write("TrapSet", "client", "update", "", f"expect: many\nset:\n  active: {TRAP}"),
    write(
        "TrapDelete",
        "bill",
        "delete",
        "",
        "expect: many\nwhere:\n  - abs(-9223372036854775807 - CAST(id / 3 AS BIGINT)) > 0\n"
        f"  - client IN (SELECT id FROM client WHERE {TRAP})",
    ),
    *(
        f"""
        kind: write
        name: {name}
        steps:
          - {{id: made, table: client, operation: create, values: {{name: Di}}}}
          - {{table: bill, operation: create, {use}}}
        """
        for name, use in {
            "Welcome": 'values: {client: "${made.id}"}',
            "WelcomeInSql": 'set: {client: ":made.id"}',
        }.items()
    ),
)

opened = billing_fixture(DEFINITIONS)


@pytest.fixture
def billing(opened):
    return opened.reset()


def test_check_has_nothing_against_these_writes(billing):
    assert billing.office.problems() == []


@pytest.mark.parametrize(
    ("user", "action", "given", "words"),
    [
        ("reader", "Edit", {"id": 1, "name": "X"}, "reader may not update rows of client."),
        ("reader", "Add", {"name": "X"}, "may not create"),
        ("reader", "Drop", {"id": 2}, "may not delete"),
        ("reader", "Save", {"email": "bo@example.com"}, "may not create or update"),
        ("reader", "Count", {"most": 0}, "may not update"),
        ("mailer", "Save", {"email": "new", "name": "X"}, "may not create"),
        ("fixer", "Edit", {"id": 1, "name": "X"}, "may not update"),
        ("rep", "Edit", {"id": 3, "name": "X"}, "No row of client that you may change"),
        ("rep", "Edit", {"id": 3, "region": "north"}, "No row of client that you may change"),
        ("rep", "Drop", {"id": 3}, "No row of client"),
        ("rep", "Edit", {"id": 1, "region": "south"}, "outside the ones that rep may update"),
        ("rep", "Edit", {"id": 1, "region": None}, "outside the ones"),
        ("rep", "Add", {"name": "X", "region": "south"}, "outside the ones that rep may create"),
        ("rep", "Add", {"name": "X"}, "outside the ones"),
        ("rep", "Bill", {"client": 3}, "outside the ones"),
        ("rep", "Move", {"id": 1, "to": 3}, "outside the ones"),
        ("rep", "Save", {"email": "cy@example.com", "name": "X", "region": "north"}, "refused"),
        ("rep", "Edit", {"id": 1, "credit": 5}, "may not write these fields"),
        ("rep", "Rich", {}, "uses data that the roles of rep do not cover"),
        ("rep", "Reveal", {"id": 1}, "do not cover"),
        ("rep", "AddProduct", {}, "breaks one of the table's own rules"),
        ("rep", "Edit", {"id": 1, "name": None}, "name"),
        ("rep", "Drop", {"id": 1}, "refused the change"),
        ("rep", "Count", {"most": 1000}, "Too much credit is out."),
        ("mailer", "Edit", {"id": 1, "email": "x", "name": "X"}, "may not write name in client"),
        ("mailer", "Reveal", {"id": 1}, "may not write code"),
        ("mailer_mover", "Edit", {"id": 1, "email": "x", "region": "x"}, "may not write"),
        ("careful", "Other", {"id": 1}, "may not update rows of client through Other"),
        ("rep_reader", "Edit", {"id": 3, "name": "X"}, "No row of client"),
        ("nearby_fixer", "Edit", {"id": 3, "name": "X"}, "No row of client"),
        ("intake", "Edit", {"id": 1, "name": "X"}, "may not update"),
        ("numberless", "Welcome", {}, "Welcome uses data that the roles of numberless do not"),
        ("numberless", "WelcomeInSql", {}, "do not cover"),
        ("homeless", "Edit", {"id": 1, "name": "X"}, "No row of client"),
        ("homeless", "Add", {"name": "X"}, "outside the ones"),
        ("homeless", "Jot", {}, "needs the attribute 'region'"),
        ("homeless", "Unless", {}, "Not in your region."),
    ],
)
def test_refused_without_naming_anything_hidden(billing, user, action, given, words):
    _, message = billing.refused(action, user, **given)
    assert words in message
    for hidden in ("cost", "777", "classified", "Cy", "'credit", " credit.", "credit in"):
        assert hidden not in message


@pytest.mark.parametrize(
    ("user", "action", "given"),
    [
        ("rep", "Edit", {"id": 1, "name": "X"}),
        ("rep", "Add", {"name": "X", "region": "north"}),
        ("rep", "Save", {"email": "bo@example.com", "name": "X"}),
        ("rep", "Drop", {"id": 2}),
        ("rep", "Move", {"id": 1, "to": 2}),
        ("rep", "Jot", {}),
        ("rep", "Unless", {}),
        ("mailer", "Edit", {"id": 3, "email": "x"}),
        ("mailer", "Save", {"email": "bo@example.com"}),
        ("mailer_mover", "Edit", {"id": 3, "region": "x"}),
        ("careful", "Edit", {"id": 3, "name": "X"}),
        ("rep_southern", "Edit", {"id": 3, "credit": 5}),
        ("rep_southern", "Edit", {"id": 1, "region": "south"}),
    ],
)
def test_allowed(billing, user, action, given):
    [row] = rows_of(billing.call(action, user, **given))
    assert all(row[field] == given[field] for field in given.keys() & row.keys())


def test_a_change_of_all_rows_reaches_the_permitted_ones(billing):
    assert len(rows_of(billing.call("CodeAll", "rep"))) == 2
    assert len(rows_of(billing.call("Erase", "rep"))) == 2
    assert rows_of(billing.call("CodeAll", "homeless")) == []
    assert billing.rows("SELECT code FROM client ORDER BY id") == [("X",), ("X",), ("classified",)]
    assert billing.rows("SELECT body FROM note") == [("other",)]


def test_require_sees_whole_tables_and_set_and_where_see_the_callers_rows(billing):
    [row] = rows_of(billing.call("Count", "rep", most=1100))
    assert (row["id"], row["code"]) == (2, "2")


def test_a_hidden_field_is_in_the_feed_and_not_in_the_result_or_the_trace(billing):
    result = billing.call("Drop", "rep", id=2)
    assert "credit" not in str((result, billing.desk.trace(result.run, user="rep")))
    assert billing.feed(result.run)[0].before["credit"] == 200


def test_with_several_roles_a_cell_shows_where_one_grants_its_row_and_its_field(billing):
    rows = rows_of(billing.call("CodeAll", "rep_southern"))
    assert {row["id"]: row["credit"] for row in rows} == {1: None, 2: None, 3: 777.77}
    assert [row["id"] for row in rows_of(billing.call("Rich", "rep_southern"))] == [3]


@pytest.mark.parametrize("action", ["Add", "Save"])
def test_who_may_create_and_not_read_gets_the_key_and_what_they_gave(billing, action):
    [row] = rows_of(billing.call(action, "intake", name="Di", email="di"))
    [(number,)] = billing.rows("SELECT id FROM client WHERE name = 'Di'")
    assert row == {"id": number, "name": "Di", "email": "di"}


def test_a_row_that_an_update_moves_out_of_sight_still_counts_as_written(billing):
    result = billing.call("Edit", "nearby_fixer", id=1, region="south")
    assert rows_of(result) == [{"id": 1, "region": "south"}]


@pytest.mark.parametrize("user", ["numberless", "numberless_fixer"])
def test_a_hidden_key_finds_the_row_and_shows_nowhere(billing, user):
    result = billing.call("Named", user, name="Bo")
    assert "id" not in rows_of(result)[0]
    assert [(receipt["count"], receipt["keys"]) for receipt in result.receipts] == [(1, [])]
    assert billing.rows("SELECT id FROM client WHERE code = 'X'") == [(2,)]


def test_a_stamp_needs_no_right_to_its_field(billing):
    [row] = rows_of(billing.call("Bill", "stamped", client=2))
    assert "made_by" not in row
    assert billing.rows("SELECT made_by FROM bill WHERE client = 2") == [("stamped",)]


@pytest.mark.parametrize(("action", "count"), [("TrapWhere", 2), ("TrapSet", 2), ("TrapDelete", 1)])
def test_an_expression_that_fails_only_on_a_hidden_row_does_not_fail(billing, action, count):
    assert billing.refused(action)[0] == "invalid_query"
    assert len(rows_of(billing.call(action, "rep"))) == count


def test_a_write_is_offered_only_to_those_who_may_make_it(billing):
    offered = billing.desk.actions(user="careful")
    assert [action["name"] for action in offered if action["kind"] == "write"] == ["Edit"]
