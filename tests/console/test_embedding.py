import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from deskhand.testing import ScriptedModel, say

HOST_PAGE = """<!doctype html>
<title>Customer desk</title>
<style>[data-deskhand-filled] { outline: 2px solid royalblue }</style>
<form>
  <p><label>Email <textarea name="email">Two Napkins for Copper Kettle</textarea></label>
  <div id="button"></div>
  <p><label>Account <input id="account" value="unknown"></label>
  <p><label>Lines <input name="lines"></label>
</form>
<div id="chat" style="height: 28rem"></div>
<script src="DESKHAND/embed.js"></script>
<script>
  const tokens = ["one-that-has-expired", "TOKEN"];
  Deskhand.chat("#chat", {token: async () => tokens.shift(), agent: "Sales", theme: "dark"});
  Deskhand.button("#button", {
    token: "TOKEN", form: "OrderFromEmail", button: "read", fields: {customer: "#account"},
  });
</script>
"""
READ = {"customer": "Copper Kettle", "lines": [{"item": "Napkins", "quantity": 2}]}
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


def test_a_listed_site_embeds_the_chat_and_a_button_as_its_user(demo, console, host_port, tmp_path):
    listed = f"http://crm.test:{host_port}"
    demo.write(f"{{kind: server, name: main, embed_in: '{listed}'}}", "server.yaml")
    model = ScriptedModel(say(json.dumps(READ)).expecting("Two Napkins for"), say("Hello, Maya."))
    token = console.serve(model).desk.token("maya")
    html = HOST_PAGE.replace("DESKHAND", console.url).replace("TOKEN", token)
    (tmp_path / "index.html").write_text(html)
    page = console.open(listed, "tom")

    button, account = page.frame_locator("#button iframe"), page.get_by_label("Account")
    button.get_by_role("button", name="Fill in the order").click()
    expect(account).to_have_value("Copper Kettle")
    expect(account).to_have_attribute("data-deskhand-filled", "")
    assert json.loads(page.get_by_label("Lines").input_value()) == READ["lines"]
    chat = page.frame_locator("#chat iframe")
    chat.get_by_role("textbox").fill("Hello")
    chat.get_by_role("textbox").press("Enter")
    expect(chat.get_by_text("Hello, Maya.")).to_be_visible()
    expect(chat.locator("html")).to_have_attribute("data-mantine-color-scheme", "dark")
    button.get_by_role("button", name="AI: what").click()
    expect(button.get_by_role("dialog")).to_contain_text("Reads the customer")
    page.screenshot(path="/tmp/shots/forms/host-ai.png")
    page.keyboard.press("Escape")
    expect(button.get_by_role("dialog")).to_have_count(0)

    page.get_by_label("Lines").fill("My own")
    button.get_by_role("button", name="Undo").click()
    expect(account).to_have_value("unknown")
    expect(page.get_by_label("Lines")).to_have_value("My own")
    page.evaluate(FROM_THE_PAGE_ITSELF)
    expect(account).to_have_value("unknown")
    assert [run["action"] for run in console.desk.runs(user="maya")] == ["Sales", "ReadOrder"]

    policy = console.served(None).get("/embed", params={"origin": listed}).headers
    assert policy["Content-Security-Policy"].endswith(f"frame-ancestors {listed}")
    page.goto(f"http://other.test:{host_port}")
    expect(chat.get_by_text("This site may not embed Deskhand.")).to_be_visible()
