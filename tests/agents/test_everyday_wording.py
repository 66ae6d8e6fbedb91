"""Requests as people type them. The scripts make a small model's mistakes."""

import json

import pytest

from deskhand.testing import say
from tests.support.library import pick

DEFINITIONS = """
kind: sql
name: ListLoans
description: Lists loans.
source: db
inputs:
  member: {type: integer, lookup: FindMember, required: false}
  state: {required: false, options: [returned, unreturned]}
  days: {type: integer, required: false}
  year: {type: integer, required: false}
query: SELECT id FROM loans WHERE :member IS NULL OR member_id = :member
examples: [{ask: Show the returned loans, input: {state: returned}}]
---
{kind: agent, name: Desk, tools: [Members, ListLoans, Fine, Data]}
---
kind: retrieve
name: Residents
table: members
inputs: {town: {required: false}}
where: town = :town
examples: [{ask: Residents of Oslo, input: {town: Oslo}}]
---
{kind: agent, name: Registry, tools: [Residents, Data]}
---
{kind: agent, name: Planner, reasoning: plan, tools: [Loans, Fine]}
---
kind: agent
name: People
description: Members.
parents: [Assistant]
reasoning: single
tools: [Members, Data]
---
{kind: agent, name: Lending, description: Loans., parents: [Assistant], tools: [Loans, Fine]}
"""
QUERY = pick("Data.query")


def word(text):
    return say(json.dumps(text))


def asked(library, message, *turns, agent="Desk", after=None):
    conversation = after.conversation if after else None
    return library.ask(agent, message, *turns, decoding="constrained", conversation=conversation)


def inputs_of(result):
    assert result.status == "done", result.error or result.waiting
    return [each["input"] for each in result.output["calls"]]


def rows_of(result):
    return [tuple(row.values()) for row in result.output["tables"][-1]["rows"]]


@pytest.mark.parametrize(
    ("message", "turns", "used"),
    [
        ("membres in Bergn", [pick("Members", town="Bergn")], {"town": "Bergen"}),
        ("members in Kristiania", [pick("Members", town="Oslo"), word("Oslo")], {"town": "Oslo"}),
        ("members in Paris", [pick("Members", town="Paris"), word("none")], {"town": "Paris"}),
        (
            "Show the outstanding loans",
            [pick("ListLoans", state="unreturned"), word("unreturned")],
            {"state": "unreturned"},
        ),
        ("Show the exciting loans", [pick("ListLoans", state="returned"), word("none")], {}),
        (
            "loans that arent returned",
            [pick("ListLoans", state="unreturned")],
            {"state": "unreturned"},
        ),
        ("Show the loans of the last two weeks", [pick("ListLoans", days=2)], {"days": 14}),
        ("Show the loans in 2021", [pick("ListLoans", year=1999)], {"year": 2021}),
        ("Show the loans of Ada Quill", [pick("ListLoans")], {"member": "Ada Quill"}),
        ("Show loans of Bo Lind", [pick("ListLoans", member="Lind")], {"member": "Bo Lind"}),
    ],
)
def test_a_filter_gets_the_value_that_was_meant(library, message, turns, used):
    result = asked(library, message, *turns)
    assert inputs_of(result) == [used]
    assert "no account" not in result.output["text"]


@pytest.mark.parametrize(
    ("message", "hint"),
    [
        ("How many loans of ulyses are there?", "WHERE loans.title = 'Ulysses'"),
        ("How many loans has Quill?", "WHERE members.name = 'Ada Quill'"),
        ("How many loans has Bo?", "Hint: FROM loans"),
        ("How many titles contain Ulys?", "Hint: FROM loans"),
        ("How many members never had 2 loans?", "ON loans.member_id = members.id"),
        ("How many mebmers are there?", "How many members are there?\nHint: FROM members"),
        (
            "How many members have no loans?",
            "members WHERE NOT EXISTS (SELECT 1 FROM loans WHERE loans.member_id = members.id)",
        ),
    ],
)
def test_hints_read_slips_parts_of_names_and_what_is_lacking(library, message, hint):
    asked(library, message, QUERY, say("SELECT 1"))
    assert library.prompt(-1).endswith(hint)


JOINED = "FROM members JOIN loans ON loans.member_id = members.id"


@pytest.mark.parametrize(
    ("sql", "ids"),
    [
        (f"SELECT members.id {JOINED} WHERE loans.member_id IS NULL", [3]),
        (f"SELECT members.id {JOINED} WHERE COUNT(*) > 1", [2]),
        ("SELECT id FROM members WHERE people.town = 'Bergen'", [1]),
        ("SELECT id FROM members WHERE town = 'bergen'", [1]),
        ("SELECT id FROM members WHERE town = 'Oslo' AND name = 'Norvik'", [2, 3]),
        ("SELECT id FROM members WHERE town = 'Oslo' AND id = 1", [2, 3]),
    ],
)
def test_slips_in_sql_are_mended(library, sql, ids):
    assert rows_of(asked(library, "Who is meant?", QUERY, say(sql))) == [(each,) for each in ids]


def test_a_query_says_how_a_word_was_taken(library):
    written = say("SELECT id FROM members WHERE town = 'Kristiania'")
    chosen = word("Oslo").expecting("one of: Bergen, Oslo.")
    result = asked(library, "Count the members in Kristiania", QUERY, written, chosen)
    assert rows_of(result) == [(2,), (3,)]
    assert result.output["text"].endswith("town = 'Oslo' /* kristiania */")


def test_only_the_filter_in_doubt_gets_another_value(library):
    written = say("SELECT id, 'oslo' AS said FROM members WHERE town = 'oslo'")
    assert rows_of(asked(library, "Who is meant?", QUERY, written)) == [(2, "oslo"), (3, "oslo")]


