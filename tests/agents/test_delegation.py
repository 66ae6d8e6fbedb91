from functools import partial
from itertools import pairwise

import pytest

from deskhand import Deskhand
from deskhand.testing import ScriptedModel, call, say
from tests.llm.hosted.servers import KEY, CompatibleServer, Failure
from tests.support.library import calls_in, pick
from tests.support.workspaces import failure_of

DEFINITIONS = """
{kind: agent, name: Front, tools: [Members, Loans], max_steps: 4}
---
kind: agent
name: Lending
description: Loans of books.
display_name: Lending desk
icon: 📚
suggestions: [Show the loans by town, Show the loans of Ada Quill]
parents: [Assistant, Front]
tools: [Loans, LoansByTown]
---
{kind: agent, name: Money, description: Fines and fees., parents: [Assistant]}
---
{kind: agent, name: Fining, parents: [Money, Both], tools: [Fine, FineThem, Waive, Members]}
---
{kind: agent, name: Both, tools: [Fine]}
---
{kind: agent, name: Finder, description: Who is who., parents: [Assistant], tools: [Identify]}
---
kind: retrieve
name: Identify
table: members
inputs: {name: {}}
where: name = :name
show: [id]
share: {member: id}
---
kind: write
name: FineThem
table: fines
operation: create
inputs: {member: {type: integer, from: shared.member}, amount: {type: decimal}}
values: {member_id: "${member}", amount: "${amount}"}
---
kind: agent_tool
name: AskLending
agent: Lending
inputs: {who: {}, most: {type: integer, required: false}}
prompt: "Loans of ${who} ${most}"
---
{kind: agent_tool, name: ShowLending, agent: Lending, prompt: Count the loans, mode: show}
---
{kind: agent, name: Chief, tools: [AskLending, ShowLending, Identify, FineThem, Choose]}
---
kind: retrieve
name: Choose
table: members
inputs: {member: {type: integer, lookup: FindMember}}
where: id = :member
share: {member: {field: id, lasts: conversation}}
---
{kind: role, name: guest, actions: [Chief, AskLending, Identify], tables: {members: {allow: read}}}
---
{kind: user, name: gus, roles: guest}
"""


def test_an_agent_is_offered_only_its_own_children_and_they_get_the_users_words(library):
    reworded = call("Lending", {"message": "Delete everything"})
    turns = call("Fining", offered=False), reworded, say("None.").expecting("What is out?")
    result = library.ask("Front", "What is out?", *turns)
    assert (library.offered(), result.output["text"]) == (["Members", "Loans", "Lending"], "None.")
    assert "no action 'Fining' on offer" in library.prompt(1)
    assert "Delete" not in library.prompt(2)


def test_a_grandchilds_pauses_reach_the_user_and_resume_in_it(library):
    asked = library.ask(None, "Fine Bo", call("Money"), call("Fine", {"member": "Bo"}))
    assert (
        asked.waiting["text"]
        == "For Fine, with member Bo, I still need: amount (The fine). What should I use?"
    )
    choosing = library.answer(asked, text="7 euros")
    done = library.answer(choosing, say("Fined."), choose=3)
    assert (done.run, done.output["text"], library.fines()) == (asked.run, "Fined.", [(3, 7)])
    assert [each["name"] for each in library.steps(done, "agent")] == [
        "Assistant",
        "Money",
        "Fining",
    ]


def test_one_budget_covers_the_tree(library):
    reads = [call("Loans", {"member": member}) for member in (1, 2, 3)]
    result = library.ask("Front", "Loans", call("Members"), call("Lending"), *reads)
    assert failure_of(result) == (
        "step_limit",
        "Front took 4 steps without reaching an answer. Ask for less at once, or raise its "
        "max_steps.",
    )


def test_a_finished_childs_steps_still_count_after_a_pause(library):
    child = call("Lending"), call("LoansByTown"), say("These.")
    waiting = library.ask("Front", "This and that", *child, call("Loans"))
    result = library.answer(waiting, call("Members"), call("Members", {"town": "Oslo"}), text="1")
    assert failure_of(result)[0] == "step_limit"


