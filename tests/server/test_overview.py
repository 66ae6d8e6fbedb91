"""What the server tells of a workspace: to its builders, and about an AI feature to anyone."""

import pytest

MORE = """
{kind: model, name: claude, provider: anthropic, id: claude-x, api_key: sk-written-in-the-file}
---
{kind: model, name: near, provider: openai-compatible, id: m, base_url: "http://u:pw@gpu.test/v1"}
---
{kind: model, name: far, provider: openai, id: e, base_url: "${env:FAR:-http://hidden.test}"}
---
{kind: alias, name: smart, stable: [claude, near]}
---
{kind: embedding, name: Names, table: customer, fields: first_name, model: far}
---
{kind: search, name: Find, embedding: Names}
---
{kind: sql, name: Owed, source: db, inputs: {who: {lookup: Find}}, query: "SELECT * FROM invoice"}
---
{kind: agent, name: Desk, description: Helps., parents: Assistant, tools: [Customers]}
---
{kind: agent, name: Debts, parents: Desk, model: smart, tools: [Owed]}
---
{kind: external_agent, name: Theirs, description: Knows., base_url: "http://theirs.test/v1"}
---
kind: workflow
name: Consult
steps:
  - {id: all, call: Customers}
  - {id: best, ask: Theirs, instruction: Which is best?, data: true, fields: {name: {}}}
---
{kind: role, name: guest, actions: [Desk, Customers], tables: {customer: {allow: read}}}
---
{kind: user, name: gus, roles: guest}
"""
FOR_BUILDERS = ["actions", "actions/Bill", "agents", "models", "people"]


@pytest.fixture(scope="module", autouse=True)
def _more(firm):
    firm.office.write(MORE, "more.yaml")


def by_name(entries):
    return {each["name"]: each for each in entries}


def test_a_disclosure_follows_children_fallbacks_and_lookups(firm):
    told = firm("admin").get("/api/disclosures/Desk").json()
    places = [[(m["provider"], m["host"]) for m in each["models"]] for each in told["sendings"]]
    assert places == [
        [("embedded", None)],
        [("anthropic", None), ("openai-compatible", "gpu.test")],
        [("openai", None)],
    ]
    assert (told["purpose"], told["agents"]) == ("Helps.", ["Debts"])
    assert told["tables"] == ["customer", "invoice"]


def test_a_disclosure_tells_what_an_ask_step_sends_and_who_reads_the_answer(firm):
    told = firm("admin").get("/api/disclosures/Consult").json()["sendings"]
    last_sent = {each["models"][0]["host"]: each["data"][-1] for each in told}
    assert "can hold records" in last_sent["theirs.test"]
    assert "answer and tables" in last_sent[None]


def test_a_disclosure_keeps_to_the_users_rights(firm):
    told = firm("gus").get("/api/disclosures/Assistant").json()
    assert (told["agents"], told["tools"], told["tables"]) == (
        ["Desk"],
        ["Customers"],
        ["customer"],
    )
    assert [model["stays_here"] for each in told["sendings"] for model in each["models"]] == [True]
    assert firm("gus").get("/api/disclosures/Debts").status_code == 403
    assert firm("gus").get("/api/disclosures/Nothing").status_code == 404


@pytest.mark.parametrize("path", ["disclosures/Desk", "overview/models"])
def test_no_key_or_address_is_told(firm, path):
    text = firm("admin").get(f"/api/{path}").text
    assert [each for each in ("sk-written", "pw", "hidden.test") if each in text] == []


@pytest.mark.parametrize("page", FOR_BUILDERS)
def test_the_overview_is_for_builders(firm, page):
    assert firm("bill").get(f"/api/overview/{page}").status_code == 200
    assert firm("rita").get(f"/api/overview/{page}").status_code == 403


def test_the_catalogue_says_who_uses_what_and_what_writes(firm):
    actions = by_name(firm("bill").get("/api/overview/actions").json()["items"])
    assert actions["Customers"]["agents"] == ["Clerk", "Desk"]
    assert {"guest", "reader"} <= set(actions["Customers"]["roles"])
    assert actions["Names.sync"]["roles"] == []
    assert [actions[name]["writes"] for name in ("Bill", "Clerk", "Desk")] == [True, True, False]


def test_aliases_resolve(firm):
    listed = firm("bill").get("/api/overview/models").json()
    smart = by_name(listed["aliases"])["smart"]
    assert [each["id"] for each in smart["preview"]] == ["claude-x", "m"]
    assert smart["used_by"] == [{"kind": "agent", "name": "Debts"}]
    assert by_name(listed["models"])["far"]["used_by"] == [{"kind": "embedding", "name": "Names"}]
