import json

import pytest

from deskhand.testing import ScriptedModel, call, say
from tests.llm.hosted.servers import KEY, SERVERS, Call, Reply, signature
from tests.support.visits import offered

BOOK_MARIA = call("Book", {"person": "Maria Garcia"})


def ask(desk, **more):
    return desk.ask("Book a visit", agent="Reception", **more)


def test_a_model_is_asked_for_a_name_and_not_again_after_the_choice(visits):
    with ScriptedModel(BOOK_MARIA, say("Booked.")) as model:
        waiting = ask(visits.office.open(model))
        assert (offered(waiting), len(model.requests)) == ([3, 4, None], 1)
        done = visits.office.open(model).answer(waiting.run, choose=4)
    [book] = [tool for tool in model.requests[0].tools if tool.name == "Book"]
    assert book.parameters["properties"]["person"]["type"] == "string"
    assert (done.output["text"], done.conversation) == ("Booked.", waiting.conversation)
    assert (visits.booked(), done.usage["model_calls"]) == ([4], 2)


def test_a_write_in_the_same_turn_as_a_choice_is_made_once(visits):
    both = call("Book", {"person": "Robert Jones"}) + BOOK_MARIA
    with ScriptedModel(both, say("Booked.")) as model:
        desk = visits.office.open(model)
        waiting = ask(desk)
        assert len(waiting.receipts) == 1
        done = desk.answer(waiting.run, choose=3)
    assert (visits.booked(), len(done.output["receipts"])) == ([1, 3], 2)


def test_a_model_is_told_when_none_was_chosen(visits):
    with ScriptedModel(BOOK_MARIA, say("Then I won't.").expecting("No person was chosen")) as model:
        desk = visits.office.open(model)
        done = desk.answer(ask(desk).run, choose="none")
    assert (done.status, visits.booked()) == ("done", [])
    assert [each["status"] for each in done.output["calls"]] == ["rejected"]


def test_a_write_is_not_repeated_under_another_spelling(visits):
    spellings = "Robrt Jones", "Robert Jones", "1"
    first, second, third = (call("Book", {"person": each}) for each in spellings)
    with ScriptedModel(first, second, third, say("Booked.").expecting("done already")) as model:
        desk = visits.office.open(model)
        assert desk.answer(ask(desk).run, choose=1).status == "done"
    assert visits.booked() == [1]


def test_a_conversation_goes_on_while_a_run_waits_and_knows_what_that_has_done(visits):
    both = call("Book", {"person": "Robert Jones"}) + BOOK_MARIA
    meanwhile = say("Hello.").expecting("Robert Jones (Leeds)", "has not ended")
    with ScriptedModel(both, meanwhile, say("Booked."), say("Bye.")) as model:
        desk = visits.office.open(model)
        waiting = ask(desk)
        desk.ask("Hello", conversation=waiting.conversation)
        assert desk.answer(waiting.run, choose=3).output["text"] == "Booked."
        desk.ask("Bye", conversation=waiting.conversation)
    remembered = " ".join(message.text for message in model.requests[-1].messages)
    assert ("Booked." in remembered, "has not ended" in remembered) == (True, False)
    assert visits.booked() == [1, 3]


@pytest.mark.parametrize("provider", SERVERS, ids=lambda kind: kind.provider)
def test_a_calls_signature_goes_back_to_its_provider_after_a_pause(visits, provider):
    signed = signature("signed before the pause")
    book = Reply(
        calls=[Call("Book", '{"person": "Maria Garcia"}')], thinking="So.", signature=signed
    )
    with provider(book, "Booked.") as server:
        models = f"""
            kind: model
            name: Hosted
            provider: {server.provider}
            id: {server.model_id}
            base_url: {server.url}
            api_key: {KEY}
            ---
            {{kind: alias, name: standard, stable: Hosted}}
        """
        with visits.office.write(models, "models.yaml").open() as desk:
            waiting = ask(desk)
        done = visits.office.open().answer(waiting.run, choose=4)
    assert (done.status, visits.booked(), len(server.requests)) == ("done", [4], 2)
    assert json.dumps(server.requests[1].body).count(signed) == 1


@pytest.mark.parametrize(
    ("message", "action"), [("Show Robrt Jnes", "Show"), ("Book Robrt Jnes.", "Book")]
)
def test_a_name_that_a_small_model_mends_is_still_the_users_to_choose(visits, message, action):
    mended = say(json.dumps({"action": action, "input": {"person": "Robert Jones"}}))
    with ScriptedModel(mended, decoding="constrained") as model:
        result = visits.office.open(model).ask(message, agent="Reception")
    assert offered(result)[0] == 1
    assert result.waiting["text"] == "Which person do you mean by 'Robrt Jnes'?"