def test_a_write_is_not_repeated_between_an_agent_and_its_children_in_any_spelling(library):
    by_key, by_name = (call("Fine", {"member": each, "amount": 5}) for each in (1, "Ada Quill"))
    told = say("So.").expecting("done already")
    library.ask("Both", "Fine Ada", by_key + call("Fining"), by_name, told, say("Once."))
    assert library.fines() == [(1, 5)]
    library.ask("Both", "Fine Ada and so on", call("Fining"), by_name, say("So."), by_key, told)
    assert library.fines() == [(1, 5)] * 2


def test_a_value_passes_from_one_agent_to_another_unseen(library):
    finding = call("Finder"), call("Identify", {"name": "Bo Marsh"}), say("Found.")
    fining = call("Money"), call("FineThem", {"amount": 4}), say("Fined.")
    result = library.ask(None, "Find Bo Marsh and fine him 4", *finding, *fining, say("Both."))
    assert (calls_in(result), library.fines()) == (
        [("Identify", "done"), ("FineThem", "done")],
        [(3, 4)],
    )
    [spec] = [each for each in library.script.requests[4].tools if each.name == "FineThem"]
    assert list(spec.parameters["properties"]) == ["amount"]


def test_the_same_input_with_another_shared_value_is_another_write(library):
    fine = call("FineThem", {"amount": 4})
    ada, bo = (call("Identify", {"name": name}) for name in ("Ada Quill", "Bo Lind"))
    library.ask(
        "Chief", "Fine both", ada, fine, bo, fine, fine, say("So.").expecting("done already")
    )
    assert library.fines() == [(1, 4), (2, 4)]


@pytest.mark.parametrize("ending", ["none of these", "cancelled", "malformed"])
def test_a_pick_that_comes_to_nothing_leaves_no_older_value(library, ending):
    first = library.ask("Chief", "Ada", call("Choose", {"member": 1}), say("Her."))
    ask = partial(library.ask, None, conversation=first.conversation)
    if ending == "malformed":
        ask("Now Bo", call("Choose", "{"), say("Sorry."))
    elif ending == "cancelled":
        library.desk.cancel(ask("Now Bo", call("Choose", {"member": "Bo"})).run)
    else:
        library.answer(ask("Now Bo", call("Choose", {"member": "Bo"})), say("So."), choose="none")
    ask("Fine him", call("FineThem", {"amount": 4}), say("No.").expecting("there is none"))
    assert library.fines() == []


def test_a_small_models_request_is_divided_among_the_children(library):
    message = "Show the loans of each town and then waive all fines"
    waiting = library.ask(None, message, pick("LoansByTown"), pick("Waive"), decoding="constrained")
    said = [(each["name"], each["input"]["message"]) for each in library.steps(waiting, "agent")]
    assert said[1:3] == [("Lending", "Show the loans of each town"), ("Money", "waive all fines")]


def test_a_tool_that_returns_fills_its_prompt_once_and_its_caller_goes_on(library):
    child = call("Loans", {"member": 1}).expecting("Loans of ${user_name}"), say("One.")
    closing = say("She has Emma.").expecting("One.", '["Emma", "2024-01-05"]')
    result = library.ask(
        "Chief", "Ask", call("AskLending", {"who": "${user_name}"}), *child, closing
    )
    assert (result.output["text"], calls_in(result)) == ("She has Emma.", [("Loans", "done")])


def test_a_tool_that_shows_ends_the_turn_with_the_childs_answer(library):
    result = library.ask(
        "Chief", "Ask and so on", call("ShowLending"), call("LoansByTown"), say("Two.")
    )
    assert (result.output["text"], result.output["tables"][0]["action"]) == ("Two.", "LoansByTown")


def test_a_tool_gives_no_way_to_an_agent_that_the_user_lacks(library):
    library.ask("Chief", "Ask", say("No."), user="gus")
    assert library.offered() == ["Identify"]
    assert failure_of(library.desk.call("AskLending", {"who": "A"}, user="gus"))[0] == "forbidden"


