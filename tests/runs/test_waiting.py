"""Who may read and answer a waiting run, and how its wait ends."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from deskhand.runs.crash_points import CRASH_STATUS
from tests.support.billing import TWENTY, Billing, asked
from tests.support.workspaces import failure_of

MANAGERS = {"by": "manager", "self": False}
ASKING = """
---
{kind: python, name: Ask, function: "tools:ask"}
---
{kind: python, name: BillAndAsk, function: "tools:bill_and_ask"}
---
{kind: python, name: SideBySide, function: "tools:side_by_side"}
"""
# No built-in kind asks a question without a model, so these reach for the handle's context.
TOOLS = """
import asyncio

from deskhand import Handle
from deskhand.core.pause import Waiting


def ask(desk: Handle):
    return {"said": desk._wait(lambda: desk._context.pause(Waiting.question("Why?")))["text"]}


def bill_and_ask(desk: Handle):
    desk.call("Bill", {"customer": 1, "amount": 20})
    return ask(desk)


def side_by_side(desk: Handle):
    async def both():
        which = Waiting.choice("Which?", [(1, "One")], "number", None)
        pauses = [desk._context.pause(which) for _ in range(2)]
        for outcome in await asyncio.gather(*pauses, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome

    desk._wait(both)
    return ask(desk)
"""


@pytest.fixture
def billing(office, sqlite_db):
    return Billing(office.write(TOOLS, "tools.py"), sqlite_db)


def listed(desk, user):
    return [(each["run"], each["may_answer"]) for each in desk.waiting(user=user)]


def test_after_a_restart_an_approver_approves_and_the_requesters_rights_decide(billing):
    with billing.open(MANAGERS) as desk:
        first, second = (desk.call("Bill", TWENTY, user="rita").run for _ in range(2))
    desk = billing.office.open()
    assert listed(desk, "mona") == [(first, True), (second, True)]
    assert desk.answer(first, approve=True, user="mona").status == "done"
    [pause] = [s for s in desk.trace(first)["steps"][0]["steps"] if s["kind"] == "pause"]
    assert (pause["output"]["by"], pause["output"]["approve"]) == ("mona", True)
    assert datetime.fromisoformat(pause["output"]["at"])

    billing.change_rights("[read, create, update]", "read")
    assert desk.answer(second, approve=True).status == "failed"
    assert (billing.totals(), desk.waiting()) == ([20], [])


def test_who_may_approve(billing):
    desk = billing.open(MANAGERS)
    runs = {user: desk.call("Bill", TWENTY, user=user).run for user in ("rita", "max", "admin")}
    for user, run in runs.items():
        assert failure_of(desk.answer(run, approve=True, user=user))[0] == "forbidden"
    assert listed(desk, "max") == [
        (runs["rita"], True),
        (runs["max"], False),
        (runs["admin"], True),
    ]
    assert listed(desk, "sam") == []
    assert failure_of(desk.answer(runs["rita"], approve=True, user="sam"))[0] == "unknown_run"
    assert failure_of(desk.cancel(runs["rita"], user="mona"))[0] == "forbidden"
    for wrong in ({}, {"text": "yes"}, {"choose": 1}, {"approve": "false"}):
        assert failure_of(desk.answer(runs["rita"], user="mona", **wrong))[0] == "invalid_input"

    billing.change_rights("mona, roles: manager", "mona")
    assert failure_of(desk.answer(runs["rita"], approve=True, user="mona"))[0] == "unknown_run"
    assert desk.answer(runs["rita"], approve=False, user="rita").status == "rejected"
    assert desk.answer(runs["max"], approve=True).status == "done"
    assert billing.totals() == [20]


def test_an_approver_gets_nothing_else_of_the_run(billing):
    desk, events = billing.open(MANAGERS, ASKING), []
    run = desk.call("BillAndAsk", user="rita").run
    assert "Frank Harris" in asked(desk.result(run, user="mona"))
    assert desk.waiting(user="mona")[0]["action"] == "Bill"
    after = desk.answer(run, approve=True, user="mona", on_event=events.append)
    assert (after.status, after.waiting, after.receipts, events) == ("waiting", None, [], [])
    code, message = failure_of(desk.answer(run, text="Because.", user="mona"))
    assert (code, "Why" in message, desk.waiting(user="mona")) == ("not_waiting", False, [])

    assert desk.answer(run, text="Because.", user="rita").output == {"said": "Because."}
    assert (desk.result(run, user="mona").output, desk.runs(user="mona")) == ({}, [])
    with pytest.raises(Exception, match="There is no run"):
        desk.trace(run, user="mona")
    assert billing.totals() == [20]


def test_a_question_takes_only_words_or_a_refusal(billing):
    desk = billing.open(more=ASKING)
    run = desk.call("Ask").run
    wrong = [{"text": text} for text in (" ", "x" * 10_001, "\x00", ["a"])]
    for answer in (*wrong, {}, {"approve": True}, {"choose": 1}):
        assert failure_of(desk.answer(run, **answer))[0] == "invalid_input"
    assert desk.answer(run, approve=False).output == {"said": None}


def test_a_pause_that_another_settled_is_no_longer_open(billing):
    desk = billing.open(more=ASKING)
    run = desk.call("SideBySide").run
    assert desk.answer(run, choose=1).waiting["text"] == "Why?"
    assert [each["waiting"]["text"] for each in desk.waiting()] == ["Why?"]


def test_of_a_cancel_and_an_approval_one_counts_and_expiry_needs_no_worker(billing, state_url):
    desk = billing.open({"expires": "3 days"}, ASKING)
    run = desk.call("Bill", TWENTY).run
    with ThreadPoolExecutor(2) as pool:
        both = [pool.submit(desk.answer, run, approve=True), pool.submit(desk.cancel, run)]
    outcome = (*(each.result().status for each in both), billing.totals())
    between_the_approval_and_the_write = ("cancelled", "cancelled", [])
    one_came_first = [("done", "failed", [20]), ("failed", "cancelled", [])]
    assert outcome in [*one_came_first, between_the_approval_and_the_write]

    given = (("Bill", TWENTY), ("Ask", {}), ("Ask", {}))
    bill, _, unread = (desk.call(*each, expires="0.05s").run for each in given)
    time.sleep(0.06)
    assert failure_of(desk.answer(bill, approve=True))[0] == "expired"
    assert (desk.waiting(), desk.runs()[1]["status"]) == ([], "cancelled")
    assert desk.result(unread).error["code"] == "expired"
    assert desk.trace(bill)["steps"][0]["status"] == "cancelled"
    assert failure_of(desk.call("Ask", expires="soon"))[0] == "invalid_input"


def test_lengths_of_time_are_read_as_people_write_them(billing):
    desk = billing.open(more=ASKING)
    for written, seconds in {"30m": 1800, "1h 30 min": 5400, "3 Days": 259_200, 90: 90}.items():
        until = desk.call("Ask", expires=written).waiting["expires_at"]
        assert datetime.fromisoformat(until).timestamp() - time.time() == pytest.approx(
            seconds, abs=9
        )


def test_an_approved_write_is_not_repeated_or_asked_about_again_after_a_crash(billing):
    desk = billing.open()
    run = desk.call("Bill", TWENTY).run
    crashed = billing.office.command("answer", run, "--approve", DESKHAND_CRASH_AT="after_commit")
    assert crashed.returncode == CRASH_STATUS
    [result] = desk.recover(silent_for=0)
    assert (result.run, result.status, billing.totals()) == (run, "done", [20])
