"""Every route, as nobody and as another user. A route without a rule here fails."""

import re
from types import SimpleNamespace

import pytest
from fastapi.routing import iter_route_contexts

from deskhand.app import visitor_of
from deskhand.runs.artifacts import Artifacts, MadeImage
from deskhand.server.application import application
from deskhand.server.console.addresses import SECTIONS
from tests.support.serving import refusal_of

MARK = "rita-only"

OPEN = "it needs no sign-in, and tells nothing of anyone"
OWN = "it gives each user only what is theirs"
HIDDEN = "another user's looks like one that is not there"
RIGHT = "it needs a right"
IN_A_SESSION = "it needs a session of the user's own"

VERSION = "2026-07-28"
ABOUT_THE_CLIENT = {
    "io.modelcontextprotocol/protocolVersion": VERSION,
    "io.modelcontextprotocol/clientCapabilities": {},
}
LIST_TOOLS = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/list",
    "params": {"_meta": ABOUT_THE_CLIENT},
}
HER_THINGS = """
{kind: case, name: Claim, description: A claim., inputs: {about: {}}}
---
{kind: embedding, name: Names, table: customer, fields: [first_name]}
---
{kind: search, name: Named, embedding: Names, exact: [first_name]}
---
kind: retrieve
name: Find
table: customer
inputs: {name: {required: false}, customer: {type: integer, lookup: Named, required: false}}
where: ["first_name = :name", "id = :customer"]
---
kind: form
name: Note
action: Find
buttons: {write: {call: Writer, with: {message: "${name}"}, fill: {name: letter}}}
---
{kind: predictor, name: Total, table: invoice, target: total}
---
{kind: anomaly, name: Odd, table: invoice, fields: [total]}
"""
A_TRY = {"kind": "agent", "name": "Clerk"}
INVOICE = 'table=invoice&key={{"id":1}}'

