from playwright.sync_api import expect

from deskhand.testing import ScriptedModel, say
from tests.console.visiting import audit


def test_a_builder_keeps_a_run_as_a_test_and_as_an_example(demo, console):
    decision = say('{"action": "ListCustomers", "input": {"city": "Leeds"}}')
    desk = console.serve(ScriptedModel(decision, decoding="constrained")).desk
    run = desk.ask("Which customers are in Leeds?", user="maya").run
    maya = console.open(f"/traces/{run}", "maya")
    expect(maya.get_by_role("link", name="Result")).to_be_visible()
    expect(maya.get_by_role("button", name="Save as a test…")).to_have_count(0)

    page = console.open(f"/traces/{run}", "admin")
    page.get_by_role("button", name="Save as a test…").click()
    page.get_by_role("button", name="Save the test").click()
    expect(page.get_by_role("dialog")).to_contain_text("Copper Kettle")
    audit(page, "trace-saved-as-a-test")
    [file] = demo.folder.glob(f"evals/*-{run[:8]}.yaml")
    assert [each.status for each in desk.evaluate(file, replay=True).cases] == ["passed"]
    page.get_by_role("button", name="Done").click()

    page.get_by_role("button", name="Use as an example…").click()
    page.get_by_label("Request").fill("Who do we serve in Leeds?")
    audit(page, "trace-as-an-example")
    page.get_by_role("button", name="Add the example").click()
    expect(page.get_by_role("dialog")).to_contain_text("examples of ListCustomers, in sales.yaml")
    assert "Who do we serve in Leeds?" in (demo.folder / "sales.yaml").read_text()
