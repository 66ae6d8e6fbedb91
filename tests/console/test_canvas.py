import re
import sqlite3
from contextlib import closing

from playwright.sync_api import expect
from ruamel.yaml import YAML

from deskhand.testing import ScriptedModel, call, say
from tests.console.visiting import NARROW, audit

NESTED = """kind: workflow
name: Survey
steps:
  - {id: low, call: LowStock} # Stays.
  - id: lines
    each: [1, 2]
    steps:
      - id: which
        if: ":item = 1"
        then: {id: same, map: {n: "count(*)"}, rows: "${low}"}
        else:
          - id: same
            fail: Item ${item} is out of ${low.count}.
            retries: 1
            retry_after: 0
            on_error: [{id: same, notify: "${error.message}"}]
  - id: both
    parallel:
      - {id: few, filter: "Available < :low.count", rows: "${low}"}
      - {id: check, task: Is the yard tidy?}
"""

ASKING = """
{kind: json, name: Rates, data: [{Zone: North, Price: 4}, {Zone: South, Price: 6}]}
---
{kind: agent, name: Clerk, tools: Rates}
---
kind: workflow
name: Quote
steps:
  - {id: words, ask: Clerk, instruction: Which zone is dearer?}
  - {id: zones, ask: Clerk, instruction: List the zones., fields: {Zone: {required: true}}}
  - {id: days, ask: Clerk, instruction: How long?, fields: {Zone: {}, Days: {required: true}}}
"""


class Thoughtful(ScriptedModel):
    async def complete(self, request, on_text):
        reply = await super().complete(request, on_text)
        return reply.model_copy(update={"reasoning": "I need the rates."}) if reply.calls else reply


class Canvas:
    def __init__(self, page):
        self.page = page
        self.steps = page.get_by_role("region", name="Steps")
        self.panel = page.get_by_role("region", name="Chosen step")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def card(self, address):
        return self.steps.locator(f"[data-address='{address}']")

    def all_of(self, address):
        return self.card(address).locator("../..")

    def field(self, label):
        return self.panel.get_by_role("textbox", name=label, exact=True)

    def choose(self, search, words):
        self.page.get_by_placeholder(search).fill(words)
        expect(self.page.locator("[data-combobox-selected]")).to_contain_text(words)
        self.page.keyboard.press("Enter")

    def add(self, where, what):
        self.button(f"Add a step {where}").click()
        self.choose("Find a step or an action", what)
        expect(self.panel).to_be_focused()

    def insert(self, label, value):
        self.button(f"Insert a value in {label}").click()
        self.choose("Find a value", value)

    def menu(self, step, item):
        self.steps.get_by_role("button", name=f"More for {step}", exact=True).click()
        self.page.get_by_role("menuitem", name=item).click()

    def save(self, file):
        self.button("Save").click()
        expect(
            self.page.get_by_role("status").filter(has_text=re.compile("^Saved"))
        ).to_be_visible()
        return YAML(typ="safe").load(file)["steps"]


def stock(demo):
    with closing(sqlite3.connect(demo.folder / "wholesale.db")) as db:
        return db.execute("SELECT sum(on_hand) FROM stock").fetchone()[0]


