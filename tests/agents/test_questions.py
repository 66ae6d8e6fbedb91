from datetime import UTC, datetime, timedelta

import pytest

from deskhand.testing import call, fail, say
from tests.support.library import calls_in, pick

DEFINITIONS = """
{kind: agent, name: Clerk, parents: Assistant, tools: [Fine, Loans, Echo, Backdate]}
---
kind: sql
name: Echo
source: db
inputs: {day: {type: date}, size: {options: [small, large]}}
query: SELECT :day AS day, :size AS size
---
kind: write
name: Backdate
description: Fines a member on a day.
table: fines
operation: create
inputs: {member: {type: integer, lookup: FindMember}, day: {type: date}}
values: {member_id: "${member}", amount: 1, day: "${day}"}
"""
ADA = call("Fine", {"member": 1})


def test_a_write_is_not_repeated_when_a_question_of_the_same_turn_is_answered(library):
    waiting = library.ask("Clerk", "Fine two", call("Fine", {"member": 2, "amount": 5}) + ADA)
    assert (waiting.waiting["type"], library.fines()) == ("question", [(2, 5)])
    done = library.answer(waiting, say("Both."), text="3")
    assert (library.fines(), len(done.receipts)) == ([(2, 5), (1, 3)], 2)


@pytest.mark.parametrize(
    ("reply", "amount"), [("12.5", 12.5), ("$1,200", 1200), ("twelve euros", 12), (" 8 ", 8)]
)
def test_a_reply_that_is_the_value_needs_no_model(library, reply, amount):
    library.answer(library.ask("Clerk", "Fine Ada", ADA), say("Fined."), text=reply)
    assert library.fines() == [(1, amount)]


@pytest.mark.parametrize(
    "reply",
    [
        "not 5",
        "5 or 6",
        "as much as last time",
        "0",
        "20 cents",
        "5 less",
        "minus five",
        "one fifty",
    ],
)
def test_any_other_reply_goes_to_the_model(library, reply):
    waiting = library.ask("Clerk", "Fine Ada", ADA)
    done = library.answer(waiting, say("I see.").expecting(repr(reply)), text=reply)
    assert (calls_in(done), library.fines()) == ([], [])


def test_values_are_asked_for_in_turn_and_the_next_message_answers(library):
    asked = library.ask("Clerk", "Echo", call("Echo", {"day": None}))
    again = library.ask(None, "tomorrow", conversation=asked.conversation)
    assert "Choose from: small, large." in again.waiting["text"]
    done = library.ask(None, "Large", say("So."), conversation=asked.conversation)
    tomorrow = str(datetime.now(UTC).date() + timedelta(days=1))
    assert done.output["tables"][0]["rows"] == [{"day": tomorrow, "size": "large"}]
    assert done.run == asked.run


def test_a_new_request_leaves_the_question_waiting(library):
    asked = library.ask("Clerk", "Fine Ada", ADA)
    other = library.ask(None, "Show 3 loans", say("None."), conversation=asked.conversation)
    assert other.run != asked.run
    assert library.desk.result(asked.run).status == "waiting"


def test_a_question_can_be_declined(library):
    done = library.answer(library.ask("Clerk", "Fine Ada", ADA), say("Left."), approve=False)
    assert (calls_in(done), library.fines()) == ([("Fine", "rejected")], [])


def test_a_misnamed_input_is_the_models_to_mend(library):
    misnamed = call("Fine", {"member": 1, "amuont": 3})
    assert (
        library.ask("Clerk", "Fine", misnamed, say("So.").expecting("mean 'amount'")).status
        == "done"
    )


def test_a_pronoun_means_the_record_that_was_chosen_for_the_part_before(library):
    picks = pick("Fine", member="Bo", amount=5), pick("Loans", member="his")
    message = "Fine Bo 5 and then show his loans"
    waiting = library.ask(None, message, picks[0], decoding="constrained")
    done = library.answer(waiting, picks[1], choose=2)
    titles = [row["title"] for row in done.output["tables"][1]["rows"]]
    assert (titles, library.fines()) == (["Ulysses", "Dune"], [(2, 5)])


def test_the_one_day_of_a_request_fills_the_one_date(library):
    wrong = pick("Backdate", member="Ada Quill", day="2020-01-01")
    library.ask(None, "Fine Ada Quill on 3 March 2024", wrong, decoding="constrained")
    assert library.db.rows("SELECT day FROM fines") == [("2024-03-03",)]


def test_a_reply_that_runs_on_is_asked_for_again_with_every_input(library):
    turns = (
        fail("Too long.", "reply_cut_off"),
        pick("Backdate", member="Ada Quill", day="2020-01-01"),
    )
    waiting = library.ask(None, "Fine Ada Quill", *turns, decoding="constrained")
    assert ["day" in str(each.reply_schema["anyOf"][-2]) for each in library.script.requests] == [
        False,
        True,
    ]
    assert "I still need: day" in waiting.waiting["text"]
