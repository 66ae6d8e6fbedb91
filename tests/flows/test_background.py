import json

from deskhand.testing import ScriptedModel, call, say
from tests.support.depot import told
from tests.support.workspaces import failure_of, rows_of

AGENTS = """
{kind: agent, name: Office, description: Knows all., parents: Assistant, tools: [Parts]}
---
{kind: agent, name: Buyer, description: Buys., parents: Office, tools: [Order]}
---
{kind: agent, name: Counter, description: Counts., parents: Buyer, tools: [Parts]}
---
{kind: python, name: HandOver, function: "handing:hand_over"}
"""
HANDING = """
from deskhand import Handle


def hand_over(desk: Handle) -> dict:
    return desk.queue("Buyer", {"message": "Buy from Python"})
"""


def test_a_queued_agent_has_its_own_tools_does_one_task_and_closes(depot):
    depot.office.write(AGENTS).write(HANDING, "handing.py")
    depot.flow("- {id: job, queue: Buyer, instruction: 'Buy a ${part}'}", "{part: {}}")
    script = [call("Order", {"part": "Cog"}).expecting("Buy a Cog"), say("Bought.")]
    with ScriptedModel(*script, say("No.").expecting("Buy from Python")) as model:
        desk = depot.open(model)
        job = desk.call("Flow", {"part": "Cog"}, user="cleo").output
        [opened] = desk.conversations(user="cleo")
        assert (opened["type"], opened["closed"], depot.ordered()) == ("automation", False, [])
        desk.catch_up()
        assert {tool.name for tool in model.requests[0].tools} == {"Order", "Counter"}
        from_python = desk.call("HandOver", user="cleo").output
        desk.catch_up()
    assert [desk.result(each["run"]).output["text"] for each in (job, from_python)] == [
        "Bought.",
        "No.",
    ]
    assert [each["closed"] for each in desk.conversations(user="cleo")] == [True, True]
    refused = desk.ask("And another", conversation=job["conversation"], user="cleo")
    assert (failure_of(refused)[0], depot.ordered()) == ("closed", ["Cog"])
    first = desk.notifications(user="cleo")[-1]
    assert (first["text"], first["conversation"]) == ("Buyer is done.", job["conversation"])
    listed = depot.office.command("notifications", "--as", "cleo", "--json")
    assert json.loads(listed.stdout)["notifications"][-1]["link"] == f"/runs/{job['run']}"


def test_a_background_agent_that_needs_input_notifies_and_takes_the_answer(depot):
    depot.office.write(AGENTS).write(HANDING, "handing.py")
    with ScriptedModel(call("Order"), say("Bought.")) as model:
        desk = depot.open(model)
        job = desk.start("Buyer", {"message": "Buy one"}, user="cleo")
        desk.catch_up()
        assert told(desk, "cleo") == ["Buyer waits for an answer."]
        assert desk.ask("Cog", conversation=job.conversation, user="cleo").run == job.run
    assert (desk.result(job.run).status, depot.ordered()) == ("done", ["Cog"])


def test_a_workflow_that_queues_itself_is_stopped(depot):
    desk = depot.flow("- {id: again, queue: Flow}").open()
    desk.call("Flow")
    desk.catch_up()
    last, *earlier = desk.runs(limit=50)
    assert (last["error"]["code"], len(earlier)) == ("too_deep", 20)


def test_an_agent_finds_a_workflow_and_starts_it(depot):
    depot.flow("- {id: a, call: Order, with: {part: '${part}'}}", "{part: {}}", "RestockShelf")
    depot.flow("- {id: a, notify: Welcome}", name="OnboardEmployee")
    depot.office.write(
        """
        {kind: workflow_finder, name: Workflows}
        ---
        {kind: agent, name: Clerk, description: Runs workflows., tools: Workflows}
        ---
        {kind: role, name: people, actions: [Workflows, OnboardEmployee]}
        ---
        {kind: user, name: pia, roles: people}
        """
    )
    start = {"workflow": "RestockShelf", "input": {"part": "Cog"}}
    script = [
        call("Workflows.search", {"text": "inventory is running out"}),
        call("Workflows.start", start).expecting("part (string)"),
        say("Started."),
    ]
    with ScriptedModel(*script) as model:
        desk = depot.open(model)
        found = desk.ask("We are out of cogs", agent="Clerk", user="cleo").output["tables"][0]
    assert [row["name"] for row in found["rows"]] == ["RestockShelf", "OnboardEmployee"]
    assert depot.ordered() == ["Cog"]
    assert len(rows_of(desk.call("Workflows.search", user="pia"))) == 1
    assert failure_of(desk.call("Workflows.start", start, user="pia"))[0] == "unknown_action"