def test_a_builder_builds_a_workflow_and_runs_it(demo, console):
    records = '{"records": [{"Item": "Cup Lids", "Boxes": 4, "State": "sound"}]}'
    model = ScriptedModel(say("4 sound boxes of Cup Lids."), say(records))
    before = stock(demo)
    page = console.serve(model).open("/build/definitions/workflow")
    canvas = Canvas(page)
    page.get_by_role("textbox", name="Name").fill("BookDelivery")
    page.get_by_role("tab", name="Canvas").click()
    canvas.button("Add the first step").click()
    expect(page.get_by_role("option", name="LowStock")).to_be_attached()
    audit(page, "canvas-picker")
    canvas.choose("Find a step or an action", "InvoiceReader")
    canvas.field("Instruction").fill("What came today?")
    canvas.button("Add fields").click()
    for number, (name, sort) in enumerate(
        [("Item", "Text"), ("Boxes", "Whole number"), ("State", "Select")], 1
    ):
        if number > 1:
            canvas.button("Add a field").click()
        row = page.get_by_role("group", name=f"Field {number}")
        row.get_by_label("Name").fill(name)
        row.get_by_label("Type").select_option(label=sort)
    canvas.button("Apply").click()
    expect(row).to_contain_text("Give it at least one option.")
    for option in ("sound", "damaged"):
        page.get_by_placeholder("Type one").fill(option)
        page.keyboard.press("Enter")
    row.get_by_label("Description").fill("How they came.")
    row.get_by_label("Required").check()
    audit(page, "canvas-fields")
    canvas.button("Apply").click()

    canvas.add("after invoice_reader", "ReceiveStock")
    canvas.insert("item", "${invoice_reader}")
    expect(canvas.all_of("steps.1")).to_contain_text("and ${invoice_reader} is a table.")
    audit(page, "canvas-call")
    canvas.insert("Repeat for each", "${invoice_reader}")
    canvas.insert("item", "${item.Item}")
    canvas.insert("quantity", "${item.Boxes}")
    canvas.card("steps.0").click()
    canvas.field("Id").fill("goods")
    page.keyboard.press("Enter")
    expect(canvas.all_of("steps.1")).to_contain_text("For each of ${goods}")

    canvas.add("after receive_stock", "Branch")
    canvas.insert("Condition", ":goods.count")
    expect(canvas.field("Condition")).to_be_focused()
    page.keyboard.type(" > 0")
    canvas.add("in branch, if not", "Fail")
    canvas.field("Message").fill("Nothing came.")
    canvas.menu("receive_stock", "Move elsewhere")
    canvas.button("Move here, in branch, if so").click()
    expect(canvas.card("steps.1.then.0")).to_be_focused()
    canvas.button("Undo").click()
    expect(canvas.steps.get_by_role("button", name="More for receive_stock")).to_have_count(1)
    canvas.menu("receive_stock", "Move elsewhere")
    canvas.button("Move here, in branch, if so").click()
    canvas.add("after branch", "Wait until")
    page.keyboard.press("Escape")
    expect(canvas.card("steps.2")).to_be_focused()
    page.keyboard.press("Alt+ArrowUp")
    expect(canvas.card("steps.1")).to_contain_text("Wait until")
    expect(canvas.card("steps.1")).to_be_focused()
    page.keyboard.press("Delete")

    assert canvas.save(demo.folder / "book_delivery.yaml") == [
        {
            "id": "goods",
            "ask": "InvoiceReader",
            "instruction": "What came today?",
            "fields": {
                "Item": {},
                "Boxes": {"type": "integer"},
                "State": {
                    "description": "How they came.",
                    "options": ["sound", "damaged"],
                    "required": True,
                },
            },
        },
        {
            "id": "branch",
            "if": ":goods.count > 0",
            "then": [
                {
                    "id": "receive_stock",
                    "call": "ReceiveStock",
                    "with": {"item": "${item.Item}", "quantity": "${item.Boxes}"},
                    "each": "${goods}",
                }
            ],
            "else": [{"id": "stop", "fail": "Nothing came."}],
        },
    ]
    assert re.search("if: .*\n    then:\n", (demo.folder / "book_delivery.yaml").read_text())
    page.get_by_role("tab", name="Executions").click()
    expect(page.get_by_text("No runs yet")).to_be_visible()
    canvas.button("New run").click()
    canvas.button("Run").click()
    expect(canvas.all_of("end")).to_contain_text("Done")
    expect(canvas.all_of("steps.1.else.0")).to_contain_text("Not taken")
    canvas.card("steps.1.then.0").click()
    expect(canvas.panel.get_by_role("group", name="Input")).to_contain_text("quantity4")
    expect(canvas.panel.get_by_role("group", name="Output")).to_contain_text("On hand")
    audit(page, "execution-step")
    assert stock(demo) == before + 4


