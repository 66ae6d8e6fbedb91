"""What a small model is told of an action that has no examples, and what is kept of its reply."""

import json

import pytest

from deskhand.testing import ScriptedModel, say

TOOLS = """
from decimal import Decimal
from typing import Annotated


def quote(
    plan: Annotated[str, "The tariff's code."],
    rate: Decimal | None = None,
    percent_off: Decimal | None = None,
    years: int | None = None,
    days: int | None = None,
    start: str | None = None,
) -> str:
    '''Quotes a plan.'''
    return "Quoted."
"""
DEFINITIONS = """
{kind: python, name: Quote, function: "tools:quote", writes: false}
---
{kind: agent, name: Assistant, tools: [Quote]}
"""


def asked(office, message, written):
    office.write(TOOLS, "tools.py").write(DEFINITIONS)
    decision = say(json.dumps({"action": "Quote", "input": written}))
    with ScriptedModel(decision, decoding="constrained") as model:
        return office.open(model).ask(message), model.requests[0]


def test_the_model_reads_the_inputs_descriptions_and_tries_the_required_ones(office):
    result, request = asked(office, "Quote me something", {"plan": "Gold"})
    assert "plan: The tariff's code." in request.messages[0].text
    assert request.reply_schema["anyOf"][0]["properties"]["input"]["required"] == ["plan"]
    assert "I still need: plan" in result.waiting["text"]


@pytest.mark.parametrize(
    ("message", "written", "kept"),
    [
        ("Quote ab12 at 5%", {"rate": 0.05, "percent_off": 0.05}, {"rate": 0.05}),
        ("Quote ab12 for the next 3 years", {"years": 3, "days": 3}, {"years": 3}),
        ("Quote ab12 on 2 May 2031", {"start": "2031-05-02"}, {"start": "2031-05-02"}),
        ("Quote ab12 on 2 May 2031", {"start": "2031-05-03"}, {}),
        ("Quote ab12 for a decade", {"years": 10, "days": 7}, {"years": 10}),
        ("Quote ab12 at -$40", {"rate": -40}, {"rate": -40}),
    ],
)
def test_a_value_is_kept_in_another_spelling_or_its_own_unit(office, message, written, kept):
    result, _ = asked(office, message, {"plan": "ab-12"} | written)
    assert result.output["calls"][0]["input"] == {"plan": "ab-12"} | kept