RULES = {
    "GET /healthz": OPEN,
    "HEAD /healthz": OPEN,
    "GET /": OPEN,
    "GET /assets/{name}": (OPEN, "/assets/any.js"),
    **{f"GET /{section}": OPEN for section in SECTIONS},
    **{f"GET /{section}/{{rest}}": (OPEN, f"/{section}/any") for section in SECTIONS},
    "GET /embed.js": OPEN,
    "GET /embed": OPEN,
    "GET /openapi.json": OWN,
    "GET /api/actions": OWN,
    "POST /api/actions/{name}": (RIGHT, "/api/actions/Bill"),
    "GET /api/agents": OWN,
    "POST /api/ask": (HIDDEN, "/api/ask", {"message": "Hi", "conversation": "{conversation}"}),
    "GET /api/runs": OWN,
    "GET /api/waiting": OWN,
    "GET /api/runs/{id}": (HIDDEN, "/api/runs/{run}"),
    "GET /api/runs/{id}/trace": (HIDDEN, "/api/runs/{run}/trace"),
    "GET /api/runs/{id}/events": (HIDDEN, "/api/runs/{run}/events"),
    "POST /api/runs/{id}/answer": (HIDDEN, "/api/runs/{run}/answer", {"approve": False}),
    "POST /api/runs/{id}/retry": (HIDDEN, "/api/runs/{run}/retry"),
    "POST /api/runs/{id}/cancel": (HIDDEN, "/api/runs/{run}/cancel"),
    "GET /api/runs/{id}/standing": (HIDDEN, "/api/runs/{run}/standing"),
    "GET /api/runs/{id}/recap": (HIDDEN, "/api/runs/{run}/recap"),
    "GET /api/runs/{id}/execution": (RIGHT, "/api/runs/{run}/execution"),
    "PUT /api/runs/{id}/feedback": (HIDDEN, "/api/runs/{run}/feedback", {"thumb": "up"}),
    "DELETE /api/runs/{id}/feedback": (HIDDEN, "/api/runs/{run}/feedback"),
    "POST /api/runs/{id}/eval-case": (RIGHT, "/api/runs/{run}/eval-case", {}),
    "POST /api/runs/{id}/example": (RIGHT, "/api/runs/{run}/example", {}),
    "GET /api/feedback": OWN,
    "GET /api/conversations": OWN,
    "PATCH /api/conversations/{id}": (HIDDEN, "/api/conversations/{conversation}", {"name": "A"}),
    "GET /api/conversations/{id}": (HIDDEN, "/api/conversations/{conversation}"),
    "GET /api/conversations/{id}/messages": (HIDDEN, "/api/conversations/{conversation}/messages"),
    "POST /api/uploads": OWN,
    "GET /api/uploads": OWN,
    "GET /api/uploads/{id}": (HIDDEN, "/api/uploads/{upload}"),
    "GET /api/artifacts": OWN,
    "GET /api/artifacts/{id}": (HIDDEN, "/api/artifacts/{artifact}"),
    "GET /api/artifacts/{id}/image": (HIDDEN, "/api/artifacts/{image}/image"),
    "GET /api/notifications": OWN,
    "POST /api/notifications/{id}/read": (HIDDEN, "/api/notifications/{notification}/read"),
    "POST /api/notifications/read": (OWN, "/api/notifications/read", {"run": "{run}"}),
    "GET /api/inbox": OWN,
    "GET /api/tables": OWN,
    "GET /api/tables/layout": (HIDDEN, "/api/tables/layout?table=invoice"),
    "POST /api/tables/rows": (HIDDEN, "/api/tables/rows", {"table": "invoice"}),
    "GET /api/tables/record": (HIDDEN, f"/api/tables/record?{INVOICE}"),
    "GET /api/tables/history": (HIDDEN, f"/api/tables/history?{INVOICE}"),
    "POST /api/tables/links": (
        HIDDEN,
        "/api/tables/links",
        {"run": "{listing}", "action": "Customers"},
    ),
    "GET /api/lookups/{of}/{name}": (HIDDEN, "/api/lookups/form/Note"),
    "GET /api/lookups/{of}/{name}/matches": (
        HIDDEN,
        "/api/lookups/form/Note/matches?input=customer&text=Ada&only_exact=true",
    ),
    "GET /api/forms": OWN,
    "GET /api/forms/{name}": (HIDDEN, "/api/forms/Note"),
    "POST /api/forms/{name}": (HIDDEN, "/api/forms/Note", {"values": {}}),
    "POST /api/forms/{name}/buttons/{button}": (
        HIDDEN,
        "/api/forms/Note/buttons/write",
        {"values": {"name": "Ada"}},
    ),
    "GET /api/forms/{name}/buttons/{button}/runs/{id}": (
        HIDDEN,
        "/api/forms/Note/buttons/write/runs/{letter}",
    ),
    "GET /api/cases": OWN,
    "GET /api/cases/{id}": (HIDDEN, "/api/cases/{case}"),
    "GET /api/disclosures/{action}": (RIGHT, "/api/disclosures/Clerk"),
    "GET /api/learning": OWN,
    "GET /api/learning/{name}/models": (RIGHT, "/api/learning/Total/models"),
    "GET /api/learning/{name}/fields": (RIGHT, "/api/learning/Total/fields"),
    "GET /api/learning/{name}/groups": (RIGHT, "/api/learning/Odd/groups"),
    "GET /api/learning/{name}/flagged": (RIGHT, "/api/learning/Odd/flagged"),
    "GET /api/outline": RIGHT,
    "GET /api/outline/fields": (RIGHT, "/api/outline/fields?table=customer"),
    "GET /api/kinds/{kind}": (RIGHT, "/api/kinds/agent"),
    "GET /api/problems": RIGHT,
    "POST /api/drafts/check": (RIGHT, "/api/drafts/check", {"file": "new.yaml", "text": ""}),
    "POST /api/tries/offer": (RIGHT, "/api/tries/offer", A_TRY),
    "POST /api/tries/disclosures/{action}": (RIGHT, "/api/tries/disclosures/Clerk", A_TRY),
    "POST /api/tries/call": (RIGHT, "/api/tries/call", {"of": A_TRY, "action": "Customers"}),
    "POST /api/tries/ask": (RIGHT, "/api/tries/ask", {"of": A_TRY, "message": "Hi"}),
    "GET /api/overview/actions": RIGHT,
    "GET /api/overview/actions/{name}": (RIGHT, "/api/overview/actions/Customers"),
    "GET /api/overview/agents": RIGHT,
    "GET /api/overview/models": RIGHT,
    "GET /api/overview/people": RIGHT,
    "POST /api/workflows/reach": (RIGHT, "/api/workflows/reach", {"workflow": {}, "place": []}),
    "GET /api/definitions": RIGHT,
    "GET /api/definitions/{file}": (RIGHT, "/api/definitions/rights.yaml"),
    "PUT /api/definitions/{file}": (RIGHT, "/api/definitions/new.yaml", {"text": ""}),
    "DELETE /api/definitions/{file}": (RIGHT, "/api/definitions/rights.yaml"),
    "GET /auth/providers": OPEN,
    "POST /auth/session": (OPEN, "/auth/session", {"user": "sam", "password": "a guess"}),
    "DELETE /auth/session": OPEN,
    "POST /auth/password": (OPEN, "/auth/password", {"link": "a guess", "password": "x" * 12}),
    "GET /auth/sign-in": OPEN,
    "POST /auth/sign-in": OPEN,
    "POST /auth/sign-out": OPEN,
    "GET /auth/set-password": OPEN,
    "POST /auth/set-password": OPEN,
    "GET /auth/oidc/{provider}": (OPEN, "/auth/oidc/company"),
    "GET /auth/oidc/{provider}/callback": (OPEN, "/auth/oidc/company/callback"),
    "POST /hooks/{name}": (OPEN, "/hooks/Paid", {}),
    "GET /api/me": OWN,
    "PUT /api/me/password": (OWN, "/api/me/password", {"current": "a guess", "new": "x" * 12}),
    "GET /api/tokens": OWN,
    "POST /api/tokens": OWN,
    "DELETE /api/tokens/{id}": (HIDDEN, "/api/tokens/{token}"),
    "POST /api/password-links": (RIGHT, "/api/password-links", {"user": "rita"}),
    "GET /api/usage": OWN,
    "GET /metrics": RIGHT,
    "POST /mcp": (OWN, "/mcp", LIST_TOOLS),
    "GET /mcp": IN_A_SESSION,
    "DELETE /mcp": IN_A_SESSION,
    "POST /mcp/{toolset}": (HIDDEN, "/mcp/Books", LIST_TOOLS),
    "GET /mcp/{toolset}": (IN_A_SESSION, "/mcp/Books"),
    "DELETE /mcp/{toolset}": (IN_A_SESSION, "/mcp/Books"),
    "GET /v1/models": OWN,
    "GET /v1/models/{name}": (HIDDEN, "/v1/models/Clerk"),
    "POST /v1/chat/completions": (
        HIDDEN,
        "/v1/chat/completions",
        {"model": "Clerk", "messages": [{"role": "user", "content": "Hi"}]},
    ),
}


