"""What the Tables pages read and write, on both databases."""

import pytest

from deskhand import Deskhand
from deskhand.app import visitor_of
from deskhand.core.errors import DeskhandError
from deskhand.records.browsing.history import history_of
from deskhand.records.browsing.links import links_of
from deskhand.records.browsing.listing import Wanted, page_of
from deskhand.records.browsing.records import Records
from deskhand.runs.paging import Page
from tests.support.billing import Billing

MORE = """
kind: role
name: typist
tables:
  customer:
    {allow: [read, update], rows: "rep = :user_name", hide: secret, writable: [last_name, rep],
     via: TableEditor}
  line: {allow: [read, create, delete], via: TableEditor}
---
{kind: user, name: tess, roles: [rep, typist]}
---
{kind: table, name: stamped, physical: line, source: db, on_create: {note: "${user_name}"}}
---
{kind: retrieve, name: Mine, table: customer, inputs: {rep: {from: user.name}}, where: "rep = :rep"}
---
kind: retrieve
name: Named
table: customer
inputs: {name: {required: false}}
where: first_name = :name
show: [id, last_name: Surname]
order: Surname DESC
limit: 2
link: "https://crm.example/find?name=${name}&id=${row.id}"
---
kind: sql
name: Billed
source: db
inputs: {who: {}, note: {required: false}}
query: |
  SELECT i.id, c.id AS customer FROM customer c JOIN invoice i ON i.customer = c.id
  WHERE c.first_name = :who ORDER BY i.total DESC
link: {form: Bill, with: {note: "A & ${who}", fee: "${note}"}}
---
{kind: explore, name: Books, source: db}
"""


class Clerk:
    def __init__(self, office, db):
        self.db, self.desk = db, Billing(office.write(MORE, "more.yaml"), db).open()

    def table(self, name, user):
        return Records(visitor_of(self.desk, user), name)

    def ids(self, table, user="admin", **wanted):
        return [row["id"] for row in page_of(self.table(table, user), Wanted(**wanted))["rows"]]

    def edit(self, verb, table, user, id=None, **given):
        if id is not None:
            version = given.get("version") or self.table(table, user).one({"id": id})["version"]
            given |= {"key": {"id": id}, "version": version}
        return self.desk.call(f"TableEditor.{verb}", {"table": table, **given}, user=user)

    def history(self, table, user, id):
        found = history_of(self.table(table, user), {"id": id}, Page(50))["items"]
        return [(each["user"], [tuple(f.values()) for f in each["fields"]]) for each in found]

    def links(self, action, given, user="admin"):
        result = self.desk.call(action, given, user=user)
        links = links_of(visitor_of(self.desk, user), result.run, action, None)
        if links["table"]:
            listed = self.ids(links["table"], user, action=action, input=links["input"])
            assert listed == [row["id"] for row in result.output["rows"]]
        return links


@pytest.fixture
def clerk(office, db):
    clerk = Clerk(office, db)
    db.run("UPDATE customer SET rep = 'tess' WHERE id = 3")
    return clerk


def test_rows_are_filtered_sorted_and_paged_within_the_rules(clerk):
    by_credit = [{"field": "credit", "descending": True}]
    assert clerk.ids("customer", order=by_credit) == [2, 1, 3]
    assert clerk.ids("customer", order=by_credit, offset=1, limit=1) == [1]
    assert page_of(clerk.table("customer", "admin"), Wanted(limit=1))["total"] == 3
    assert clerk.ids(
        "customer", where=[{"field": "credit", "test": "at_most", "value": "100"}]
    ) == [1]
    assert clerk.ids("customer", search="ROJ 2") == [2]
    assert clerk.ids("customer", search="%") == []
    assert clerk.ids("customer", "rita") == [1]
    assert clerk.ids("customer", "rita", search="classified") == []
    with pytest.raises(DeskhandError, match="has no field 'secret'"):
        clerk.ids("customer", "rita", order=[{"field": "secret"}])


def test_only_a_grant_that_names_the_editor_allows_editing_by_hand(clerk):
    assert clerk.table("invoice", "rita").layout()["create"] is None
    around_the_approval = clerk.edit("create", "invoice", "rita", values={"total": 900})
    assert around_the_approval.error["code"] == "forbidden"

    layout = clerk.table("customer", "tess").layout()
    assert (list(layout["update"]["properties"]), layout["delete"]) == (["last_name", "rep"], False)
    for values in ({"credit": 5}, {"secret": "x"}, {"rep": "sam"}, {"id": 9}, {}):
        assert clerk.edit("update", "customer", "tess", 3, values=values).status == "failed"
    assert clerk.edit("delete", "customer", "tess", 3).error["code"] == "forbidden"
    anothers = clerk.edit("update", "customer", "tess", 1, version="?", values={"rep": "tess"})
    assert anothers.error["code"] == "no_match"
    assert clerk.db.rows("SELECT rep, credit FROM customer WHERE id = 3") == [("tess", None)]

    assert clerk.edit("create", "stamped", "admin", values={"note": "x"}).status == "failed"
    assert clerk.edit("create", "stamped", "admin", values={}).output["rows"][0]["note"] == "admin"


