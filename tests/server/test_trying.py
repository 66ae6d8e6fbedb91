"""Tries of unsaved definitions."""

import pytest

from deskhand.search.catalog import Catalog

MORE = """
{kind: role, name: tester, rights: [edit_definitions, try_as_others]}
---
{kind: user, name: tess, roles: tester}
---
{kind: embedding, name: Names, table: customer, fields: first_name}
---
{kind: search, name: Find, embedding: Names}
---
kind: workflow
name: Remind
steps:
  - {id: tell, notify: Pay up., users: sam}
"""
FIRST = "{kind: retrieve, name: First, table: customer, show: id, order: id, limit: 1}"


@pytest.fixture(scope="module", autouse=True)
def _more(firm):
    firm.office.write(MORE, "more.yaml")


def attempt(firm, kind, name, given=None, *, by="tess", action=None, key=None, **of):
    body = {"of": {"kind": kind, "name": name, **of}, "action": action or name, "input": given}
    return firm(by).post(
        "/api/tries/call", json=body, headers={"Idempotency-Key": key or ""} if key else {}
    )


def offer(firm, kind, name, by="tess", **of):
    return firm(by).post("/api/tries/offer", json={"kind": kind, "name": name, **of})


def answer(firm, run, by="tess", **said):
    return firm(by).post(f"/api/runs/{run['run']}/answer", json=said).json()


def test_an_unsaved_action_runs_and_nothing_is_saved(firm):
    tried = attempt(firm, "retrieve", "First", by="admin", files={"first.yaml": FIRST}).json()
    assert tried["output"]["rows"] == [{"id": 1}]
    assert firm.call("First", user="admin").status_code == 404
    assert not (firm.office.folder / "first.yaml").exists()


def test_an_unsaved_action_lends_no_table(firm):
    files = {"first.yaml": FIRST}
    assert attempt(firm, "retrieve", "First", files=files).json()["status"] == "failed"
    (as_reed,) = offer(firm, "retrieve", "First", files=files, user="reed").json()["actions"]
    assert as_reed["refusal"] == "No saved role of reed lists First."


@pytest.mark.parametrize(
    ("by", "of", "status"),
    [
        ("rita", {}, 403),
        ("rita", {"user": "rita"}, 403),
        ("bill", {"user": "rita"}, 403),
        ("bill", {"user": "nobody"}, 403),
        ("tess", {"user": "nobody"}, 404),
        ("tess", {"user": "\0"}, 404),
        ("tess", {"files": {"../x.yaml": FIRST}}, 422),
        ("tess", {"files": {"x.yaml": "{kind: retrieve, name: X"}}, 422),
        ("tess", {"files": {"x.yaml": "{kind: retrieve, name: X, table: none}"}}, 422),
    ],
)
def test_refusals(firm, by, of, status):
    assert offer(firm, "retrieve", "Customers", by, **of).status_code == status
    assert attempt(firm, "retrieve", "Customers", by=by, **of).status_code == status


def test_a_try_as_another_has_their_rights_and_belongs_to_the_builder(firm):
    tried = attempt(firm, "retrieve", "Customers", user="rita").json()
    assert tried["output"] == firm.call("Customers").json()["output"]
    assert tried["output"] != firm.call("Customers", user="admin").json()["output"]
    assert firm("tess").get(f"/api/runs/{tried['run']}/trace").json()["user"] == "tess"
    assert firm("rita").get(f"/api/runs/{tried['run']}").status_code == 404


def test_a_write_is_shown_first_and_made_once_if_the_builder_approves(firm, note):
    bill = {"customer": 1, "amount": 5, "note": note}
    first = attempt(firm, "write", "Bill", bill, user="rita", key=note).json()
    assert first["waiting"]["trying"] and first["waiting"]["changes"]
    assert attempt(firm, "write", "Bill", bill, user="rita", key=note).json()["run"] == first["run"]
    assert answer(firm, first, approve=False)["status"] == "rejected"
    assert firm.billed(note) == []

    second = attempt(firm, "write", "Bill", bill, user="rita").json()
    assert answer(firm, second, approve=True)["status"] == "done"
    assert firm.billed(note) == [5]


