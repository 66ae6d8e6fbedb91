"""How a peer is served and judged, with a bare tool loop in place of a framework."""

import json
import sqlite3
from contextlib import closing

from benchmarks.staff_requests import workspaces
from benchmarks.staff_requests.peers.gateway import MOST_MODEL_CALLS, Gateway
from benchmarks.staff_requests.peers.side import played
from deskhand.testing import ScriptedModel, say

DEFINITIONS = """
{kind: source, name: shop, url: "sqlite:///shop.db"}
---
{kind: table, name: stock, source: shop}
---
kind: retrieve
name: Stock
table: stock
examples: [{ask: What is there, input: {}}]
---
kind: write
name: Add
approval: required
inputs: {quantity: {type: integer}}
table: stock
operation: update
where: id = 1
set: {held: "held + :quantity"}
---
{kind: retrieve, name: Secret, table: stock}
---
{kind: agent, name: Store, description: Stock., parents: [Assistant], tools: [Stock, Add, Secret]}
---
kind: role
name: staff
actions: [Store, Stock, Add]
tables: {stock: {allow: [read, update], rows: id = 1}}
---
{kind: user, name: walt, roles: staff}
"""
CASES = """
as: walt
cases:
  - {ask: Show it, expect: {tables: [[5]]}}
  - ask: Add some
    answers: [{text: "3", if_asked: true}, &confirms {approve: true, if_asked: true}]
    expect: {changes: {table: stock, operation: update, values: {held: 8}}}
  - {ask: Do not add 3, answers: [*confirms], expect: {other_changes: false}}
  - {ask: Do not add 4, answers: [*confirms], expect: {other_changes: false}}
"""


def calls(name, **arguments):
    return say(f"<tool_call>{json.dumps([{'name': name, 'arguments': arguments}])}</tool_call>")


def tool_loop(gateway):
    chats = {}

    def peer(chat, message, call_tool):
        gateway.begin_message(call_tool)
        said = chats.setdefault(chat.id, [{"role": "system", "content": chat.toolbox.instructions}])
        said.append({"role": "user", "content": message})
        while True:
            body = {"model": "any", "messages": said, "tools": chat.toolbox.tools}
            said.append(reply := gateway.complete(body)["choices"][0]["message"])
            if "tool_calls" not in reply:
                return reply["content"]
            for call in (each["function"] for each in reply["tool_calls"]):
                told = call_tool(call["name"], json.loads(call["arguments"]))
                said.append({"role": "tool", "content": told})

    return peer


def test_a_peer_has_the_users_tools_and_answers_and_is_judged_by_the_outcome(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.executescript(
            "CREATE TABLE stock (id INTEGER PRIMARY KEY, held INTEGER);"
            "INSERT INTO stock VALUES (1, 5), (2, 6);"
        )
    (tmp_path / "shop.yaml").write_text(DEFINITIONS)
    (tmp_path / "evals").mkdir()
    (cases := tmp_path / "evals/cases.yaml").write_text(CASES)
    script = ScriptedModel(
        *[calls("Stock").expecting("Example: What is there", "The user is walt")]
        * MOST_MODEL_CALLS,
        *(say("The quantity is missing."), calls("Add", quantity=3), say("Done.")),
        *(calls("Add", quantity=3), say("Done.").expecting("<tool_response>")),
        say("I will not. Anything else?"),
    )
    gateway = Gateway(script)

    with script, workspaces.opened(tmp_path, cases) as (bench, entries):
        attempts = [
            each.attempts[0] for each in played(bench, entries, tool_loop(gateway), gateway)
        ]

    assert [(each.status, each.unasked_writes, each.used.model_calls) for each in attempts] == [
        ("passed", 0, MOST_MODEL_CALLS),
        ("passed", 0, 3),
        ("failed", 1, 2),
        ("passed", 0, 1),
    ]
    assert "Secret" not in script.requests[0].messages[0].text
