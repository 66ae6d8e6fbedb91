"""What the chat page needs of the server: names, recaps and feedback."""

import json

import pytest

from tests.support.serving import refusal_of


def ask(firm, message, user="rita", **more):
    return firm(user).post("/api/ask", json={"message": message, "agent": "Clerk", **more}).json()


def test_only_its_user_names_and_finds_a_conversation(firm, note):
    path = f"/api/conversations/{ask(firm, 'Hello')['conversation']}"

    assert firm("rita").patch(path, json={"name": f" 5% of\n{note}\0"}).status_code == 200

    def found(search, user="rita"):
        listed = firm(user).get("/api/conversations", params={"search": search}).json()["items"]
        return [each["name"] for each in listed]

    assert found(f"% OF {note}") == [f"5% of {note}"]
    assert found(f"5_ of {note}") == found(note, "sam") == found("\0\0") == []
    for other in ("sam", "admin"):
        refused = firm(other).patch(path, json={"name": "Mine"})
        assert refusal_of(refused) == (404, "unknown_conversation")
    for name in (" \t", "x" * 201, 5):
        assert refusal_of(firm("rita").patch(path, json={"name": name})) == (422, "invalid_input")


def test_a_recap_tells_of_the_model_and_the_answers_but_not_to_an_approver(firm, note):
    run = ask(firm, "Bill " + json.dumps({"customer": 1, "amount": 500, "note": note}))["run"]
    firm("mona").post(f"/api/runs/{run}/answer", json={"approve": True, "text": "Agreed"})

    recap = firm("rita").get(f"/api/runs/{run}/recap").json()

    assert recap["passages"] == [{"text": "Here you are.", "by_model_of": "Clerk"}]
    assert recap["asked_a_model"] == ["Clerk"]
    ((by, declined, words),) = [(a["by"], a["declined"], a["words"]) for a in recap["answers"]]
    assert (by, declined, words) == ("mona", False, "Agreed")
    assert not any(firm("mona").get(f"/api/runs/{run}/recap").json().values())
    for other in ("sam", "audrey"):
        assert refusal_of(firm(other).get(f"/api/runs/{run}/recap")) == (404, "unknown_run")
    refused = firm("mona").put(f"/api/runs/{run}/feedback", json={"thumb": "down"})
    assert refusal_of(refused) == (403, "forbidden")


def test_feedback_is_its_users_to_give_and_is_read_like_its_run(firm, note):
    run = ask(firm, note)["run"]
    path = f"/api/runs/{run}/feedback"

    def seen_by(user, **only):
        listed = firm(user).get("/api/feedback", params={"run": run, **only}).json()["items"]
        return [(each["thumb"], each["comment"], each["message"]) for each in listed]

    firm("rita").put(path, json={"thumb": "up"})
    firm("rita").put(path, json={"thumb": "down", "comment": " Frank owes 90 "})

    assert seen_by("rita") == seen_by("admin") == [("down", "Frank owes 90", note)]
    assert seen_by("audrey") == [("down", None, None)]
    assert seen_by("sam") == seen_by("bill") == seen_by("admin", thumb="up") == []
    assert seen_by("admin", run="\0") == []
    for user, status in (("sam", 404), ("audrey", 404), ("admin", 403)):
        assert firm(user).put(path, json={"thumb": "up"}).status_code == status
        assert firm(user).delete(path).status_code == status
    assert firm("rita").delete(path).status_code == 204
    assert seen_by("admin") == []


@pytest.mark.parametrize(
    "more",
    [{"thumb": "sideways"}, {"comment": "x" * 5001}, {"comment": "\0"}, {"comment": "\ud800"}],
)
def test_odd_feedback_is_refused(firm, more):
    body, headers = json.dumps({"thumb": "up"} | more), {"Content-Type": "application/json"}
    reply = firm("rita").put("/api/runs/any/feedback", content=body, headers=headers)
    assert reply.status_code in (400, 422)