@pytest.mark.parametrize(
    ("message", "test"),
    [("Count the members called Eve Moss", "name = 'Norvik'"), ("Is member thirty in?", "id = 30")],
)
def test_a_filter_that_stands_for_something_said_is_kept(library, message, test):
    written = say(f"SELECT id FROM members WHERE town = 'Oslo' AND {test}")
    assert rows_of(asked(library, message, QUERY, written)) == []


def test_a_name_that_is_not_stored_is_never_taken_for_another(library):
    written = say("SELECT id FROM members WHERE name = 'Eve Moss'")
    assert rows_of(asked(library, "Count the members called Eve Moss", QUERY, written)) == []


def test_a_town_is_not_taken_for_one_that_only_begins_alike(library):
    turns = pick("Residents", town="Oslo"), word("none"), say("SELECT id FROM members WHERE id < 0")
    result = asked(library, "Residents of Ostervale", *turns, agent="Registry")
    assert [each["action"] for each in result.output["calls"]] == ["Data.query"]


def test_a_follow_up_replaces_the_value_of_the_same_field(library):
    first = asked(library, "How many members are in Oslo?", QUERY, say("SELECT 2"))
    asked(library, "same for Bergen", say("SELECT 1"), after=first)
    assert library.script.requests[0].messages[-1].text == (
        "How many members are in Bergen?\nHint: FROM members WHERE members.town = 'Bergen'"
    )


@pytest.mark.parametrize(("message", "year"), [("the year after?", 2022), ("in 2019", 2019)])
def test_a_few_words_carry_on_from_the_request_before(library, message, year):
    first = asked(library, "Loans of Bo Lind in 2021", pick("ListLoans", member="Bo Lind"))
    result = asked(library, message, pick("ListLoans"), after=first)
    assert inputs_of(result) == [{"member": "Bo Lind", "year": year}]


def test_a_pronoun_is_named_in_a_query(library):
    first = asked(library, "Loans of Bo Lind", pick("ListLoans", member="Bo Lind"))
    query = say("SELECT 1").expecting("What is Bo Lind's town?", "name = 'Bo Lind'")
    assert rows_of(asked(library, "What is his town?", QUERY, query, after=first)) == [(1,)]


def test_a_pronoun_means_the_one_record_that_another_agent_found(library):
    turns = pick("Members", town="Bergen"), pick("Lending"), pick("Loans")
    message = "Find the member in Bergen and show her loans"
    assert rows_of(asked(library, message, *turns, agent="Assistant")) == [("Emma", "2024-01-05")]


def test_a_record_that_was_only_found_is_not_written_to(library):
    first = asked(library, "Show the members in Bergen", pick("Members", town="Bergen"))
    result = asked(library, "Fine her 5", pick("Fine", amount=5), after=first)
    assert (result.waiting["type"], library.fines()) == ("question", [])


def test_a_plan_reads_for_the_record_that_it_wrote_to(library):
    turns = pick("Fine", member="Ada Quill", amount=5), pick("Loans")
    result = asked(library, "Fine Ada Quill 5 and show her loans", *turns, agent="Planner")
    assert (library.fines(), rows_of(result)) == ([(1, 5)], [("Emma", "2024-01-05")])


def test_a_child_that_takes_one_action_gets_one_part_at_a_time(library):
    turns = pick("Members", town="Oslo"), pick("Members", town="Bergen")
    message = "Show the members in Oslo, and the members in Bergen too"
    result = asked(library, message, *turns, agent="Assistant")
    assert inputs_of(result) == [{"town": "Oslo"}, {"town": "Bergen"}]


def test_a_question_about_a_stored_name_is_not_turned_away_at_the_door(library):
    turns = pick("none"), QUERY, say("SELECT town FROM members WHERE name = 'Ada Quill'")
    result = asked(library, "Where does Ada Quill live?", *turns, agent="Assistant")
    assert rows_of(result) == [("Bergen",)]


def test_a_request_in_an_actions_own_words_is_put_to_the_model_again(library):
    result = asked(library, "Can I see the loans?", pick("none"), pick("Loans"), agent="Lending")
    assert "I still need: member" in result.waiting["text"]


def test_a_write_is_put_to_the_model_again_only_for_an_order(library):
    turns = pick("none"), word("information")
    asked(library, "A fine of 5 for Ada Quill", *turns, agent="Planner")
    assert library.fines() == []
    turns = pick("none"), pick("Fine", member="Ada Quill", amount=5)
    asked(library, "Add a fine of 5 for Ada Quill", *turns, agent="Planner")
    assert library.fines() == [(1, 5)]


def test_a_capitalised_verb_is_no_part_of_a_name(library):
    result = asked(library, "Please Fine Ada Quill 5", pick("Fine", member="Ada Quill", amount=5))
    assert inputs_of(result) == [{"member": "Ada Quill", "amount": 5}]


@pytest.mark.parametrize(("sort", "fines"), [("fact", [(1, 5)]), ("called off", []), ("?", [])])
def test_a_write_among_unknown_words_needs_a_second_opinion(library, sort, fines):
    turns = pick("Fine", member="Ada Quill", amount=5), word(sort)
    asked(library, "Ada Quill dodged a fine of 5", *turns)
    assert library.fines() == fines


@pytest.mark.parametrize(
    "message",
    [
        "We decided against a fine of 5 for Ada Quill",
        "I plan to fine Ada Quill 5",
        "I already fined Ada Quill 5",
        "Please dont fine Ada Quill 5",
    ],
)
def test_a_write_that_is_only_spoken_of_is_not_made(library, message):
    asked(library, message, pick("Fine", member="Ada Quill", amount=5))
    assert library.fines() == []
