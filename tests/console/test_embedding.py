import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from deskhand.testing import ScriptedModel, say

DEFINITIONS = """
kind: form
name: Ticket
fields:
  email: {}
  customer: {}
  notes: {}
  urgent: {type: boolean}
  team: {options: [sales, finance]}
  topics: {type: "string[]"}
buttons:
  sort:
    call: Sort
    send: email
    fill: {customer: customer, notes: notes, urgent: urgent, team: team, topics: topics}
---
kind: prompt
name: Sort
description: Sorts an email.
inputs: {email: {}}
outputs: {customer: {}, notes: {}, urgent: {type: boolean}, team: {}, topics: {type: "string[]"}}
user: ${email}
---
{kind: agent, name: Helper, description: Helps.}
---
{kind: role, name: staff, actions: [Sort, Helper]}
---
{kind: user, name: maya, roles: staff}
"""
HOST_PAGE = """<!doctype html>
<title>Customer desk</title>
<form>
  <p><textarea name="email">Our invoice is wrong. Copper Kettle</textarea>
  <div id="button"></div>
  <p><input id="account" name="account" value="unknown"> <input name="notes">
  <p><input type="checkbox" name="urgent">
  <p><select name="team"><option>sales<option>finance</select>
  <p><input type="checkbox" name="topics" value="late" checked>
     <input type="checkbox" name="topics" value="billing">
</form>
<div id="chat" style="height: 28rem"></div>
<script src="DESKHAND/embed.js"></script>
<script>
  const tokens = ["one-that-has-expired", "TOKEN"];
  Deskhand.chat("#chat", {token: async () => tokens.shift(), agent: "Helper", theme: "dark"});
  Deskhand.button("#button", {
    token: "TOKEN", form: "Ticket", button: "sort", fields: {customer: "#account"},
  });
</script>
"""
SORTED = {
    "customer": "Copper Kettle",
    "notes": "Check it",
    "urgent": True,
    "team": "finance",
    "topics": ["billing"],
}
ALL_BUT_THE_EMAIL = "[...new FormData(document.forms[0]).values()].slice(1)"
FROM_THE_PAGE_ITSELF = """() => new Promise((heard) => {
  addEventListener("message", heard, {once: true});
  postMessage({type: "fill", values: {customer: "Not from the frame"}}, "*");
}).then(() => null)"""


@pytest.fixture
def host_port(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.server_port
        server.shutdown()


def test_a_listed_site_embeds_the_chat_and_a_button(office, console, host_port, tmp_path):
    listed = f"http://crm.test:{host_port}"
    office.write(DEFINITIONS).write(f"{{kind: server, name: main, embed_in: '{listed}'}}", "s.yaml")
    model = ScriptedModel(say(json.dumps(SORTED)).expecting("is wrong"), say("Hello, Maya."))
    token = console.serve(model).desk.token("maya")
    html = HOST_PAGE.replace("DESKHAND", console.url).replace("TOKEN", token)
    (tmp_path / "index.html").write_text(html)
    page = console.open(listed)

    button, account = page.frame_locator("#button iframe"), page.locator("#account")
    button.get_by_role("button", name="Sort").click()
    expect(account).to_have_attribute("data-deskhand-filled", "")
    filled = ["Copper Kettle", "Check it", "on", "finance", "billing"]
    assert page.evaluate(ALL_BUT_THE_EMAIL) == filled

    chat = page.frame_locator("#chat iframe")
    chat.get_by_role("textbox").fill("Hello")
    chat.get_by_role("textbox").press("Enter")
    expect(chat.get_by_text("Hello, Maya.")).to_be_visible()
    expect(chat.locator("html")).to_have_attribute("data-mantine-color-scheme", "dark")
    button.get_by_role("button", name="AI: what").click()
    expect(button.get_by_role("dialog")).to_contain_text("Sorts an email.")
    page.keyboard.press("Escape")
    expect(button.get_by_role("dialog")).to_have_count(0)

    page.locator("[name=notes]").fill("My own")
    button.get_by_role("button", name="Undo").click()
    expect(account).to_have_value("unknown")
    page.evaluate(FROM_THE_PAGE_ITSELF)
    assert page.evaluate(ALL_BUT_THE_EMAIL) == ["unknown", "My own", "sales", "late"]
    assert [run["action"] for run in console.desk.runs(user="maya")] == ["Helper", "Sort"]

    policy = console.served(None).get("/embed", params={"origin": listed}).headers
    assert policy["Content-Security-Policy"].endswith(f"frame-ancestors {listed}")
    page.goto(f"http://other.test:{host_port}")
    expect(chat.get_by_text("This site may not embed Deskhand.")).to_be_visible()
