import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from deskhand.testing import ScriptedModel, call, say
from tests.console.visiting import audit

DRAFTS = """kind: prompt
name: Greet
inputs: {name: {}}
outputs: {greeting: {}}
user: Greet ${name} politely.
---
kind: embedding
name: SupplierNames
table: suppliers
fields: [name]
---
kind: agent
name: Storeman
persona: You keep the stores.
tools: [ReceiveStock]
---
kind: workflow
name: Prices
steps:
  - {id: items, call: ListItems}
"""


def edit(page, old, new):
    """Changes the YAML, and leaves it unsaved."""
    page.get_by_role("tab", name="YAML").click()
    text = page.locator(".cm-content")
    text.get_by_text(old).click()
    page.keyboard.press("End")
    page.keyboard.insert_text(new)
    expect(page.get_by_text("With your unsaved changes")).to_be_visible()


def audit_the_panel(page, name):
    """Once it has been asked for, it stays open on a phone."""
    page.get_by_role("button", name="Try it", exact=True).dblclick()
    audit(page, name)


def stock(demo):
    with closing(sqlite3.connect(demo.folder / "wholesale.db")) as db:
        return db.execute("SELECT sum(on_hand) FROM stock").fetchone()[0]


def test_a_builder_tries_a_prompt_a_search_an_action_and_a_workflow(demo, console):
    demo.write(DRAFTS, "drafts.yaml")
    with ScriptedModel(say('{"greeting": "Bonjour, Ada."}').expecting("In French.")) as model:
        page = console.serve(model).open("/build/definitions/prompt/Greet")
        panel = page.get_by_role("region", name="Try it out")
        edit(page, "politely.", " In French.")
        panel.get_by_label("Name", exact=True).fill("Ada")
        panel.get_by_role("button", name="Run").click()
        expect(panel).to_contain_text("Greet Ada politely. In French.")
        expect(panel.get_by_text("Bonjour, Ada.", exact=True)).to_be_visible()
        audit_the_panel(page, "try-prompt")

    page = console.open("/build/definitions/embedding/SupplierNames")
    panel = page.get_by_role("region", name="Try it out")
    panel.get_by_role("button", name="Sync").click()
    expect(panel.get_by_role("group", name="Sync")).to_contain_text("Embedded")
    panel.get_by_label("Text", exact=True).fill("dairy")
    panel.get_by_role("button", name="Search").click()
    expect(panel.get_by_role("columnheader", name="score")).to_be_visible()
    audit_the_panel(page, "try-search")

    page.goto("/build/definitions/retrieve/ListCustomers?view=yaml")
    panel.get_by_label("Try as").click()
    page.get_by_role("option", name="maya").click()
    panel.get_by_role("button", name="Run").click()
    expect(panel.get_by_role("cell", name="maya", exact=True).first).to_be_visible()
    expect(panel.get_by_role("cell", name="tom", exact=True)).to_have_count(0)

    page.goto("/build/definitions/workflow/Prices?view=yaml")
    edit(page, "call: ListItems", "\n  - {id: dear, filter: Price > 20}")
    panel.get_by_role("button", name="Run").click()
    expect(panel.get_by_role("cell", name="Aged Gouda")).to_be_visible()
    expect(panel.get_by_role("cell", name="Cup Lids")).to_have_count(0)
    assert (demo.folder / "drafts.yaml").read_text(encoding="utf-8") == DRAFTS
    assert console.desk.runs(user="maya") == []


def test_an_unsaved_agent_shows_its_write_before_it_makes_it(demo, console):
    demo.write(DRAFTS, "drafts.yaml")
    before = stock(demo)
    receive = call("ReceiveStock", {"item": 1, "quantity": 40}).expecting("Be brief.")
    with ScriptedModel(receive, say("Booked in.")) as model:
        page = console.serve(model).open("/build/definitions/agent/Storeman")
        panel = page.get_by_role("region", name="Try it out")
        edit(page, "You keep the stores.", " Be brief.")
        panel.get_by_placeholder("Message Storeman").fill("We received 40 of item 1")
        page.keyboard.press("Enter")
        expect(panel).to_contain_text("This is a try")
        audit_the_panel(page, "try-agent")
        assert stock(demo) == before
        panel.get_by_role("button", name="Approve").click()
        expect(panel).to_contain_text("Booked in.")
    assert stock(demo) == before + 40
    assert console.desk.conversations() == []
