"""YAML, the keys of every kind, segment rules and plans."""

import json
import shutil
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.parsers.fuzzing import Fuzzer, Round
from benchmarks.parsers.mutation import odd_text
from deskhand.agents.reasoning.plan_check import check_plan
from deskhand.agents.reasoning.plan_steps import resolved, steps_in
from deskhand.connectors.audiences.audience import Audience
from deskhand.connectors.audiences.operations import get_segment
from deskhand.connectors.audiences.seen import Seen
from deskhand.core.loader import load_workspace
from deskhand.core.problems import InvalidWorkspace, Problem
from deskhand.core.values import from_text
from deskhand.core.yaml_files import read_documents
from deskhand.core.yaml_values import Unreadable
from tests.connectors.audiences.club import audience

_EVERY_KIND = Path(__file__).parents[1] / "leaks" / "workspace"
_YAML = """\
kind: &k workflow # A comment
steps:
  - &first {id: a, n: [1, 00501, 1.5e3, ~, true, 2031-01-01], "b": 'it''s \\u00e9'}
  - <<: *first
    text: >-
      Folded
      lines
---
? k
: |
  ${a}
"""
_OF_YAML = ("&k ", "*k", "!!int ", "!x ", "<<: ", "\n---\n", "\n...\n", "%YAML 1.3\n", "%TAG ! a\n")
_TESTS = (
    {"attribute": "city", "is": ["Leeds", "O'Hara"]},
    {"attribute": "city", "contains": "%_"},
    {"attribute": "age", "at_least": 18, "below": 65},
    {"attribute": "joined", "above": "2031-03-01"},
    {"attribute": "active", "is_not": True},
    {"attribute": "income", "is_empty": True},
    {"behaviour": "purchase", "older_than": "3 hours", "sum": "amount", "at_most": 0.3},
    {"behaviour": "purchase", "where": {"field": "made", "at_most": "2031-05-30"}, "is": [1, 2]},
)


def yaml(one: Round) -> None:
    """JSON is YAML, and reads as the value that was written."""

    def read(text: str) -> list[Any]:
        return _documents_in(one.club.file("a.yaml", text))

    value = {odd_text(one.chance): [odd_text(one.chance), {"a": None}, -(2**70), 0.25, False]}
    assert one.valid(read, json.dumps(value, indent=one.chance.choice((None, 1)))) == [value]
    one.mutant(read, one.mutate.text(_YAML, _OF_YAML))


def _documents_in(path: Path) -> list[Any]:
    problems: list[Problem] = []
    try:
        documents = [each.data for each, _ in read_documents(path, path.name, problems)]
    except Unreadable as error:
        problems.append(Problem(path.name, error.line, error.message))
    if problems:
        raise InvalidWorkspace(problems)
    return documents


def kinds(one: Round) -> None:
    """Only the loader's checks are run, so that nothing connects to a mutated address."""
    folder = one.club.folder / ".every_kind"
    if not folder.exists():
        shutil.copytree(_EVERY_KIND, folder, ignore=shutil.ignore_patterns("*.yaml"))
    originals = _of_every_kind()
    places = one.chance.sample(range(len(originals)), 3)

    def load(changed: list[Any]) -> None:
        documents = dict(enumerate(originals)) | dict(zip(places, changed, strict=True))
        (folder / "all.yaml").write_text(
            "".join(f"---\n{json.dumps(e)}\n" for e in documents.values())
        )
        load_workspace(folder)

    one.mutant(load, [one.mutate.value(originals[at]) for at in places])


@cache
def _of_every_kind() -> list[Any]:
    return [each for path in sorted(_EVERY_KIND.glob("*.yaml")) for each in _documents_in(path)]


def segments(one: Round) -> None:
    """Each customer passes either a rule or its negation."""

    def sizes(rules: list[Any]) -> list[int]:
        named = [{"name": f"S{n}", "rules": each} for n, each in enumerate(rules)]
        one.club.check(json.loads(audience(*named)))
        admin = one.club.admin_now()
        seen = Seen(admin.workspace.get(Audience, "Club"), admin)
        return [get_segment(seen, {"segment": e["name"]})["rows"][0]["customers"] for e in named]

    rules = [_rule(one.chance, 2), {"not": {"segment": "S0"}}]
    assert sum(one.valid(sizes, rules)) == one.club.members
    for _ in range(3):
        one.mutant(sizes, one.mutate.value(rules))


def _rule(chance: Random, depth: int) -> dict[str, Any]:
    joint = chance.choice(("and", "or", "not", None)) if depth else None
    if joint == "not":
        return {joint: _rule(chance, depth - 1)}
    return {joint: [_rule(chance, depth - 1) for _ in range(2)]} if joint else chance.choice(_TESTS)


def plans(one: Round) -> None:
    """A reference gives the stored value, and what that holds is no reference."""
    admin, row = one.club.admin, {"id": 7, "city": odd_text(one.chance)}
    tools = {name: admin.workspace.actions[name] for name in ("Members", "Spent", "Data.query")}

    def inputs(plan: Any) -> list[Any]:
        steps = steps_in(from_text(json.dumps(plan), "The plan"))
        check_plan(admin, steps, tools, {})
        rows = {name: [row] for name in ("item", *(each.id for each in steps))}
        return [
            resolved(value, tools[step.action].inputs[name], rows)
            for step in steps
            for name, value in step.input.items()
        ]

    steps = [
        {"id": "all", "action": "Members"},
        {"id": "a", "action": "Spent", "input": {"members": "${all.id}", "note": "In ${all.city}"}},
        {"id": "b", "action": "Spent", "each": "all", "input": {"members": ["${item.ID}", 1]}},
        {"id": "c", "action": "Data.query", "input": {"sql": "SELECT 1"}},
    ]
    assert one.valid(inputs, {"steps": steps}) == [[7], f"In {row['city']}", [7, 1], "SELECT 1"]
    for _ in range(3):
        one.mutant(inputs, one.mutate.value({"steps": steps}))


FUZZERS = (
    Fuzzer("YAML", yaml, 30),
    Fuzzer("definitions", kinds, 4),
    Fuzzer("segment rules", segments, 3),
    Fuzzer("plans", plans, 15),
)