def image_for(user, run):
    step = SimpleNamespace(run_id=run, path="1", principal=user.principal)
    drawn = MadeImage(MARK.encode(), "png", 1, 1)
    return user.services[Artifacts].keep_images(step, "any", [drawn])[0]["id"]


@pytest.fixture(scope="module")
def hers(firm):
    """The id of one thing of each sort that is rita's."""
    firm.office.write(HER_THINGS, "hers.yaml")
    firm.bill(1, MARK)
    rita, order = firm("rita"), f'Bill {{"customer": 1, "amount": 500, "note": "{MARK}"}}'
    asked = rita.post("/api/ask", json={"agent": "Clerk", "message": order, "background": True})
    assert firm.ended(asked.json()["run"])["status"] == "waiting"
    letter = rita.post("/api/ask", json={"agent": "Writer", "message": MARK}).json()
    rita.put(f"/api/runs/{letter['run']}/feedback", json={"thumb": "down", "comment": MARK})
    listing = firm.ended(firm.call("Customers", background=True).json()["run"])
    client = {"name": "any", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    opening = LIST_TOOLS | {"method": "initialize", "params": hello}
    return {
        "session": rita.post("/mcp", json=opening).headers["mcp-session-id"],
        "token": rita.get("/api/tokens").json()["items"][0]["id"],
        "run": asked.json()["run"],
        "letter": letter["run"],
        "listing": listing["run"],
        "case": firm.call("Claim", {"about": MARK}).json()["output"]["case"],
        "conversation": asked.json()["conversation"],
        "upload": rita.post("/api/uploads", files={"file": (MARK, b"1")}).json()["upload"],
        "artifact": letter["output"]["artifacts"][0]["id"],
        "image": image_for(visitor_of(firm.desk, "rita"), letter["run"]),
        "notification": rita.get("/api/notifications").json()["items"][0]["id"],
    }


def replies_to(client, hers, only=lambda kind, method, path: True, **headers):
    for route, rule in RULES.items():
        method, path = route.split()
        kind, path, body = (*rule, None)[:3] if isinstance(rule, tuple) else (rule, path, None)
        path = path.format(**hers)
        body = body and {k: v.format(**hers) if type(v) is str else v for k, v in body.items()}
        of_mcp = {"Accept": "application/json, text/event-stream"}
        if kind == IN_A_SESSION:
            of_mcp["Mcp-Session-Id"] = hers["session"]
        else:
            of_mcp |= {"MCP-Protocol-Version": VERSION, "Mcp-Method": "tools/list"}
        if only(kind, method, path):
            yield kind, client.request(method, path, json=body, headers=of_mcp | headers)


def test_every_route_has_a_rule(firm):
    routes = {
        f"{method} {route.path_format}"
        for route in iter_route_contexts(application(firm.site).routes)
        for method in route.methods or ["ANY"]
    }
    assert routes == RULES.keys()


def test_nobody_reaches_only_the_open_routes(firm, hers):
    for headers in ({}, {"Authorization": "Bearer dh_guess"}):
        for kind, reply in replies_to(firm(None), hers, **headers):
            assert kind == OPEN or refusal_of(reply) == (401, "unauthenticated"), reply.request
            assert reply.status_code < 500
            assert not re.search("rita|Customers|Clerk", reply.text), reply.request


def test_another_user_learns_nothing_and_changes_nothing(firm, hers):
    private = [MARK, "rita", *hers.values(), "BillTwice", "Clerk", "Writer"]
    for kind, reply in replies_to(firm("reed"), hers):
        request = reply.request
        expected = {HIDDEN: [404], IN_A_SESSION: [404], RIGHT: [403]}
        if request.method == "GET" or request.url.path == "/mcp":
            expected[OWN] = [200]
        assert reply.status_code in expected.get(kind, range(500)), request
        sent = f"{request.url} {request.content}"
        told = [each for each in private if re.search(rf"\b{re.escape(each)}", reply.text)]
        assert [each for each in told if each not in sent] == [], request
    assert firm.desk.result(hers["run"]).status == "waiting"


def test_what_is_hidden_from_others_is_there_for_its_owner(firm, hers):
    def is_harmless(kind, method, path):
        changes_it = method == "DELETE" or path.endswith(("answer", "cancel", "retry"))
        return kind == HIDDEN and not changes_it

    for _, reply in replies_to(firm("rita"), hers, is_harmless):
        assert reply.status_code in (200, 202), (reply.request, reply.text)


def test_another_users_upload_is_no_input(firm, hers):
    reply = firm.call("Size", {"file": {"upload": hers["upload"]}}, user="sam")
    assert reply.json()["error"]["code"] == "unknown_file"


def test_an_approver_gets_the_approval_and_no_more(firm, hers):
    mona, run = firm("mona"), hers["run"]
    seen = mona.get(f"/api/runs/{run}").json()
    assert (seen["waiting"]["action"], seen["conversation"]) == ("Bill", None)
    assert refusal_of(mona.get(f"/api/runs/{run}/trace")) == (404, "unknown_run")
    assert refusal_of(mona.post(f"/api/runs/{run}/cancel")) == (403, "forbidden")
    assert mona.get("/api/runs").json()["items"] == []


def test_reading_traces_and_editing_definitions_are_separate_rights(firm, hers):
    trace = f"/api/runs/{hers['run']}/trace"
    audrey, bill = firm("audrey"), firm("bill")
    assert (audrey.get(trace).status_code, audrey.get("/api/definitions").status_code) == (200, 403)
    assert (bill.get(trace).status_code, bill.get("/api/definitions").status_code) == (404, 200)
    assert hers["run"] in audrey.get("/api/runs?user=rita").text
    assert MARK not in audrey.get(trace).text + audrey.get("/api/runs").text
    answer = audrey.post(f"/api/runs/{hers['run']}/answer", json={"approve": False})
    assert refusal_of(answer) == (404, "unknown_run")

    reader = "{kind: role, name: aide, rights: read_trace_data}\n---\n"
    firm.office.write(reader + "{kind: user, name: ada, roles: aide}", "aide.yaml")
    assert MARK in firm("ada").get(trace).text


def test_an_agents_parents_are_only_those_that_the_user_may_call(firm):
    firm.office.write(
        "{kind: agent, name: Porter, description: Carries., parents: [Assistant, Clerk]}\n---\n"
        "{kind: role, name: guest, actions: Porter}\n---\n{kind: user, name: gus, roles: guest}",
        "porter.yaml",
    )
    for user, parents in [("gus", ["Assistant"]), ("rita", ["Assistant", "Clerk"])]:
        agents = firm(user).get("/api/agents").json()["items"]
        assert [each["parents"] for each in agents if each["name"] == "Porter"] == [parents]
