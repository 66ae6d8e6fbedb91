"""Choices, questions and approvals, with and without forms."""

from concurrent.futures import ThreadPoolExecutor

import anyio.to_thread
import pytest
from mcp_types import ElicitResult

from deskhand.testing import ScriptedModel, call, say
from tests.server.mcp.clients import MODERN, Person, error_of

YES = {"approve": True}
APPROVED = {"answer": ElicitResult(action="accept", content=YES)}


def about(result):
    return {"run": result["run"], "pause": result["waiting"]["id"]}


def test_a_person_chooses_and_approves_within_one_call(reception, era):
    person = Person({"choose": "4"}, YES)
    with reception.connect("admin", era, person) as admin:
        result = admin("BookByName", person="Maria Garcia")
    choice, approval = person.forms
    field = choice.requested_schema["properties"]["choose"]
    assert field["enum"] == ["3", "4", "none"] and "Lima" in field["enumNames"][1]
    assert "create a row of visit" in approval.message
    assert (result["status"], reception.booked()) == ("done", [4])


@pytest.mark.parametrize(
    ("reply", "status", "code"),
    [
        ({"approve": False, "reason": "Too late."}, "rejected", "rejected"),
        ("decline", "rejected", "rejected"),
        ("cancel", "waiting", None),
        ({}, "waiting", None),
        ({"approve": "yes"}, "waiting", "invalid_input"),
    ],
)
def test_anything_but_a_plain_yes_writes_nothing(reception, era, reply, status, code):
    with reception.connect("rita", era, Person(reply)) as rita:
        result = rita("BookWithCare", person=1)
    assert (result["status"], (result["error"] or {}).get("code")) == (status, code)
    assert (reception.desk.result(result["run"]).status, reception.booked()) == (status, [])


def test_a_model_can_choose_but_cannot_approve(reception, era):
    with reception.connect("admin", era) as admin:
        choice = admin("BookByName", person="Maria Garcia")
        assert error_of(admin("deskhand_answer", **about(choice), choose="1")) == "invalid_input"
        reply = admin.reply("deskhand_answer", about(choice) | {"choose": "3"})
        held = reply.structured_content
        assert not reply.is_error and "which you cannot give" in reply.content[1].text
        for given, code in [
            (YES, "invalid_input"),
            ({"choose": "approve"}, "forbidden"),
            ({"text": "yes"}, "forbidden"),
        ]:
            assert error_of(admin("deskhand_answer", **about(held), **given)) == code
        assert error_of(admin("BookWithCare", person=1, **YES)) == "invalid_input"
        assert admin("deskhand_answer", **about(held)) == held
        assert admin("deskhand_answer", **about(choice), choose="3") == held
        assert reception.booked() == []

        reception.served().post(f"/api/runs/{held['run']}/answer", json=YES).raise_for_status()
        assert admin("deskhand_result", run=held["run"])["status"] == "done"
    assert reception.booked() == [3]


def test_only_someone_who_may_approve_is_shown_the_form(reception, era):
    ritas, beas = Person(), Person(YES)
    with reception.connect("rita", era, ritas) as rita, reception.connect("bea", era, beas) as bea:
        held = rita("BookWithLeave", person=1)
        assert rita("deskhand_answer", **about(held)) == held and ritas.forms == []
        with reception.connect("sam", era, Person()) as sam:
            assert sam("deskhand_waiting") == {"runs": []}
            assert error_of(sam("deskhand_answer", **about(held))) == "unknown_run"
        [entry] = bea("deskhand_waiting")["runs"]
        approved = bea("deskhand_answer", **about(entry))
        assert (approved["status"], approved["output"]) == ("done", {})
        assert rita("deskhand_result", run=held["run"])["output"]["rows"][0]["person"] == 1
    assert "rita asks to run BookWithLeave" in beas.forms[0].message


def test_the_waiting_runs_come_in_parts(reception, monkeypatch):
    monkeypatch.setattr("deskhand.server.mcp.visit.MOST_WAITING_LISTED", 2)
    with reception.connect("rita", MODERN) as rita:
        begun = [rita("BookWithCare", person=1)["run"] for _ in range(3)]
        first = rita("deskhand_waiting")
        rest = rita("deskhand_waiting", cursor=first["next"])
        assert error_of(rita("deskhand_waiting", cursor="more")) == "invalid_input"
    listed = [[each["run"] for each in part["runs"]] for part in (first, rest)]
    assert (listed, "next" in rest) == ([begun[:2], begun[2:]], False)


def test_a_model_can_withdraw_a_request(reception):
    with reception.connect("rita", MODERN) as rita:
        run = rita("BookWithCare", person=1)["run"]
        assert not rita.reply("deskhand_cancel", {"run": run}).is_error
    assert reception.desk.result(run).status == "cancelled"


def test_an_approval_given_elsewhere_while_the_form_is_open_writes_once(reception, era):
    def approve_elsewhere():
        [entry] = reception.desk.waiting()
        reception.desk.answer(entry["run"], approve=True)
        return YES

    person = Person(lambda: anyio.to_thread.run_sync(approve_elsewhere))
    with reception.connect("rita", era, person) as rita:
        assert rita("BookWithCare", person=1)["status"] == "done"
    assert reception.booked() == [1]


def test_a_request_state_serves_one_user_and_one_call_and_writes_once(reception):
    given = {"person": 1}
    with reception.connect("rita", MODERN, Person()) as rita:
        state = rita.leg("BookWithCare", given).request_state

        def retry(client, given=given, state=state):
            more = {"request_state": state, "input_responses": APPROVED}
            return client.leg("BookWithCare", given, **more).structured_content

        with reception.connect("admin", MODERN, Person()) as admin:
            refused = [retry(admin), retry(rita, {"person": 2}), retry(rita, state=state[1:])]
        assert [*map(error_of, refused)] == ["invalid_input"] * 3
        unasked = rita.leg("BookWithCare", given, input_responses=APPROVED)
        assert unasked.request_state and reception.booked() == []

        with ThreadPoolExecutor(8) as pool:
            results = list(pool.map(retry, [rita] * 8))
    assert {(each["status"], each["run"]) for each in results} == {("done", results[0]["run"])}
    assert reception.booked() == [1]


def test_an_agents_question_is_answered_in_a_form_or_through_the_tool(own_reception, era):
    with ScriptedModel(*[call("Book"), say("Booked.")] * 2) as model:
        reception = own_reception(model)
        with reception.connect("rita", era, Person({"text": "1"})) as rita:
            assert rita("Reception", message="Book a visit")["output"]["text"] == "Booked."
        with reception.connect("rita", era) as rita:
            asked = rita("Reception", message="Book a visit")
            assert rita("deskhand_answer", **about(asked), text="2")["status"] == "done"
    assert reception.booked() == [1, 2]
