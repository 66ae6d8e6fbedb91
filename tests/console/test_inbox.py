import re
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from deskhand.testing import ScriptedModel, call, fail, say
from tests.console.visiting import audit
from tests.flows.cmmn.conftest import Leases, item

ORDER = {"customer": "Juniper Cafe", "lines": [{"item": "Aged Gouda", "quantity": 24}]}
MARKUP = '<img src="https://elsewhere.test/a.png"> Too much'
CLERK = """
    {kind: agent, name: Clerk, persona: You look after accounts., tools: [ListHolds, ReleaseHold]}
    ---
    {kind: role, name: desk, actions: Clerk}
    ---
    {kind: user, name: dora, roles: [desk, finance]}
    ---
    {kind: role, name: support, rights: read_traces}
    ---
    {kind: user, name: sue, roles: support}
"""


def rows(office, query):
    [file] = office.folder.glob("*.db")
    with closing(sqlite3.connect(file)) as books:
        return books.execute(query).fetchall()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_an_order_is_approved_once_another_rejected_and_their_requester_is_told(demo, console):
    desk = console.serve().desk
    first, second = (desk.call("PlaceOrder", ORDER, user="maya").run for _ in range(2))
    maya = console.open(f"/runs/{first}", "maya")
    expect(maya.get_by_text("Waiting for someone with the role manager")).to_be_visible()
    expect(button(maya, "Approve")).to_have_count(0)
    maya.goto("/inbox")
    expect(maya.get_by_text("Nothing needs you")).to_be_visible()

    page = console.open("/inbox", "morgan")
    expect(page.get_by_role("link", name="Inbox 2 new")).to_be_visible()
    page.get_by_role("button", name="Approval: Place order").first.click()
    expect(page.get_by_role("table", name="Change a row in orders")).to_contain_text("1026")
    expect(button(page, "Approve")).to_be_visible()
    audit(page, "inbox")
    button(page, "Approve").dblclick()
    expect(page.get_by_role("status").filter(has_text="You answered")).to_contain_text("Done")

    page.goto(desk.notifications(user="morgan")[0]["link"])
    button(page, "Reject…").click()
    page.get_by_label("Reason").fill(MARKUP)
    button(page, "Reject").click()
    expect(page.get_by_text("Rejected by morgan")).to_be_visible()
    expect(page.get_by_text("Only the user who began this run")).to_be_visible()

    maya.goto("/inbox/notifications")
    expect(maya.get_by_role("link", name="Inbox 2 new")).to_be_visible()
    expect(maya.get_by_text("Place order is done.")).to_be_visible()
    audit(maya, "notifications")
    maya.get_by_role("link", name="was rejected").click()
    maya.wait_for_url(f"**/runs/{second}")
    expect(maya.get_by_text(f"The reason: {MARKUP}")).to_be_visible()
    expect(maya.get_by_role("link", name="Inbox 1 new")).to_be_visible()
    assert rows(demo, "SELECT total FROM orders WHERE entered_by = 'maya' AND total = 1026") == [
        (1026,)
    ]


def test_a_return_goes_from_its_first_message_to_its_credit(demo, console):
    damaged, evidence = '{"intents": ["GoodsDamaged"]}', '{"intents": ["EvidenceOfDamage"]}'
    turns = fail("The model is away."), say(damaged), say('{"quantity": 3}'), say(evidence)
    desk = console.serve(ScriptedModel(*turns)).desk
    own = "SELECT o.id FROM orders o JOIN customers c ON c.id = customer_id WHERE rep = 'maya'"
    page = console.open("/cases", "maya")
    button(page, "New case").click()
    page.get_by_label("Order", exact=True).fill(str(rows(demo, own)[0][0]))
    button(page, "Open the case").click()

    page.get_by_label("Message", exact=True).fill("Three bags arrived split")
    page.keyboard.press("Enter")
    button(page, "Retry").click()
    expect(page.get_by_role("button", name="Uses AI")).to_be_visible()
    expect(page.get_by_role("log")).to_contain_text("Noted, 3 damaged.")
    expect(page.get_by_label("Message", exact=True)).to_be_empty()
    button(page, "Edit the details").click()
    page.get_by_label("Bank account").fill("NL91 0417")
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    button(page, "Add a document").click()
    page.get_by_label("File", exact=True).set_input_files(demo.folder / "samples/damage_report.md")
    expect(button(page, "Remove File")).to_be_visible()
    button(page, "Add").click()
    expect(page.get_by_text("Waiting for someone with the role finance")).to_be_visible()

    fiona = console.open("/inbox", "fiona")
    fiona.get_by_role("link", name="Case", exact=True).click()
    with fiona.expect_download() as download:
        button(fiona, "Download damage_report.md").click()
    report = (demo.folder / "samples/damage_report.md").read_bytes()
    assert download.value.path().read_bytes() == report
    fiona.get_by_label("Amount", exact=True).fill("12.5")
    audit(fiona, "case")
    button(fiona, "Complete task").click()
    expect(fiona.get_by_role("log")).to_contain_text("a credit of 12.5")
    fiona.get_by_role("tab", name="What happened").click()
    fiona.get_by_text("Why the others did not start").first.click()
    expect(fiona.get_by_text("The model did not choose it.").first).to_be_visible()
    audit(fiona, "case-history")
    fiona.goto("/cases?status=closed")
    expect(fiona.get_by_role("list", name="Cases")).to_contain_text("Stage: credited")
    audit(fiona, "cases")

    [case] = desk.call("Return.list").output["rows"]
    assert (case["credit"], case["bank_account"]) == (12.5, "NL91 0417")