def test_a_newer_change_is_kept_and_history_follows_todays_rules(clerk):
    seen = clerk.table("customer", "tess").one({"id": 3})["version"]
    clerk.edit("update", "customer", "admin", 3, values={"secret": "new"})
    assert clerk.table("customer", "tess").one({"id": 3})["version"] == seen
    clerk.edit("update", "customer", "admin", 3, values={"credit": "1.50", "secret": None})
    late = clerk.edit("update", "customer", "tess", 3, version=seen, values={"last_name": "King"})
    assert late.error["code"] == "record_changed"
    clerk.edit("update", "customer", "tess", 3, values={"last_name": "King"})
    assert clerk.history("customer", "tess", 3) == [
        ("tess", [("last_name", "Byron", "King")]),
        ("admin", [("credit", None, 1.5)]),
    ]
    assert len(clerk.history("customer", "admin", "3")) == 3

    clerk.edit("update", "customer", "admin", 3, values={"rep": "sam"})
    assert clerk.history("customer", "tess", 3) == clerk.history("customer", "sam", 3) == []
    clerk.edit("delete", "customer", "admin", 3)
    assert clerk.history("customer", "tess", 3) == []
    assert [user for user, _ in clerk.history("customer", "sam", 3)] == ["admin"]


def test_a_record_has_the_whole_of_a_value_that_a_list_cuts(clerk):
    note = "word " * 20_001
    clerk.db.run(f"UPDATE customer SET secret = '{note}' WHERE id = 3")
    assert clerk.table("customer", "admin").one({"id": 3})["values"]["secret"] == note


def test_rows_lead_to_the_same_records_and_to_their_actions_link(clerk):
    clerk.db.run("INSERT INTO invoice (customer, total) VALUES (1, 5), (2, 6), (1, 7)")
    assert clerk.links("Mine", {}, "rita")["input"] == {"rep": "rita"}
    assert clerk.links("Named", {}) == {"table": "customer", "input": {}, "own": None}
    assert clerk.links("Named", {"name": "FRANK"})["table"] == "customer"
    assert clerk.links("Named", {"name": "a&b/${row.id}"})["own"]["address"] == (
        "https://crm.example/find?name=a%26b%2F%24%7Brow.id%7D&id=${row.id}"
    )
    billed = clerk.links("Billed", {"who": "frank"}, "rita")
    assert billed["table"] == "invoice"
    assert billed["own"]["address"] == "/forms/Bill?note=A%20%26%20frank"
    for sql, table in {
        "SELECT id, total AS t FROM invoice i WHERE i.total > 5 ORDER BY t DESC": "invoice",
        "SELECT count(*) FROM invoice": None,
        "SELECT DISTINCT customer FROM invoice": None,
        "SELECT i.id FROM invoice i JOIN customer c ON c.credit > i.total": None,
        "SELECT c.id FROM customer c LEFT JOIN invoice i ON i.customer = c.id": None,
        "SELECT id FROM (SELECT id FROM invoice) AS t": None,
    }.items():
        assert clerk.links("Books.query", {"sql": sql})["table"] == table


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("'javascript:alert(1)'", "must begin with"),
        ("'//elsewhere.example'", "must begin with"),
        ("'https://crm.example${name}'", "must begin with"),
        ("'/tables/${nme}'", "cannot use 'nme'"),
        ("'/tables/${row.secrt}'", "gives no field 'secrt'"),
        ("{form: Nowhere}", "There is no action 'Nowhere'"),
        ("{form: Linked, with: {nme: x}}", "has no input 'nme'"),
        ("{label: Go}", "Give a `url`, or a `form`"),
    ],
)
def test_check_names_a_mistake_in_a_link(office, sqlite_db, link, said):
    Billing(office, sqlite_db)
    office.write(
        f"kind: retrieve\nname: Linked\ntable: customer\ninputs: {{name: {{}}}}\nlink: {link}"
    )
    assert any(said in each.message for each in Deskhand.check(office.folder) if not each.advice)
