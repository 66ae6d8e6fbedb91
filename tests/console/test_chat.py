import re

from playwright.sync_api import expect

from deskhand.testing import ScriptedModel, call, fail, say
from tests.connectors.images.conftest import studio  # noqa: F401
from tests.console.chatting import PUT_FILE, Halting, ask, box, button, script_bytes, sql
from tests.console.visiting import NARROW, audit

MOST_SCRIPT_BYTES = 300_000
MARKED = "[data-by=model]"
ODD_NAME = "<img src=x onerror=alert(1)> **Cafe** [pay](https://pay.test)"
ODD_REPLY = """Two of them are in **Leeds**, by [the map](https://maps.test/leeds).

<script>alert(1)</script>

![logo](https://images.test/a.png) [press](javascript:alert(1)) [leave](/auth/sign-in)
"""
TANGLE = "*a " * 2000 + "b" + " a*" * 2000


def test_ask_choose_approve_and_open_the_filtered_table(demo, console):
    sql(demo, "UPDATE customers SET name = ? WHERE id = 1", ODD_NAME)
    ((last,),) = sql(demo, "SELECT max(id) FROM orders")
    order = {"customer": "Junipr Caffe", "lines": [{"item": "Paper Cups", "quantity": 36}]}
    model = ScriptedModel(
        *(call("PlaceOrder", order), say("The order is placed.")),
        *(call("ListCustomers", {"city": "Leeds"}), say(ODD_REPLY)),
    )
    page = console.serve(model).open("/chat", "maya")
    expect(button(page, "Show the open orders")).to_be_visible()
    audit(page, "chat-new")
    page.get_by_role("button", name="Uses AI").click()
    expect(page.get_by_role("dialog")).to_contain_text("Stays on this server")
    page.keyboard.press("Escape")
    button(page, "Agent: Assistant").click()
    audit(page, "chat-agents")
    page.get_by_role("menuitem", name="Sales").first.click()

    turn = ask(page, "Order 36 Paper Cups for Junipr Caffe")
    turn.get_by_role("button", name="Juniper Cafe").click()
    expect(turn.get_by_role("group", name="Approval")).to_be_visible()
    expect(button(turn, "Approve")).to_have_count(0)
    (waiting,) = console.desk.waiting(user="morgan")
    button(console.open(f"/runs/{waiting['run']}", "morgan"), "Approve").click()
    expect(turn.locator(MARKED)).to_contain_text("The order is placed.")
    expect(turn).to_contain_text("morgan approved")
    ((placed, customer),) = sql(demo, "SELECT id, customer_id FROM orders WHERE id > ?", last)
    assert customer == 2
    expect(turn.get_by_role("link", name=f"Id {placed}").first).to_be_visible()

    turn = ask(page, "Which customers are in Leeds?")
    expect(turn.get_by_role("cell", name=ODD_NAME)).to_be_visible()
    reply = turn.locator(MARKED)
    expect(reply).to_contain_text("<script>alert(1)</script>")
    expect(reply.locator("strong")).to_have_text("Leeds")
    expect(reply.get_by_role("link")).to_have_text(["the map"])
    expect(reply).to_contain_text("the map (maps.test)")
    expect(turn.locator("img, script")).to_have_count(0)
    assert 100_000 < script_bytes(page) < MOST_SCRIPT_BYTES

    button(turn, "Bad answer").click()
    turn.get_by_label("What went wrong?").fill("I wanted their phone numbers.")
    audit(page, "chat-table")
    button(turn, "Send comment").click()
    expect(turn.get_by_text("Your comment was sent.")).to_be_visible()
    button(page, "Rename").click()
    page.get_by_label("Name of this chat").fill("Cups for Juniper")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Cups for Juniper")).to_be_visible()

    page.reload()
    expect(button(turn, "Bad answer")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("article").first).to_contain_text("maya chose: Juniper Cafe")
    turn.get_by_role("link", name="Open in Customers").click()
    expect(page.get_by_role("heading", name="Customers")).to_be_visible()
    expect(page.get_by_role("cell", name="Leeds", exact=True)).to_have_count(2)
    expect(page.get_by_role("cell", name="York", exact=True)).to_have_count(0)
    page.go_back()
    page.get_by_role("link", name=f"Id {placed}").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Created by maya")
    (given,) = console.served().get("/api/feedback").json()["items"]
    trace = console.open(f"/traces/{given['run']}")
    expect(trace.get_by_text("I wanted their phone numbers.")).to_be_visible()
    model.verify()


