from deskhand.testing import ScriptedModel, call, fail, say
from tests.support.workspaces import failure_of


def talk(desk, *messages):
    conversation = None
    for message in messages:
        result = desk.ask(message, user="mia", conversation=conversation)
        conversation = result.conversation
    return result


def test_memory_drops_whole_exchanges(garage):
    exchange = [call("CountOwners") + call("ListRepairs"), call("CountOwners"), say("There.")]
    with ScriptedModel(*exchange * 3, say("Bye.")) as model:
        talk(garage.open(model), "first", "second", "third", "fourth")
    messages = model.requests[-1].messages
    assert [each.text for each in messages if each.role == "user"] == ["second", "third", "fourth"]
    assert messages[1].role == "user"
    calls = [one for each in messages for one in each.calls]
    assert [each.answers for each in messages if each.role == "tool"] == calls


def test_a_conversation_is_named_and_carries_on_in_another_desk(garage):
    with ScriptedModel(say("Noted."), say("Blue.").expecting("My van is blue", "Noted.")) as model:
        first = garage.open(model).ask("My van is blue", user="mia")
        desk = garage.open(model)
        assert desk.ask("Its colour?", user="mia", conversation=first.conversation).status == "done"
    (listed,) = desk.conversations(user="mia")
    assert (listed["conversation"], listed["name"]) == (first.conversation, "My van is blue")


def test_nobody_carries_on_anothers_conversation(garage):
    with ScriptedModel(say("Noted.")) as model:
        desk = garage.open(model)
        conversation = desk.ask("Private", user="mia").conversation
        for other in ("leo", "admin"):
            result = desk.ask("What was that?", user=other, conversation=conversation)
            assert failure_of(result)[0] == "unknown_conversation"


def test_a_conversation_too_long_for_the_window_forgets_its_start(garage):
    too_long = fail("Too long.", "prompt_too_long")
    with ScriptedModel(say("1"), say("2"), too_long, say("3")) as model:
        assert talk(garage.open(model), "one", "two", "three").output["text"] == "3"
    assert [each.text for each in model.requests[-1].messages[1:]] == ["two", "2", "three"]


def test_a_message_too_long_for_the_window_says_so(garage):
    with ScriptedModel(fail("Too long.", "prompt_too_long")) as model:
        assert failure_of(talk(garage.open(model), "one")) == ("prompt_too_long", "Too long.")


def test_a_write_is_remembered_where_the_model_failed_after_it(garage):
    move = call("SetTown", {"owner": 1, "town": "Alta"})
    with ScriptedModel(move, fail("Down."), say("Yes.").expecting("Alta", "stopped")) as model:
        assert talk(garage.open(model), "Move them", "Did it work?").output["text"] == "Yes."
