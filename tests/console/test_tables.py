import csv
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from deskhand.testing import ScriptedModel, call, say
from tests.console.visiting import audit

LINKED = """
kind: retrieve
name: CustomersIn
table: customers
inputs: {city: {}}
where: city = :city
show: [name: Customer, credit_limit: Credit]
order: Credit DESC
link: {form: PlaceOrder, with: {customer: "${row.Customer}"}}
---
{kind: agent, name: Finder, description: Finds customers., tools: [CustomersIn, Many]}
---
kind: sql
name: Many
source: company
query: |
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
  SELECT i AS n, -i / 8.0 AS share, 9007199254740993 + i AS long,
         i / 10.0 AS price, i / 3.0 AS third,
         CASE i WHEN 10000 THEN '=1+1' WHEN 9999 THEN ' @x;-2+3' ELSE 'Zoë, "Z"' END AS said
  FROM n
link: https://example.com/many?by=${user_name}
"""
GREETING = """
kind: prompt
name: Greeting
table: contacts
inputs: {name: {}, occasion: {}}
user: Greet ${name} for ${occasion}.
"""


def stored(demo, sql):
    with closing(sqlite3.connect(demo.folder / "wholesale.db")) as db, db:
        return db.execute(sql).fetchall()


def exported(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_a_rep_filters_her_own_records_and_edits_only_what_her_role_allows(demo, console):
    page = console.serve().open("/tables", "maya")
    expect(page.get_by_role("link", name="Suppliers")).to_have_count(0)
    audit(page, "tables")
    page.get_by_role("link", name="Invoices").first.click()
    press(page, "Filter")
    page.get_by_label("Field").select_option("Amount")
    page.get_by_label("Test").select_option("is more than")
    page.get_by_label("Value").fill("300")
    audit(page, "table-filter")
    press(page, "Apply")
    press(page, "Amount")
    page.reload()
    hers = stored(
        demo,
        "SELECT i.id FROM invoices i JOIN customers c ON c.id = customer_id "
        "WHERE rep = 'maya' AND amount > 300 ORDER BY amount, i.id",
    )
    expect(page.get_by_text(f"{len(hers)} records")).to_be_visible()
    assert [(int(row[0]),) for row in exported(page)[1:]] == hers
    press(page, str(hers[0][0]))
    expect(page.get_by_role("dialog")).to_contain_text("Due date")
    expect(page.get_by_role("button", name="Edit")).to_have_count(0)

    page.goto("/tables/receivables")
    rows = page.get_by_role("region", name="receivables")
    expect(rows.get_by_role("table")).to_have_attribute("aria-rowcount", "201")
    rows.press("End")
    expect(rows.get_by_role("table")).not_to_have_attribute("aria-rowcount", "201")

    page.goto("/tables/contacts")
    page.get_by_label("Search the records").fill("100% nobody")
    press(page, "Show all records")
    press(page, "1")
    press(record := page.get_by_role("dialog"), "Edit")
    expect(record.get_by_label("Email")).to_have_count(0)
    record.get_by_label("Contact type").fill("Person")
    stored(demo, "UPDATE contacts SET contact_type = 'Organisation' WHERE id = 1")
    press(record, "Save")
    expect(record.get_by_role("alert")).to_contain_text("Organisation")
    assert stored(demo, "SELECT contact_type FROM contacts WHERE id = 1") == [("Organisation",)]
    audit(page, "record-conflict")
    press(record, "Save anyway")
    expect(record.get_by_text("Changed by maya, by hand")).to_be_visible()
    assert stored(demo, "SELECT contact_type FROM contacts WHERE id = 1") == [("Person",)]


def test_a_model_is_asked_about_a_record_and_then_saves_to_it(demo, console):
    demo.write(GREETING, "greeting.yaml")
    replies = (say(f'{{"contact_type": "{each}"}}') for each in ("Organisation", "Person"))
    page = console.serve(ScriptedModel(*replies)).open('/tables/contacts?record={"id":1}')
    record = page.get_by_role("dialog")
    expect(record.get_by_role("img", name="A model can fill this in")).to_have_count(1)
    press(model := record.get_by_role("group", name="Contact type"), "Ask")
    expect(model).to_contain_text("Organisation")
    assert stored(demo, "SELECT contact_type FROM contacts WHERE id = 1") == [(None,)]

    model.get_by_role("button", name="Ask and save to Contact type").dblclick()
    expect(record.get_by_role("region", name="History")).to_contain_text("Person")
    assert stored(demo, "SELECT contact_type FROM contacts WHERE id = 1") == [("Person",)]
    audit(page, "record-models")

    record.get_by_role("group", name="Greeting").get_by_role("link", name="Ask…").click()
    expect(page.get_by_label("Key")).to_have_value("1")


def test_a_record_is_created_once_over_a_dropped_connection_and_then_deleted(demo, console):
    page = console.serve().open("/tables/contacts")
    press(page, "New record")
    record = page.get_by_role("dialog")
    record.get_by_label("Name").fill("<img src=x> Ada")
    record.get_by_label("Email").fill("ada@example.com")
    record.get_by_label("Contact type").fill("Person")
    page.route("**/TableEditor.create", lambda route: (route.fetch(), route.abort()), times=1)
    press(record, "Create")
    expect(record.get_by_role("alert")).to_contain_text("cannot be reached")
    press(record, "Create")
    expect(page.get_by_text("Created by admin, by hand")).to_be_visible()

    press(page, "Edit")
    page.get_by_label("Contact type", exact=True).fill("")
    press(page, "Save")
    press(page, "Delete")
    assert stored(demo, "SELECT contact_type FROM contacts WHERE name LIKE '%Ada'") == [(None,)]
    press(page, "Delete for good")
    expect(page.get_by_text("This record is not here")).to_be_visible()
    expect(page.get_by_text("Deleted by admin, by hand")).to_be_visible()
    audit(page, "record-deleted")
    assert stored(demo, "SELECT id FROM contacts WHERE name LIKE '%Ada'") == []

    page.goto("/tables/contacts?new=true")
    record.get_by_label("Name").fill("Bo")
    record.get_by_label("Email").fill("bo@example.com")
    page.route("**/TableEditor.create", lambda route: (route.fetch(), route.abort()), times=1)
    press(record, "Create")
    expect(record.get_by_role("alert")).to_contain_text("cannot be reached")
    record.get_by_label("Name").fill("Bo Lind")
    press(record, "Create")
    expect(record.get_by_role("alert")).to_contain_text("Your earlier try did arrive")
    assert stored(demo, "SELECT name FROM contacts WHERE email LIKE 'bo@%'") == [("Bo",)]


def test_an_answers_rows_lead_on_and_ten_thousand_sort_and_export_safely(demo, console):
    demo.write(LINKED, "linked.yaml")
    turns = call("CustomersIn", {"city": "leeds"}), say("Here."), call("Many"), say("Here.")
    console.serve(ScriptedModel(*turns))
    answer = console.desk.ask("Who is in Leeds?", agent="Finder")
    names = [row["Customer"] for row in answer.output["tables"][0]["rows"]]
    page = console.open(f"/chat/{answer.conversation}")
    expect(page.get_by_role("link", name="Open in Customers")).to_be_visible()
    press(page, names[0])
    page.wait_for_url("**/forms/PlaceOrder?customer=*")
    page.go_back()
    page.get_by_role("link", name="Open in Customers").click()
    expect(page.get_by_text("Customers in: City leeds")).to_be_visible()
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(names)

    page.goto(f"/chat/{console.desk.ask('Show many', agent='Finder').conversation}")
    link = page.get_by_role("link", name="Open example.com")
    expect(link).to_have_attribute("href", "https://example.com/many?by=admin")
    assert page.get_by_role("row").count() < 50
    page.get_by_role("region", name="Many").press("End")
    expect(page.get_by_role("cell", name="9007199254750993")).to_be_in_viewport()
    press(page, "Share")
    cells = page.get_by_role("row").nth(1).get_by_role("cell")
    expect(cells).to_contain_text(["-1250.000", "1000.00", "3333.333333"])
    expect(cells.nth(4)).to_have_attribute("title", str(10_000 / 3))
    audit(page, "rows-many")
    _, *rows = exported(page)
    assert len(rows) == 10_000
    assert rows[0][3:5] == ["1000", str(10_000 / 3)]
    assert [[*row[:3], row[-1]] for row in rows[:3]] == [
        ["10000", "-1250", "9007199254750993", "'=1+1"],
        ["9999", "-1249.875", "9007199254750992", "' @x;'-2+3"],
        ["9998", "-1249.75", "9007199254750991", 'Zoë, "Z"'],
    ]