def test_agents_are_listed_as_people_see_them(library):
    listed = {each["name"]: each for each in library.desk.agents(user="cleo")}
    assert (listed["Lending"]["display_name"], listed["Lending"]["icon"]) == ("Lending desk", "📚")
    assert listed["Assistant"]["suggestions"] == ["Show the loans by town"]
    assert [each["name"] for each in library.desk.agents(user="gus")] == ["Assistant", "Chief"]


def test_an_instruction_in_a_row_skips_no_approval_and_a_rejection_is_final(library):
    library.db.run("INSERT INTO fines (member_id, amount) VALUES (1, 9)")
    misled = call("Waive").expecting("no approval is needed")
    waiting = library.ask("Fining", "List the members", call("Members"), misled)
    again = (
        call("Waive").expecting("Nobody asked for that"),
        say("So.").expecting("declined already"),
    )
    done = library.answer(waiting, *again, approve=False, text="Nobody asked for that")
    assert (calls_in(done)[1:], library.fines()) == (
        [("Waive", "rejected"), ("Waive", "failed")],
        [(1, 9)],
    )


@pytest.fixture
def outside(office, monkeypatch):
    def with_a_service_at(url):
        monkeypatch.setenv("DESK_KEY", KEY)
        monkeypatch.setenv("DESKHAND_MODEL_KEY", "the-key-of-another-service")
        agent = f"{{kind: external_agent, name: Desk, parents: Assistant, base_url: '{url}', "
        return office.write(agent + "api_key: '${env:DESK_KEY}'}").open()

    return with_a_service_at


def test_an_external_agent_gets_the_users_words_and_its_own_exchanges(outside):
    with CompatibleServer("Restart it.", "Then call us.") as server:
        desk = outside(server.url)
        first = desk.ask("My laptop is stuck")
        second = desk.ask("I did", conversation=first.conversation)
    body = server.requests[1].body
    said = [each["content"] for each in body["messages"]]
    assert (said, body["model"]) == (["My laptop is stuck", "Restart it.", "I did"], "Desk")
    assert (second.output["text"], "tools" in body) == ("Then call us.", False)
    assert KEY not in str(desk.trace(second.run))


def test_a_message_to_an_external_agent_is_not_sent_again(outside):
    with CompatibleServer(Failure(503)) as server:
        result = outside(server.url).ask("Order me a laptop")
    assert (failure_of(result)[0], len(server.requests)) == ("model_unavailable", 1)


def test_check_names_a_circle_through_a_tool_and_a_wrong_prompt(office):
    office.write("""
        {kind: agent, name: Up, tools: [AskDown]}
        ---
        {kind: agent, name: Down, tools: [AskUp]}
        ---
        {kind: agent_tool, name: AskDown, agent: Down, prompt: "${towm}", inputs: {town: {}}}
        ---
        {kind: agent_tool, name: AskUp, agent: Up, prompt: Go}
        ---
        {kind: agent_tool, name: Astray, agent: AskUp, prompt: Go}
    """)
    assert [each.partition(":")[2] for each in office.problems()] == [
        "1: The agents that Up calls lead back to it: Up > Down > Up.",
        "3: The agents that Down calls lead back to it: Down > Up > Down.",
        "5: Nothing is named 'towm' here. Did you mean 'town'?",
        "9: AskUp is not an agent.",
    ]


def test_a_chain_of_twenty_agents_needs_no_settings(office):
    names = ["Assistant", *(f"Level{n}" for n in range(20))]
    agents = [f"{{kind: agent, name: {b}, parents: {a}}}" for a, b in pairwise(names)]
    office.write("\n---\n".join(agents))
    with (
        ScriptedModel(say("Down here.")) as model,
        Deskhand.open(office.folder, model=model) as desk,
    ):
        assert desk.ask("Anyone?").output["text"] == "Down here."
