import pytest

from tests.server.firm import until
from tests.support.serving import refusal_of

CASES = """
    kind: case
    name: Claim
    inputs: {region: {}}
    access: [{roles: assessor, when: ":region = :user_region"}]
    variables: {iban: {}, stage: {default: new}}
    editable: iban
    intents:
      - {name: Greet, automatic: true, reply: Hello.}
      - {name: Pay, description: Pays., reply: Paid., when: ":stage = 'agreed'"}
      - name: Assess
        automatic: true
        steps: {id: look, task: Look at it., roles: [assessor, manager], form: {fair: {}}}
    ---
    {kind: role, name: claimant, actions: Claim}
    ---
    {kind: role, name: assessor, actions: Claim}
    ---
    {kind: user, name: cleo, roles: claimant}
    ---
    {kind: user, name: carl, roles: claimant}
    ---
    {kind: user, name: nora, roles: assessor, attributes: {region: north}}
"""


@pytest.fixture(scope="module")
def claims(firm):
    """Cleo's three, of which nora has access to the first and the last."""
    firm.office.write(CASES, "claims.yaml")
    regions = ("north", "south", "north")
    opened = [firm.desk.call("Claim", {"region": each}, user="cleo").output for each in regions]
    until(lambda: len(firm.desk.waiting(user="nora")) == 3)
    return [each["case"] for each in opened]


def items(client, path, **query):
    return client.get(f"/api/{path}", params=query).json()["items"]


def test_only_those_asked_may_answer_and_an_approver_learns_no_more(firm, note):
    before = firm("mona").get("/api/inbox").json()["to_answer"]
    order = f'Bill {{"customer": 1, "amount": 500, "note": "{note}"}}'
    asked = firm.desk.ask(order, agent="Clerk", user="rita")
    run, path = asked.run, f"/api/runs/{asked.run}/standing"
    rita, mona = firm("rita").get(path).json(), firm("mona").get(path).json()
    assert [(e["may_answer"], e["may_decline"]) for e in rita["open"]] == [(False, True)]
    assert (rita["action"], rita["conversation"]) == ("Clerk", asked.conversation)
    assert (mona["action"], mona["conversation"], mona["own"]) == ("Bill", None, False)
    assert refusal_of(firm("sam").get(path)) == (404, "unknown_run")
    assert firm("mona").get("/api/inbox").json()["to_answer"] == before + 1
    assert run in [each["run"] for each in items(firm("rita"), "waiting", for_me=False)]
    assert run not in [each["run"] for each in items(firm("rita"), "waiting", for_me=True)]

    firm.desk.answer(run, approve=False, text="Too dear", user="mona")
    [to_rita], [to_max] = (firm(each).get(path).json()["answered"] for each in ("rita", "max"))
    assert (to_rita["declined"], to_rita["answer"]["text"]) == (True, "Too dear")
    assert (to_max["by"], to_max["answer"]) == ("mona", None)


def test_notifications_are_marked_read_by_run_or_up_to_a_time_and_only_ones_own(firm):
    runs = [firm.desk.start("Customers", user="reed").run for _ in range(3)]
    until(lambda: firm("reed").get("/api/inbox").json()["unread"] == 3)

    def unread_after(user, **seen):
        firm(user).post("/api/notifications/read", json=seen)
        return firm("reed").get("/api/inbox").json()["unread"]

    newest, middle, _ = items(firm("reed"), "notifications")
    assert newest["link"] == f"/runs/{newest['run']}"
    assert unread_after("sam", run=runs[0]) == unread_after("reed", run="\0") == 3
    assert unread_after("reed", run=middle["run"]) == 2
    assert unread_after("reed", up_to=middle["made_at"]) == 1


def test_a_prompt_reply_in_a_chat_is_no_news(firm):
    run = firm.desk.ask("Hello", agent="Clerk", user="rita", background=True).run
    assert firm.ended(run)["status"] == "done"
    assert run not in [each["run"] for each in items(firm("rita"), "notifications")]


def test_runs_are_filtered_by_their_start(firm):
    run = firm.desk.call("Customers", user="sam").run
    at = items(firm("sam"), "runs")[0]["started_at"]
    assert [each["run"] for each in items(firm("sam"), "runs", since=at)] == [run]
    assert run not in [each["run"] for each in items(firm("sam"), "runs", before=at)]
    for odd in ("soon", "0001-01-01T00:00:00+05:00", "9999-12-31T23:59:59-05:00"):
        reply = firm("sam").get("/api/runs", params={"since": odd})
        assert refusal_of(reply) == (422, "invalid_input")


def test_cases_are_listed_and_read_by_access_and_without_a_run(firm, claims):
    nora, begun = firm("nora"), len(firm.desk.runs(limit=200))
    page = nora.get("/api/cases?limit=1").json()
    last = nora.get("/api/cases", params={"limit": 1, "cursor": page["next"]}).json()
    assert [e["case"] for e in page["items"] + last["items"]] == [claims[2], claims[0]]
    assert last["next"] is None
    assert items(firm("carl"), "cases") == items(nora, "cases", status="closed") == []
    assert items(nora, "cases", kind="\0") == []
    for user, case in [("nora", claims[1]), ("carl", claims[0]), ("mona", claims[0])]:
        assert refusal_of(firm(user).get(f"/api/cases/{case}")) == (404, "unknown_case")
    assert {each["case"] for each in items(nora, "waiting")} == {claims[0], None, claims[2]}
    assert claims[0] not in firm("mona").get("/api/notifications").text

    shown = nora.get(f"/api/cases/{claims[0]}").json()
    assert (list(shown["editable"]["properties"]), len(shown["tasks"])) == (["iban"], 1)
    assert "message" in shown["operations"] and not {"close", "work"} & {*shown["operations"]}
    assert len(firm.desk.runs(limit=200)) == begun


def test_a_case_says_why_but_keeps_instructions_and_conditions_to_itself(firm, claims):
    firm.desk.call("Claim.evaluate", {"case": claims[0], "instruction": "A secret"}, user="cleo")
    reply = firm("nora").get(f"/api/cases/{claims[0]}")
    fates = [[(e["name"], e["fate"]) for e in each["intents"]] for each in reply.json()["history"]]
    assert fates == [[("Greet", "started"), ("Assess", "started")], [("Pay", "ruled_out")]]
    assert "A secret" not in reply.text and "agreed" not in reply.text
    assert "agreed" in firm("admin").get(f"/api/cases/{claims[0]}").text
