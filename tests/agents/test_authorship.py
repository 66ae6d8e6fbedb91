import pytest

from deskhand.agents.conversations import Conversations
from deskhand.agents.recap import recap
from deskhand.app import visitor_of
from deskhand.runs.feedback import Feedback
from deskhand.runs.paging import Page
from deskhand.runs.state import State
from deskhand.testing import ScriptedModel, call, say
from tests.support.billing import Billing

DEFINITIONS = """
{kind: retrieve, name: Customers, description: Lists customers., table: customer}
---
{kind: prompt, name: Slogan, description: Writes a slogan., user: Write a slogan.}
---
kind: agent
name: Clerk
description: Knows the customers.
parents: Assistant
tools: [Customers, Slogan]
outputs: {":plotly:": {}}
"""


def recap_of(desk, result):
    rita = visitor_of(desk, "rita")
    return recap(rita.services[State], rita.principal, result)


def passages(desk, result):
    return [(each["text"], each["by_model_of"]) for each in recap_of(desk, result)["passages"]]


@pytest.fixture
def shop(office, sqlite_db):
    Billing(office, sqlite_db)
    return office.write(DEFINITIONS)


def test_a_childs_reply_is_its_models_and_a_remark_beside_it_is_not(shop):
    shop.write(
        "{kind: sql, name: Names, source: db, query: SELECT first_name FROM customer}", "n.yaml"
    )
    shop.write(DEFINITIONS.replace("[Customers,", "[Names,"))
    desk = shop.open(ScriptedModel(call("Names") + say("no"), say(" *Two* of\n\nthem.\n")))

    result = desk.ask("Chart the names", user="rita")

    assert passages(desk, result) == [
        ("*Two* of\n\nthem.", "Clerk"),
        ("There is no chart, since these rows hold no numbers to draw.", None),
    ]


def test_what_the_runtime_says_for_a_small_model_is_not_the_models(shop):
    shop.write(DEFINITIONS.replace(", Slogan]", "]"))
    desk = shop.open(ScriptedModel(say('{"action": "Customers"}'), decoding="constrained"))

    result = desk.ask("List the customers", user="rita")

    assert passages(desk, result) == [("2 rows from Customers.", None)]


def test_a_prompts_text_and_rows_are_a_models(shop):
    turns = say("Buy now"), call("Slogan") + call("Customers"), say("Buy more"), say("There.")
    desk = shop.open(ScriptedModel(*turns))

    assert passages(desk, desk.call("Slogan", user="rita")) == [("Buy now", "Slogan")]
    asked = desk.ask("A slogan for the customers", agent="Clerk", user="rita")
    assert recap_of(desk, asked)["asked_a_model"] == ["Clerk", "Slogan"]


def test_names_recaps_and_feedback_on_a_postgresql_state(shop, postgres_db, monkeypatch):
    monkeypatch.setenv("DESKHAND_STATE_URL", postgres_db.url)
    desk = shop.open(ScriptedModel(say("Hello.")))
    result, rita = desk.ask("Hi", user="rita"), visitor_of(desk, "rita")
    feedback = Feedback(rita.services[State], rita.principal)

    feedback.give(result.run, "up", "")
    feedback.give(result.run, "down", "Curt")
    rita.services[Conversations].rename(result.conversation, "rita", "Greetings")

    assert passages(desk, result) == [("Hello.", "Clerk")]
    assert [each["comment"] for each in feedback.page(Page(5), None, "down")["items"]] == ["Curt"]
    assert len(rita.services[Conversations].page("rita", Page(5), "greet")["items"]) == 1
