import pytest

from deskhand.testing import ScriptedModel, call, say


@pytest.mark.parametrize(
    ("turns", "complaint"),
    [
        ([], "Request 1: the script has no more turns"),
        ([say("Hi."), say("Bye.")], "1 scripted turns were never asked for"),
        ([call("Missing")], "the script calls Missing, and the actions on offer are"),
        ([say("Hi.").expecting("Goodbye")], "it does not hold 'Goodbye'"),
    ],
)
def test_any_surprise_fails_the_test(office, turns, complaint):
    office.write("{kind: agent, name: Assistant}")
    with pytest.raises(AssertionError, match=complaint), ScriptedModel(*turns) as model:
        office.open(model).ask("Hello")
