"""Requests that lean on the one before, come in pairs, or leave their record unnamed."""

import pytest

from deskhand.testing import say
from tests.support.library import pick

DEFINITIONS = """
kind: sql
name: ListLoans
description: Lists loans, newest first.
source: db
inputs:
  member: {type: integer, lookup: FindMember, required: false}
  shelf: {required: false}
  since: {type: date, required: false}
  min_days: {type: integer, required: false}
query: SELECT id AS Loan FROM loans WHERE :member IS NULL OR member_id = :member ORDER BY id DESC
---
kind: sql
name: ShowLoan
description: Shows one loan.
source: db
inputs: {loan: {type: integer}}
query: SELECT title FROM loans WHERE id = :loan
---
kind: retrieve
name: ListFines
description: Lists the fines of a member.
table: fines
inputs: {member: {type: integer, lookup: FindMember}}
where: member_id = :member
---
{kind: agent, name: Desk, tools: [Members, ListLoans, ShowLoan, ListFines, Fine, Data]}
---
{kind: agent, name: Cashier, tools: [ListFines, Fine]}
"""
ADA = {"member": "Ada Quill"}


def asked(library, message, *turns, agent="Desk", after=None):
    conversation = after.conversation if after else None
    return library.ask(agent, message, *turns, decoding="constrained", conversation=conversation)


def calls_of(result):
    assert result.status == "done", result.error or result.waiting
    return [(each["action"], each["input"]) for each in result.output["calls"]]


def offered(library, request=0):
    choices = library.script.requests[request].reply_schema["anyOf"]
    return [each["properties"]["action"]["const"] for each in choices]


@pytest.mark.parametrize("message", ["bergen?", "Bergen", "sorry I meant Bergen", "make it Bergen"])
def test_a_correction_goes_back_to_the_same_action(library, message):
    first = asked(library, "members in Oslo", pick("Members", town="Oslo"))
    result = asked(library, message, pick("Members", town="Bergen"), after=first)
    assert set(offered(library)) - {"none"} == {"Members"}
    assert calls_of(result) == [("Members", {"town": "Bergen"})]


@pytest.mark.parametrize("message", ["sorry, make it 12", "make it 12", "I meant 12 for Ada Quill"])
def test_a_correction_of_a_write_is_not_written_as_well(library, message):
    first = asked(library, "Fine Ada Quill 5", pick("Fine", **ADA, amount=5), agent="Cashier")
    result = asked(library, message, after=first, agent="Cashier")
    assert (len(first.receipts), result.receipts) == (1, [])


def test_a_long_run_of_corrections_is_read(library):
    assert calls_of(asked(library, "try " * 4000, pick("none"), agent="Cashier")) == []


def test_thanks_are_no_value(library):
    first = asked(library, "members in Oslo", pick("Members", town="Oslo"))
    assert calls_of(asked(library, "Cheers", pick("none"), after=first)) == []


def test_narrowing_keeps_the_earlier_filters(library):
    first = asked(library, "loans of Ada Quill", pick("ListLoans", **ADA))
    result = asked(library, "narrow that to 9 and up", pick("ListLoans", min_days=9), after=first)
    assert calls_of(result) == [("ListLoans", ADA | {"min_days": 9})]


@pytest.mark.parametrize(
    "message", ["loans and fines for Ada Quill", "Ada Quill's loans and fines"]
)
def test_two_lists_are_two_calls(library, message):
    result = asked(library, message, pick("ListLoans", **ADA), pick("ListFines", **ADA))
    assert calls_of(result) == [("ListLoans", ADA), ("ListFines", ADA)]
    assert "Fine" not in offered(library, 1)


def test_it_means_the_latest_of_a_list_that_begins_with_the_newest(library):
    turns = pick("ListLoans", member="Bo Lind"), pick("ShowLoan", loan=99)
    result = asked(library, "Find the latest loan of Bo Lind and show me what is on it", *turns)
    assert calls_of(result)[1] == ("ShowLoan", {"loan": 13})


@pytest.mark.parametrize(
    ("message", "action"), [("what are his fines?", "ListFines"), ("show me a loan", "ShowLoan")]
)
def test_a_record_that_is_left_unnamed_is_asked_for(library, message, action):
    result = asked(library, message, pick(action))
    assert (offered(library), result.waiting["type"]) == ([action], "question")


def test_a_record_in_a_request_about_something_else_is_not_asked_for(library):
    asked(library, "members with a loan", pick("Data.query"), say("SELECT id FROM members"))
    assert "Data.query" in offered(library)


def test_a_period_is_no_filter_of_another_sort(library):
    result = asked(library, "loans since Q3 2021", pick("ListLoans", member="Q3", shelf="Q3 2021"))
    assert calls_of(result) == [("ListLoans", {"since": "2021-07-01"})]


def test_the_number_of_one_record_is_no_least_amount(library):
    turns = pick("ListLoans", min_days=12), say("SELECT member_id FROM loans WHERE id = 12")
    assert calls_of(asked(library, "who has loan 12", *turns))[0][0] == "Data.query"


def test_a_period_that_an_action_cannot_take_is_not_passed_over(library):
    result = asked(library, "fines of Ada Quill in 2021", pick("ListFines", **ADA), agent="Cashier")
    assert result.output["text"].endswith("This takes no account of: 2021.")
    assert asked(library, "fines in 2021", pick("ListFines"), agent="Cashier").output["declined"]


def test_a_name_may_open_a_message_that_ends_in_an_order(library):
    turns = pick("Fine", member="Quill", amount=5), say('"order"')
    result = asked(library, "Quill was late, record a fine of 5", *turns)
    assert result.waiting["text"] == "Which member do you mean by 'Quill'?"
