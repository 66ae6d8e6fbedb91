import pytest

from deskhand import DeskhandError
from deskhand.cli.trace_view import show_trace
from deskhand.testing import ScriptedModel, call, fail, say
from tests.housekeeping.looking import everything_in, tables_that_hold
from tests.support.serving import Served
from tests.support.workspaces import failure_of


@pytest.mark.parametrize("state_url", ["sqlite"], indirect=True)
def test_no_word_of_an_erased_conversation_stays_and_the_rest_does(store, state_url, tmp_path):
    model = ScriptedModel(
        *(call("Later", {"text": "PRIVATE"}) + call("Note", {"text": "kept"}), say("PRIVATE")),
        fail("PRIVATE", "model_unavailable"),
        say("PRIVATE over Chat Completions"),
        say("For bot."),
        call("Guarded", {"text": "PRIVATE"}),
    )
    served = Served(store.office, model)
    desk, ann, as_ann = served.desk, served("ann"), {"agent": "Clerk", "user": "ann"}
    (private := tmp_path / "PRIVATE.txt").write_text("PRIVATE")
    (order := tmp_path / "order.txt").write_text("bolts")
    first = desk.ask("PRIVATE", files=[private, order], idempotency_key="once", **as_ann)
    failed = desk.ask("PRIVATE", conversation=first.conversation, **as_ann)
    thumb = {"thumb": "up", "comment": "PRIVATE"}
    assert ann.put(f"/api/runs/{first.run}/feedback", json=thumb).is_success
    chat = {"model": "Clerk", "messages": [{"role": "user", "content": "PRIVATE"}]}
    assert ann.post("/v1/chat/completions", json=chat).is_success
    desk.catch_up()
    others = desk.ask("From bot.", agent="Clerk", user="bot")
    queued = desk.start("Read", {"paper": order}, user="ann")
    waiting = desk.ask("PRIVATE too", **as_ann)
    assert [first.status, failed.status, waiting.status] == ["done", "failed", "waiting"]

    outcome = desk.erase("ann")
    assert (outcome["removed"]["conversations"], outcome["unfinished"]) == (2, [waiting.run])
    assert [each["conversation"] for each in desk.conversations(user="ann")] == [
        waiting.conversation
    ]
    desk.cancel(waiting.run)
    assert desk.erase("ann") == {"removed": {"conversations": 1, "runs": 1}, "unfinished": []}
    assert tables_that_hold("PRIVATE", state_url) == set()
    assert len(everything_in(state_url)["deskhand_uploads"]) == 1

    assert desk.result(others.run) == others
    assert desk.result(first.run, user="ann").receipts == first.receipts != []
    assert failure_of(desk.retry(failed.run))[0] == "not_failed"
    repeat = desk.ask("PRIVATE", files=[private, order], idempotency_key="once", **as_ann)
    assert failure_of(repeat)[0] == "key_reused"
    for run in (first.run, failed.run, waiting.run):
        show_trace(desk.trace(run))
        assert ann.get(f"/api/runs/{run}/trace").json()["values_withheld"]
    with pytest.raises(DeskhandError, match="has been erased"):
        desk.to_case(first.run)
    with pytest.raises(DeskhandError, match="Nobody has had the name"):
        desk.erase("anne")
    desk.catch_up()
    assert desk.result(queued.run).status == "done"
    assert store.new_notes() == ["kept", "order.txt: bolts"]