def test_a_managers_approval_still_holds(firm, note):
    bill = {"customer": 1, "amount": 500, "note": note}
    tried = attempt(firm, "write", "Bill", bill, user="rita").json()
    assert firm("mona").get(f"/api/runs/{tried['run']}").status_code == 404
    assert answer(firm, tried, approve=True)["waiting"]["by"] == ["manager"]
    assert answer(firm, tried, approve=True)["error"]["code"] == "forbidden"
    assert answer(firm, tried, "mona", approve=True)["status"] == "done"
    assert firm.billed(note) == [500]


def test_a_function_and_a_notification_wait_for_the_builder(firm):
    assert attempt(firm, "python", "Break", by="admin").json()["waiting"]["trying"]
    tried = attempt(firm, "workflow", "Remind", by="admin").json()
    assert "Tell sam: Pay up." in tried["waiting"]["text"]
    assert firm("sam").get("/api/notifications").json()["items"] == []
    assert answer(firm, tried, "admin", approve=True)["status"] == "done"
    assert len(firm("sam").get("/api/notifications").json()["items"]) == 1


def test_an_external_agent_is_told_nothing_until_the_builder_approves(firm):
    firm.office.write(f"{{kind: external_agent, name: Desk, base_url: '{firm.url}'}}", "desk.yaml")
    asked = len(firm.model.requests)
    tried = attempt(firm, "external_agent", "Desk", {"message": "A laptop"}, by="admin").json()
    assert "Tell Desk: A laptop" in tried["waiting"]["text"] and len(firm.model.requests) == asked
    assert answer(firm, tried, "admin", approve=True)["output"]["text"] == "You said: A laptop"


def test_a_function_reads_the_builders_own_upload(firm):
    file = firm("tess").post("/api/uploads", files={"file": ("a.txt", b"abc")}).json()
    tried = attempt(firm, "python", "Size", {"file": file}, user="rita").json()
    assert answer(firm, tried, approve=True)["output"] == {"value": 3}


def test_a_chat_remembers_uses_the_draft_and_is_in_no_history(firm):
    files = {"new.yaml": "{kind: agent, name: New, persona: You are brand new.}"}
    body = {"of": {"kind": "agent", "name": "New", "files": files}, "agent": "New"}
    first = firm("bill").post("/api/tries/ask", json=body | {"message": "One"}).json()
    more = {"message": "Two", "conversation": first["conversation"], "background": True}
    second = firm("bill").post("/api/tries/ask", json=body | more).json()
    assert firm.ended(second["run"], "bill")["status"] == "done"
    said = [each.text for each in firm.model.requests[-1].messages]
    assert "You are brand new." in said[0] and "One" in said
    assert firm("bill").get("/api/conversations").json()["items"] == []


def test_a_try_ends_with_the_builders_right(firm, note):
    bill = {"customer": 1, "amount": 5, "note": note}
    tried = attempt(firm, "write", "Bill", bill, user="rita").json()
    firm.office.write(MORE.replace(", try_as_others", ""), "more.yaml")
    ended = answer(firm, tried, approve=True)
    firm.office.write(MORE, "more.yaml")
    assert (ended["status"], firm.billed(note)) == ("failed", [])


def test_an_unsaved_embedding_leaves_the_saved_vectors_alone(firm):
    catalog = Catalog(firm.site.services)
    firm.call("Names.sync", user="admin")
    saved = {each.collection for each in catalog.of("Names").values()}
    files = {"more.yaml": MORE.replace("fields: first_name", "fields: [first_name, id]")}
    of = {"by": "admin", "files": files}
    sync = offer(firm, "embedding", "Names", **of).json()["sync"]
    assert attempt(firm, "embedding", "Names", action=sync, **of).json()["output"]["embedded"]
    found = attempt(firm, "embedding", "Names", {"text": "Frank"}, action="Find", **of).json()
    assert found["output"]["rows"][0]["label"][-1].isdigit()
    assert saved and {each.collection for each in catalog.of("Names").values()} == saved

    firm.call("Names.sync", user="admin")
    assert {each.embedding for each in catalog.all()} == {"Names"}


def test_a_run_that_a_try_queues_is_a_try_too(firm, note):
    step = f"{{id: later, queue: Bill, with: {{customer: 1, amount: 5, note: {note}}}}}"
    files = {"later.yaml": f"{{kind: workflow, name: Later, steps: [{step}]}}"}
    queued = attempt(firm, "workflow", "Later", files=files, user="rita").json()["output"]
    assert firm.ended(queued["run"], "tess")["waiting"]["trying"]
    assert firm("rita").get(f"/api/runs/{queued['run']}").status_code == 404
    assert firm.billed(note) == []