def test_a_reload_or_a_dropped_connection_loses_nothing_and_stop_stops(demo, console):
    model = Halting(say("One, |two, |three."), say("Once upon| a time"), fail("Away."), say(TANGLE))
    page = console.serve(model).open("/chat?agent=Sales", "maya")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/api/ask", lose_the_reply, times=1)
    turn = ask(page, "Count to three")
    expect(turn.locator(MARKED)).to_contain_text("One,")
    expect(turn.get_by_role("status")).to_have_text("Writing…")
    box(page).fill("Not yet sent")
    page.locator("input[type=file]").set_input_files(demo.folder / "price_list.csv")
    expect(button(page, "Remove price_list.csv")).to_be_visible()
    audit(page, "chat-running")

    def end_after_the_first_words(route):
        with console.served("maya").stream("GET", route.request.url) as stream:
            heard = ""
            for chunk in stream.iter_text():
                if "One, " in (heard := heard + chunk):
                    break
        route.fulfill(body=heard + "id: 99-0\nevent: te", content_type="text/event-stream")

    page.route("**/events", end_after_the_first_words, times=1)
    with page.expect_request(lambda request: "last-event-id" in request.headers):
        page.reload()
    expect(box(page)).to_have_value("Not yet sent")
    model.go_on.release()
    expect(turn.locator(f"{MARKED} p")).to_have_text("One, two,")
    model.go_on.release()
    expect(button(turn, "Good answer")).to_be_visible()
    expect(turn.locator(f"{MARKED} p")).to_have_text("One, two, three.")

    box(page).evaluate(PUT_FILE, ["drop", "dropped.txt"])
    box(page).evaluate(PUT_FILE, ["paste", "pasted.txt"])
    button(page, "Remove price_list.csv").click()
    for name in ("dropped.txt", "pasted.txt"):
        expect(button(page, f"Remove {name}")).to_be_visible()
    turn = ask(page, "Tell me a story")
    expect(turn).to_contain_text("Once upon")
    button(page, "Stop").click()
    expect(turn).to_contain_text("Stopped.")
    with page.expect_download() as download:
        button(turn, "pasted.txt").click()
    assert download.value.path().read_text() == "Three bags arrived split."

    turn = ask(page, "Are you there?")
    expect(turn.get_by_role("alert")).to_contain_text("Away.")
    button(turn, "Try again").click()
    expect(turn.locator(MARKED)).to_contain_text(TANGLE)
    runs = console.served("maya").get("/api/runs").json()["items"]
    assert [each["status"] for each in runs] == ["done", "cancelled", "done"]

    page.set_viewport_size(NARROW)
    page.get_by_role("link", name="New chat").click()
    button(page, "Your chats").click()
    audit(page, "chat-history")
    page.get_by_role("dialog").get_by_role("link", name="Count to three").click()
    expect(page.get_by_role("article")).to_have_count(3)
    stranger = console.open(page.url, "tom")
    expect(stranger.get_by_text("You have no chat at this address")).to_be_visible()


STUDIO = """
kind: agent
name: Studio
description: Makes things.
suggestions: [Make me a poster]
tools: [Nova.text_to_image, SalesByMonth, ShowOrder, ReleaseHold, Handbook.answer]
outputs:
  ":plotly:": {}
  urgency: {options: [low, high], required: false}
  caption: {artifact: true, required: false}
"""


def test_images_artifacts_charts_citations_and_pauses(demo, studio, console):  # noqa: F811
    demo.write(STUDIO, "studio_agent.yaml")
    made = '{"urgency": "low", "caption": "Fresh **lemons**, every day."}'
    model = ScriptedModel(
        *(call("Nova.text_to_image", {"prompt": "Lemons"}), say("Here it is."), say(made)),
        *(call("SalesByMonth"), say("Sales are steady."), say("{}")),
        *(call("ShowOrder"), say("That is the order."), say("{}")),
        call("ReleaseHold", {"customer": "Fox and Fig"}),
        *(call("ReleaseHold", {"customer": "Copper Kettle"}), say("Both are free."), say("{}")),
        call("Handbook.answer", {"question": "How soon must damaged goods be reported?"}),
        *(say('{"passages": [1], "answer": ""}'), say("The handbook says so."), say("{}")),
    )
    page = console.serve(model).open("/chat?agent=Studio")
    button(page, "Make me a poster").click()
    expect(page.get_by_role("img", name="Made by")).to_have_js_property("naturalWidth", 320)
    expect(page.locator("article strong")).to_have_text("lemons")

    turn = ask(page, "Chart the sales by month")
    expect(turn.get_by_role("figure", name="Sales by Month")).to_contain_text(
        re.compile(r"\d{4}-\d\d")
    )

    turn = ask(page, "Show an order")
    expect(turn.get_by_role("group", name="Question")).to_be_visible()
    box(page).fill("1042")
    box(page).press("Enter")
    expect(turn).to_contain_text("admin answered: 1042")
    expect(turn.get_by_role("columnheader", name="Quantity")).to_be_visible()

    turn = ask(page, "Release Fox and Fig and Copper Kettle")
    expect(button(turn, "Approve")).to_be_visible()
    audit(page, "chat-approval")
    button(turn, "Approve").click()
    expect(turn.get_by_role("list", name="Saved changes")).to_contain_text("1 record in Holds")
    expect(turn.get_by_role("list", name="Not done")).to_contain_text("did not go through")
    assert sql(demo, "SELECT customer_id FROM holds WHERE released_by = 'admin'") == [(7,)]

    turn = ask(page, "How soon must damaged goods be reported?")
    turn.get_by_text("returns.md").click()
    expect(turn.locator("blockquote")).to_contain_text("must be reported within")
    audit(page, "chat-citation")
    expect(page.get_by_role("article")).to_have_count(5)
    model.verify()
