import json

from playwright.sync_api import expect

from deskhand.testing import ScriptedModel, fail, say
from tests.console.visiting import audit
from tests.support.databases import SQLiteDatabase

EMAIL = "Morning! Two Napkins and some tea, please. Jo at Copper Kettle"
READ = {
    "customer": "Copper Kettle",
    "lines": [{"item": "Napkins", "quantity": 2}, {"item": "tea", "quantity": 1}],
}
ADD_CONTACT = """
kind: write
name: AddContact
table: contacts
operation: create
inputs: {name: {}}
values: {name: "${name}", email: ada@example.com}
"""
EVERY_TYPE = """
kind: python
name: BookVisit
description: Books a visit to a customer.
function: visits:book
inputs:
  customer: {type: integer, lookup: FindCustomer}
  ticket: {type: integer}
  budget: {type: decimal, min: 0, description: The most that it may cost.}
  day: {type: date}
  arrival: {type: datetime}
  overnight: {type: boolean}
  travel: {options: [train, car], default: train}
  bring: {type: "string[]", options: [samples, catalogue, contract]}
  guests: {type: "string[]", required: false}
  hotel: {type: object, required: false, fields: {name: {}, nights: {type: integer}}}
  extras: {type: object, required: false}
  agenda: {type: file}
---
kind: agent
name: Letter
description: Writes a letter to a customer.
outputs: {letter: {artifact: true}}
"""
VISITS = """
import json
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

from deskhand import File


def book(customer: int, ticket: int, budget: Decimal, day: date, arrival: datetime,
         overnight: bool, bring: list[str], agenda: File, travel: str = "train",
         guests: list[str] | None = None, hotel: dict | None = None, extras: dict | None = None):
    given = locals() | {"agenda": agenda.content.decode()}
    Path(__file__).with_name("booked.json").write_text(json.dumps(given, default=str))
    return {"booked": True}
"""


def field(within, label):
    return within.get_by_label(label, exact=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_ai_button_fills_an_order_which_is_checked_and_placed_once(demo, console):
    model = ScriptedModel(fail("The model is away."), *[say(json.dumps(READ)).expecting(EMAIL)] * 2)
    company = SQLiteDatabase(demo.folder / "wholesale.db")
    ((last,),) = company.rows("SELECT max(id) FROM orders")
    page = console.serve(model).open("/forms", "maya")
    audit(page, "forms")
    page.get_by_role("link", name="Order from an email").click()

    press(page, "Fill in the order")
    expect(page.get_by_text("Fill in 'What the customer wrote' first.")).to_be_visible()
    field(page, "What the customer wrote").fill(EMAIL)
    field(page, "Customer").fill("mine")
    page.keyboard.press("Escape")
    press(page, "Fill in the order")
    expect(page.get_by_text("The model is away.")).to_be_visible()
    press(page, "Fill in the order")
    expect(field(page, "Customer")).to_have_value("Copper Kettle")
    press(page, "Undo")
    expect(field(page, "Customer")).to_have_value("mine")
    press(page, "Fill in the order")
    marks = page.get_by_role("button", name="Filled in by AI")
    expect(marks).to_have_count(2)

    field(field(page, "Items 2"), "Item").fill("earl gr")
    expect(page.get_by_role("option").first).to_contain_text("Earl Grey")
    audit(page, "searching")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(field(field(page, "Items 2"), "Item")).to_have_value("Earl Grey")
    expect(marks).to_have_count(1)
    page.get_by_role("button", name="Place the order").dblclick()
    page.wait_for_url("**/runs/*")
    page.reload()
    expect(field(page, "Result")).to_contain_text(str(last + 1))
    press(page, "What you sent")
    expect(field(page, "What the customer wrote")).to_have_value(EMAIL)
    audit(page, "placed")

    assert company.rows(f"""
        SELECT c.name, i.name, l.quantity FROM orders o JOIN customers c ON c.id = o.customer_id
        JOIN order_lines l ON l.order_id = o.id JOIN items i ON i.id = l.item_id
        WHERE o.id > {last} ORDER BY l.id
    """) == [("Copper Kettle", "Napkins", 2), ("Copper Kettle", "Earl Grey", 1)]
    actions = [run["action"] for run in console.desk.runs(user="maya")]
    assert actions == ["PlaceOrder", *["ReadOrder"] * 3]


def test_a_form_is_sent_once_though_its_reply_is_lost_and_its_page_reloaded(demo, console):
    demo.write(ADD_CONTACT, "contact.yaml")
    page = console.serve().open("/forms/AddContact")
    page.route("**/api/forms/AddContact", losing_the_first_reply())
    field(page, "Name").fill("Ada")
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.reload()
    field(page, "Name").fill("Ada")
    press(page, "Send")
    page.wait_for_url("**/runs/*")
    assert [run["action"] for run in console.desk.runs()].count("AddContact") == 1


def losing_the_first_reply():
    lost = []

    def handle(route):
        if lost or route.request.method != "POST":
            return route.fallback()
        lost.append(route.fetch())
        return route.abort()

    return handle


def test_every_type_of_input_arrives_as_typed_and_an_agent_is_a_form(demo, console):
    demo.write(EVERY_TYPE, "visits.yaml").write(VISITS, "visits.py")
    model = ScriptedModel(say("Here it is."), say('{"letter": "Dear Jo, thank you."}'))
    address = "/forms/BookVisit?customer=1&day=2031-03-04&guests=Ann&guests=Bo&unknown=1"
    page = console.serve(model).open(address)
    ((name,),) = SQLiteDatabase(demo.folder / "wholesale.db").rows(
        "SELECT name || ' (' || city || ')' FROM customers WHERE id = 1"
    )
    expect(field(page, "Customer")).to_have_value(name)
    field(page, "Budget").fill("12,5")
    field(page, "Ticket").fill("9007199254740993")
    expect(page.get_by_text("Enter a number such as 1234.5.")).to_be_visible()
    field(page, "Budget").fill("12345678901234567.891")
    field(page, "Arrival").fill("2031-03-04T09:30")
    field(page, "samples").check()
    press(page, "Add to Guests")
    page.keyboard.type("Cy")
    press(page, "Remove Guests 1")
    field(page, "Extras").fill('{"parking": true}')
    agenda = {"name": "agenda.txt", "mimeType": "text/plain", "buffer": b"Tea at ten"}
    field(page, "Agenda").set_input_files(agenda)
    expect(page.get_by_role("button", name="Remove Agenda")).to_be_visible()
    audit(page, "every-type")
    expect(page.get_by_role("button", name="Uses AI")).to_have_count(0)
    field(page, "Budget").press("Enter")
    expect(field(page, "Result")).to_contain_text("Booked")
    assert json.loads((demo.folder / "booked.json").read_text()) == {
        "customer": 1,
        "ticket": 9007199254740993,
        "budget": "12345678901234567.891",
        "day": "2031-03-04",
        "arrival": "2031-03-04 09:30:00",
        "overnight": False,
        "travel": "train",
        "bring": ["samples"],
        "guests": ["Bo", "Cy"],
        "hotel": None,
        "extras": {"parking": True},
        "agenda": "Tea at ten",
    }

    page.goto("/forms/Letter?message=Thank+Jo")
    expect(page.get_by_role("button", name="Uses AI")).to_be_visible()
    press(page, "Send")
    expect(page.get_by_text("Dear Jo, thank you.")).to_be_visible()
    page.goto("/forms/Nothing")
    expect(page.get_by_text("There is no such form")).to_be_visible()
