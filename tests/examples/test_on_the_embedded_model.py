import pytest

from deskhand import Deskhand
from deskhand.starter.demo import demo_draft
from tests.support.missing import do_without

pytestmark = pytest.mark.embedded


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    demo_draft().write(folder := tmp_path_factory.mktemp("demo"))
    with Deskhand.open(folder) as opened:
        yield opened


def ask(desk, message, agent=None, user="maya"):
    result = desk.ask(message, user=user, agent=agent)
    if result.error and "No embedded model" in result.error["message"]:
        do_without(result.error["message"])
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


def test_a_chart_holds_the_numbers_of_its_table(desk):
    answer = ask(desk, "Chart the sales by month").output
    [line] = desk.artifact(answer["artifacts"][0]["id"])["content"]["data"]
    assert line["y"] == [
        row["Sales"] for row in desk.call("SalesByMonth", user="maya").output["rows"]
    ]


def test_a_single_action_answers(desk):
    [table] = ask(desk, "What is running low?", user="walt").output["tables"]
    assert {row["Item"] for row in table["rows"]} == {"Decaf Beans", "Salted Butter", "Cup Lids"}


def test_a_plan_repeats_a_step_for_each_row(desk):
    message = "Show who is on hold, then list the unpaid invoices of each"
    _, invoices = ask(desk, message, user="fiona").output["tables"]
    assert {row["Customer"] for row in invoices["rows"]} == {"Fox and Fig", "Quayside Grill"}
    assert all(row["Owed"] > 0 for row in invoices["rows"])


def test_a_directed_grandchild_takes_its_steps_for_one_customer(desk):
    answer = ask(desk, "Review the account of Juniper Cafe", user="fiona").output
    account, _, unpaid = answer["tables"]
    assert account["rows"][0]["Customer"] == "Juniper Cafe"
    assert answer["outputs"]["owed"] == pytest.approx(sum(row["Owed"] for row in unpaid["rows"]))


def test_a_segment_is_found_by_name_and_counted_among_the_users_customers(desk):
    [table] = ask(desk, "Count the customers in Spring Offer").output["tables"]
    [expected] = desk.call(
        "Clientele.get_segment", {"segment": "Spring Offer"}, user="maya"
    ).output["rows"]
    assert expected["customers"] in table["rows"][0].values()
