import os

import pytest

from deskhand import Deskhand
from deskhand.starter.demo import demo_draft

pytestmark = pytest.mark.embedded


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    demo_draft().write(folder := tmp_path_factory.mktemp("demo"))
    with Deskhand.open(folder) as opened:
        yield opened


def ask(desk, message, agent=None):
    result = desk.ask(message, user="maya", agent=agent)
    if result.error and "No embedded model" in result.error["message"]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(result.error["message"])
    return result


def test_a_misspelt_customers_orders_come_after_one_choice(desk):
    waiting = ask(desk, "Show the orders of Junipr Caffe")
    first = waiting.waiting["options"][0]
    [table] = desk.answer(waiting.run, choose=first["key"], user="maya").output["tables"]
    assert {row["Customer"] for row in table["rows"]} == {"Juniper Cafe"}


def test_a_handbook_question_is_answered_with_its_citation(desk):
    answer = ask(desk, "How soon must damaged goods be reported?", "Policies").output
    [citation] = answer["citations"]
    assert "within 3 working days" in answer["text"]
    assert citation["file"] == "returns.md"
    assert citation["section"].endswith("Damaged or wrong items")