def test_a_run_is_drawn_on_the_steps_that_it_began_with(demo, console):
    demo.write(NESTED, "survey.yaml")
    assert console.serve().desk.call("Survey").waiting["type"] == "task"
    page = console.open("/build/definitions/workflow/Survey")
    canvas = Canvas(page)
    canvas.card("steps.0").click()
    canvas.field("Id").fill("scarce")
    canvas.button("Close the step").click()
    canvas.card("steps.2.parallel.1").hover()
    page.mouse.down()
    canvas.card("steps.2").hover()
    canvas.button("Move here, after both").hover()
    canvas.button("Move here, after both").hover()
    page.mouse.up()
    expect(canvas.card("steps.3")).to_contain_text("Is the yard tidy?")
    page.set_viewport_size(NARROW)
    canvas.menu("lines", "Remove")
    canvas.button("Undo").click()
    canvas.menu("lines", "Move down")
    _, both, lines, check = canvas.save(demo.folder / "survey.yaml")
    assert both["parallel"] == [
        {"id": "few", "filter": "Available < :scarce.count", "rows": "${scarce}"}
    ]
    assert lines["steps"][0]["else"][0]["fail"] == "Item ${item} is out of ${scarce.count}."
    assert check == {"id": "check", "task": "Is the yard tidy?"}
    assert "{id: scarce, call: LowStock} # Stays." in (demo.folder / "survey.yaml").read_text()

    page.get_by_role("tab", name="Executions").click()
    expect(page.get_by_role("list", name="Runs")).to_contain_text("Waiting")
    page.get_by_role("list", name="Runs").get_by_role("button").click()
    expect(page.get_by_text("The steps have changed since.")).to_be_visible()
    expect(canvas.card("steps.0")).to_contain_text("low")
    then, otherwise = (canvas.all_of(f"steps.1.steps.0.{key}.0") for key in ("then", "else"))
    expect(then).to_contain_text("Out: 1 row")
    expect(otherwise).to_contain_text("Not taken")
    canvas.button("Next item of lines").click()
    expect(then).to_contain_text("Not taken")
    expect(otherwise).to_contain_text("Tried 2 times")
    expect(otherwise).to_contain_text("Item 2 is out of")
    expect(canvas.all_of("steps.1.steps.0.else.0.on_error.0")).to_contain_text("Done")
    expect(canvas.all_of("steps.2.parallel.1")).to_contain_text("Waiting")
    audit(page, "execution-nested")
    canvas.card("steps.2.parallel.0").click()
    expect(canvas.panel.get_by_role("group", name="Input")).to_contain_text("Reorder level")


def test_an_ask_step_shows_what_its_agent_did_and_answered_even_where_it_failed(office, console):
    office.write(ASKING)
    in_words = call("Rates"), say("The **South** is dearer.")
    in_records = say("There is the North."), say('{"records": [{"Zone": "North"}]}')
    misfit = say("Nobody *knows*."), say('{"records": [{"Zone": "North"}]}')
    console.serve(Thoughtful(*in_words, *in_records, *misfit)).desk.call("Quote")
    page = console.open("/build/definitions/workflow/Quote")
    canvas = Canvas(page)
    page.get_by_role("tab", name="Executions").click()
    page.get_by_role("list", name="Runs").get_by_role("button").click()
    answer, did = (canvas.panel.get_by_role("group", name=it) for it in ("Answer", "Clerk did"))

    canvas.card("steps.1").click()
    expect(answer).to_contain_text(re.compile("There is the North.*Zone.*North.*1 row"))
    canvas.card("steps.2").click()
    expect(canvas.panel).to_contain_text("'Days' is required")
    expect(answer).to_contain_text("Nobody knows.No records came of it.")
    canvas.card("steps.0").click()
    expect(answer.locator("[data-by=model] strong")).to_have_text("South")
    expect(answer).to_contain_text("2 rows")
    did.get_by_text("What it thought").click()
    expect(did.get_by_role("listitem")).to_contain_text(["I need the rates.", "RatesDone2 rows"])
    audit(page, "execution-ask")
    did.get_by_role("link", name="Rates").click()
    expect(page.get_by_role("region", name="Step").get_by_role("heading")).to_have_text("Rates")