def test_a_plan_is_moved_on_by_hand_its_case_closed_and_a_wait_cancelled(office, console):
    survey = item("humanTask", "survey", rules={"manualActivation": "true"})
    Leases(office).draw(survey, item("userEventListener", "signed"))
    office.write("{kind: workflow, name: Later, steps: {id: rest, wait: 2 days}}", "later.yaml")
    desk = console.serve().desk
    case = desk.call("Lease", user="ann").output["case"]
    page = console.open(f"/cases/{case}")
    button(page, "Start: Survey").click()
    button(page, "It has happened: Signed").click()
    expect(button(page, "It has happened: Signed")).to_have_count(0)
    expect(button(page, "Complete task")).to_be_visible()
    audit(page, "case-plan")
    button(page, "Close the case…").click()
    button(page, "Close for good").click()
    expect(page.get_by_text("This case is closed.")).to_be_visible()
    plan = desk.call("Lease.show", {"case": case}).output["plan"]
    assert [each["state"] for each in plan[1:]] == ["terminated", "completed"]
    assert console.served().get("/api/disclosures/Lease.message").json()["sendings"] == []

    later = desk.call("Later").run
    page.goto(f"/inbox/others?open={later}")
    expect(page.get_by_text("Goes on:")).to_be_visible()
    page.get_by_role("link", name="Open on its own page").click()
    button(page, "Cancel…").click()
    button(page, "Cancel the run").click()
    expect(page.get_by_text("Cancelled", exact=True)).to_be_visible()
    assert desk.result(later).status == "cancelled"


def test_a_failed_run_is_found_read_and_retried_and_others_get_no_values(demo, console):
    release = call("ReleaseHold", {"customer": "Fox & Figg"})
    first_try = call("ListHolds"), fail("The model is away.")
    model = ScriptedModel(*first_try, call("ReleaseHold"), release, say("Released."))
    demo.write(CLERK, "clerk.yaml")
    desk = console.serve(model).desk
    desk.call("ListHolds", user="maya")
    run = desk.ask("Who is on hold? Release the first.", agent="Clerk", user="dora").run

    sue = console.open("/traces?from=2020-01-01", "sue")
    listed = sue.get_by_role("list", name="Runs").get_by_role("link")
    expect(listed.filter(has_text="ListHolds")).to_be_visible()
    audit(sue, "traces")
    sue.get_by_label("To", exact=True).fill("2020-01-02")
    button(sue, "Clear the filters").click()
    sue.get_by_label("Status").select_option("Failed")
    expect(listed).to_have_count(1)
    listed.click()
    expect(sue.get_by_text("Values are withheld")).to_be_visible()
    expect(sue.get_by_role("main")).not_to_contain_text(re.compile("on hold|Retry"))

    page = console.open(f"/traces/{run}", "dora")
    step = page.get_by_role("region", name="Step")
    expect(step).to_contain_text("The model is away.")
    button(page, "Retry").click()
    page.get_by_role("link", name="What it waits for").click()
    page.get_by_label("Your answer").fill("Fox & Figg")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Fox and Fig")).to_be_visible()
    audit(page, "choice")
    page.get_by_role("button", name="Fox and Fig").click()
    button(page, "Approve").click()
    expect(page.get_by_text("Released.")).to_be_visible()

    page.get_by_role("link", name="Trace").click()
    page.get_by_role("treeitem", name="ListHolds").click()
    expect(step).to_contain_text("Quayside Grill")
    page.keyboard.press("ArrowUp")
    expect(step.get_by_role("group", name="Response")).to_contain_text("Calls ListHolds")
    audit(page, "trace")
    button(step.get_by_role("group", name="Request"), "Raw").click()
    expect(step).to_contain_text('"role": "system"')
    assert rows(demo, "SELECT count(*) FROM holds WHERE released_by = 'dora'") == [(1,)]


def test_a_background_agents_notification_leads_to_its_conversation(office, console):
    office.write("{kind: agent, name: Scribe, description: Writes notes.}")
    desk = console.serve(ScriptedModel(say("Noted."))).desk
    run = desk.start("Scribe", {"message": "Take a note"}).run
    page = console.open(f"/runs/{run}")
    expect(page.get_by_text("Noted.")).to_be_visible()
    page.goto("/inbox/notifications")
    page.get_by_role("main").get_by_role("link", name="Chat").click()
    page.wait_for_url(f"**/chat/{run}")
    expect(page.get_by_role("article")).to_contain_text("Noted.")
    expect(page.get_by_role("link", name="Take a note")).to_contain_text("Background task")
