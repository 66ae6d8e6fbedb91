"""A small model that always picks a write must not be able to write what nobody asked for."""

import json

import pytest

from deskhand.llm.messages import ModelReply
from tests.support.databases import SQLiteDatabase
from tests.support.workspaces import Office

DEFINITIONS = """
kind: write
name: RecordGift
description: Records a gift.
table: log
operation: create
inputs: {donor: {type: string}, amount: {type: decimal}}
values: {who: "${donor}", amount: "${amount}"}
examples: [{ask: Eve Moss gave 70, input: {donor: Eve Moss, amount: 70}}]
---
kind: write
name: AddBlankets
description: Adds blankets to a shelter, to alter its supply.
table: log
operation: create
inputs: {shelter: {type: string}, amount: {type: integer}}
values: {who: "${shelter}", amount: "${amount}"}
---
kind: write
name: Unblock
description: Takes a donor off the blocked list.
table: log
operation: create
inputs: {donor: {type: string}}
values: {who: "${donor}"}
---
{kind: retrieve, name: Estimate, description: Estimates a gift., table: log}
---
{kind: agent, name: Assistant, tools: [RecordGift, AddBlankets, Unblock, Estimate]}
"""


class Eager:
    """Gives one decision, whatever it is asked."""

    name, decoding, decision = "eager", "constrained", None

    async def complete(self, request, on_text):
        return ModelReply(text=json.dumps(self.decision))


@pytest.fixture(scope="module")
def written_by(tmp_path_factory):
    folder, model = tmp_path_factory.mktemp("charity"), Eager()
    db = SQLiteDatabase(folder / "charity.db")
    db.run("CREATE TABLE log (id INTEGER PRIMARY KEY, who TEXT, amount NUMERIC)")

    def written(messages, action, **given):
        db.run("DELETE FROM log")
        model.decision, conversation = {"action": action, "input": given}, None
        for message in [messages] if isinstance(messages, str) else messages:
            result = desk.ask(message, conversation=conversation)
            assert result.status in ("done", "waiting"), result.error
            conversation = result.conversation
        return db.rows("SELECT who, amount FROM log")

    with Office(folder) as office:
        desk = office.connect(db, "log").write(DEFINITIONS).open(model)
        yield written


@pytest.mark.parametrize(
    ("messages", "amount"),
    [
        ("Ida Holm gave 5", 5),
        ("Hello, log 5 from Ida Holm", 5),
        ("Could you record a gift of 5 from Ida Holm?", 5),
        ("I would like to add a gift of 2000 from Ida Holm", 2000),
        ("Ida Holm gave twenty-five today", 25),
        ("Ida Holm gave two hundred and ten", 210),
        ("Ida Holm gave 12,50", 12.5),
        ("Ida Holm gave $1,250.75", 1250.75),
        ("Ida \n Holm" + " " * 50_000 + "gave 5", 5),
        (["Record a gift from Ida Holm", "40"], 40),
        (["Record a gift from Ida Holm", "40 euros"], 40),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_plain_request_is_written(written_by, messages, amount):
    found = written_by(messages, "RecordGift", donor="Ida Holm", amount=amount)
    assert found == [("Ida Holm", amount)]


@pytest.mark.parametrize(
    ("messages", "amount"),
    [
        ("Don't record a gift of 5 from Ida Holm", 5),
        ("Ida Holm never gave 5", 5),
        ("Ida Holm gave 5?", 5),
        ("Should I record 5 from Ida Holm", 5),
        ("If Ida Holm is a member then record 5 from Ida Holm", 5),
        ("Ida Holm will give 5", 5),
        ("Ida Holm gave 5 yesterday", 5),
        ("I need to delete the gift of 5 from Ida Holm", 5),
        ("Please simulate 5 from Ida Holm", 5),
        ("Estimate a gift of 5 from Ida Holm", 5),
        ("Ida Holm gave 5 and Per Dahl gave 9", 5),
        ("Record a gift from Ida Holm", 1),
        ("Record a gift from Ida Holm today", 2026),
        ("Clear the gift of 5 from Ida Holm", 5),
        ("Pull the gift of 5 from Ida Holm", 5),
        ("The gift of 5 from Ida Holm is off", 5),
        ("Next time record a gift of 5 from Ida Holm", 5),
        ("Record a gift of 5 from Ida Holm? What do you think", 5),
        ("Record a gift of 5 from Ida Holm, plus 2 for postage", 5),
        ("Record a gift of 5 from Ida Holm. Show me first", 5),
        ("Record a gift of 5 from Ida Holm and also 9 from Per Dahl if they paid", 5),
        ("Ida Holm gave twenty-five", 5),
        ("Ida Holm gave 12,50", 12),
        (["Record a gift from Ida Holm", "top 3 givers"], 3),
        (["Record a gift from Ida Holm", "Per Dahl gave 3"], 3),
        (["Record a gift from Ida Holm", "No, cancel those 3"], 3),
    ],
)
def test_anything_less_is_not(written_by, messages, amount):
    assert written_by(messages, "RecordGift", donor="Ida Holm", amount=amount) == []


def test_a_verb_that_goes_the_other_way_is_not_written(written_by):
    given = {"shelter": "Northgate", "amount": 24}
    assert written_by("Add two dozen to Northgate", "AddBlankets", **given) == [("Northgate", 24)]
    assert written_by("Reduce Northgate by 24", "AddBlankets", **given) == []
    assert written_by("Set the blankets of Northgate to 24", "AddBlankets", **given) == []
    assert written_by("Put Ida on the blocked list", "Unblock", donor="Ida") == []
    assert written_by("Remove Ida from the blocked list", "Unblock", donor="Ida") == [("Ida", None)]


def test_a_count_that_the_model_cut_short_is_completed(written_by):
    given = {"shelter": "Northgate", "amount": 3}
    assert written_by("Add 36 Northgate blankets", "AddBlankets", **given) == [("Northgate", 36)]
    assert written_by("Add blankets to Northgate, 36%", "AddBlankets", **given) == []
    assert written_by("Add blankets to 36 Northgate", "AddBlankets", **given) == []


def test_a_hedge_is_not_taken_for_a_slip(written_by):
    assert (
        written_by("Add 4 to Northgate later", "AddBlankets", shelter="Northgate", amount=4) == []
    )


def test_a_text_is_not_cut_where_it_reads_like_a_request(written_by):
    text = "Ida. Show her round"
    assert written_by(f"Unblock the donor: {text}", "Unblock", donor=text) == [(text, None)]


def test_a_withdrawal_is_no_answer(written_by):
    assert written_by(["Unblock a donor", "never mind"], "Unblock", donor="never mind") == []
