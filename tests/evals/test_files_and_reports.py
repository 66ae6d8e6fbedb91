"""Mistakes in files of cases, the choice of models, and what the command reports."""

import json
from xml.etree import ElementTree

import pytest

from deskhand import Deskhand, DeskhandError
from deskhand.llm.messages import ModelReply
from deskhand.testing import ScriptedModel, say
from tests.evals.shop import selling

MISTAKEN = """
    cases:
      - {ask: Hi, expcet: {}}
      - {ask: Hi, call: Items, expect: {}}
      - {ask: Hi, now: tomorrow, expect: {}}
      - {ask: Hi, expect: {rows: }}
    ---
    as: clio
    cases:
      - call: Itemz
        expect:
          rows: {sql: SELECT cost FROM items, as: cleo}
          changes:
            - {table: item, operation: create}
            - {table: items, operation: update, values: {stok: 1}}
          output: {text: {$contain: a}}
    ---
    - ask: Hi
    ---
    cases:
      - ask: What: now
"""


def test_every_mistake_has_its_line_and_none_upsets_the_workspace(shop):
    with pytest.raises(DeskhandError) as raised:
        shop.evaluate(MISTAKEN)
    expected = {
        2: "Unknown key 'expcet'. Did you mean 'expect'?",
        3: "Give either `ask`",
        4: "'now' must be like 2026-03-31",
        5: "'rows' is empty",
        7: "Did you mean 'cleo'?",
        9: "There is no action 'Itemz'. Did you mean 'Items'?",
        11: "cost",
        13: "There is no table 'item'. Did you mean 'items'?",
        14: "items has no field 'stok'. Did you mean 'stock'?",
        15: "Did you mean '$contains'?",
        17: "A file of cases has the key `cases`",
        20: "Put the value in double quotes.",
    }
    found = {each.line: str(each) for each in raised.value.problems}
    assert found.keys() == expected.keys()
    for line, part in expected.items():
        assert found[line].startswith(f"evals/cases.yaml:{line}: ")
        assert part in found[line]
    assert shop.office.problems() == []


def test_cases_outside_their_folder_get_advice_and_run_when_named(shop):
    shop.office.write("cases: [{call: Items, expect: {rows: 3}}]", "mine.yaml")
    [advice] = [each for each in Deskhand.check(shop.office.folder) if each.file == "mine.yaml"]
    assert advice.advice
    assert "looks for cases in evals/" in advice.message
    desk = shop.office.open()
    assert [each.status for each in desk.evaluate("mine.yaml").cases] == ["passed"]
    wrong_calls = {
        "There are no cases in": {},
        "There is no channel 'next'": {"models": "@next"},
        "repeated 1 to 100 times": {"repeat": 0},
        "A replay asks no model": {"replay": True, "models": "fast"},
    }
    for cause, options in wrong_calls.items():
        with pytest.raises(DeskhandError, match=cause):
            desk.evaluate(**options)


def test_a_case_passes_only_if_every_repeat_does(shop):
    cases = """
        cases:
          - {ask: Tea?, tags: steady, expect: {says: yes}}
          - {ask: Jam?, expect: {says: yes}}
          - {ask: Salt?, expect: {}}
    """
    with ScriptedModel(say("Yes"), say("Yes"), say("Yes"), say("No")) as model:
        report = shop.evaluate(cases, model, repeat=2, only=["steady", "jam"])
    [total] = report.totals
    assert [total[key] for key in ("passed", "failed", "unsteady", "model_calls")] == [1, 1, 1, 4]
    assert total["tags"] == {"steady": {"passed": 1, "failed": 0, "skipped": 0}}
    assert [(each.name, each.passes) for each in report.failed] == [("Jam?", 1)]


def test_two_channels_are_compared_with_their_tokens_and_cost(shop, monkeypatch):
    async def own_name(client, request, on_text):
        return ModelReply(text=client.name, input_tokens=1000, output_tokens=10)

    monkeypatch.setattr("deskhand.llm.hosted.client.HostedClient.complete", own_name)
    models = """
        {kind: model, name: old, provider: openai, id: old, price: {input: 1, output: 100}}
        ---
        {kind: model, name: new, provider: openai, id: new}
        ---
        {kind: alias, name: standard, stable: old, preview: new}
    """
    shop.office.write(models, "models.yaml")
    cases = "cases: [{ask: Who?, expect: {says: new}}, {ask: Any?, expect: {}}]"
    report = shop.evaluate(cases, models=["@stable", "@preview", "old"])
    figures = [
        [t[key] for key in ("model", "passed", "input_tokens", "cost")] for t in report.totals
    ]
    assert figures == [
        ["@stable", 1, 2000, 0.004],
        ["@preview", 2, 2000, None],
        ["old", 1, 2000, 0.004],
    ]
    [difference] = report.differences
    assert difference["name"] == "Who?"
    assert difference["passes"] == {"@stable": 0, "@preview": 1, "old": 0}


def test_the_command_prints_each_case_writes_junit_and_exits_by_the_passes(shop, tmp_path):
    cases = f"""
        cases:
          - {{name: "<Lists> \\e[31m", call: Items, expect: {{rows: 3}}}}
          - {{{selling(1, "")}}}
          - {{ask: Needs a model, expect: {{}}}}
    """
    office, junit = shop.office.write(cases, "evals/cases.yaml"), tmp_path / "out/junit.xml"
    ended = office.command("eval", "--replay", "--traces", "--junit", junit)
    assert ended.returncode == 1
    for part in (
        "pass  <Lists> \\x1b[31m",
        "evals/cases.yaml:3: Not asked for: update of items",
        "commit db",
        "1 of 2 passed, 1 skipped, 2 changed unasked.",
    ):
        assert part in ended.stdout
    [suite] = ElementTree.parse(junit).getroot()
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert [[part.tag for part in each] for each in suite] == [[], ["failure"], ["skipped"]]
    ended = office.command("eval", "--replay", "--at-least", "50", "--json")
    assert (ended.returncode, json.loads(ended.stdout)["totals"][0]["unasked_writes"]) == (0, 2)
