"""How often an agent makes the right call of an action that has no examples, or rightly none.

    python -m benchmarks.calls DATA

DATA holds `bfcl`: the Berkeley Function Calling Leaderboard's `simple_python` and `irrelevance`
sets, version 4. Each case's function becomes a read-only `python` action, which is an agent's only
tool. The model is the embedded one unless DESKHAND_MODEL names another.
"""

import json
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.samples import define, parser_for, sample
from deskhand import Deskhand
from deskhand.core.problems import InvalidWorkspace

Json = dict[str, Any]

TYPES = {"float": "decimal", "dict": "object", "any": "string"}
ANNOTATIONS = {
    "string": "str",
    "integer": "int",
    "decimal": "float",
    "boolean": "bool",
    "object": "dict",
}
LEFT_OUT = ""


def declared(schema: Json, *, required: bool = True) -> Json:
    """Without its default, which the set gives in whatever type, and no call has to state."""
    said = {"description": schema.get("description", ""), "required": required}
    if schema["type"] in ("array", "tuple"):
        entry = declared(schema.get("items", {"type": "string"}))
        return entry | said | {"type": f"{entry['type']}[]"}
    said["type"] = TYPES.get(schema["type"], schema["type"])
    said |= {"options": schema["enum"]} if "enum" in schema else {}
    return said | ({"fields": fields_of(schema)} if schema.get("properties") else {})


def fields_of(schema: Json) -> Json:
    needed = schema.get("required", ())
    return {n: declared(each, required=n in needed) for n, each in schema["properties"].items()}


def annotation(type_name: str) -> str:
    if type_name.endswith("[]"):
        return f"list[{annotation(type_name[:-2])}]"
    return ANNOTATIONS[type_name]


def outcome_of(case: Json) -> tuple[str, Json]:
    """Whether it `called`, `asked` for a value or did `nothing`, and the call's input."""
    function = case["function"][0]
    name, inputs = function["name"].replace(".", "_"), fields_of(function["parameters"])
    action = {"kind": "python", "name": name, "function": "tools:tool", "writes": False}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        parameters = ", ".join(f"{n}: {annotation(each['type'])}" for n, each in inputs.items())
        (folder / "tools.py").write_text(f"def tool({parameters}):\n    return 'Done.'\n")
        define(
            folder,
            action | {"description": function["description"], "inputs": inputs},
            {"kind": "agent", "name": "Helper", "description": "Helps.", "tools": [name]},
        )
        with Deskhand.open(folder) as desk:
            result = desk.ask(case["question"][0][0]["content"], agent="Helper")
    if result.status == "waiting":
        return "asked", {}
    calls = result.output.get("calls")
    return ("called", calls[-1]["input"]) if calls else ("nothing", {})


def is_accepted(given: Json, accepted: Json) -> bool:
    """The set lists each input's right values, with an empty text where it may be left out."""
    return given.keys() <= accepted.keys() and all(
        any(is_same(given.get(name, LEFT_OUT), each) for each in values)
        for name, values in accepted.items()
    )


def is_same(value: Any, right: Any) -> bool:
    if isinstance(right, dict):
        return isinstance(value, dict) and is_accepted(value, right)
    if isinstance(right, list):
        is_as_long = isinstance(value, list) and len(value) == len(right)
        return is_as_long and all(map(is_same, value, right))
    if isinstance(right, str):
        return isinstance(value, str) and _bare(value) == _bare(right)
    return bool(value == right)


def _bare(text: str) -> str:
    """The leaderboard compares text without case, spaces and these marks."""
    return re.sub(r"[-\s,./_*^]", "", text.casefold()).replace('"', "'")


def lines_of(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def judged(case: Json, answers: Json) -> str:
    try:
        outcome, given = outcome_of(case)
    except InvalidWorkspace:  # Such as for an input whose name begins with `user_`.
        outcome, given = "refused", {}
    if outcome == "called" and case["id"] in answers:
        outcome = "right" if is_accepted(given, answers[case["id"]]) else "wrong"
    print(f"{case['id']:20} {outcome:8} {json.dumps(given)}", flush=True)
    return outcome


def main() -> None:
    wanted = parser_for(__doc__, size=60).parse_args()
    folder = wanted.data / "bfcl"
    answers = {
        each["id"]: next(iter(each["ground_truth"][0].values()))
        for each in lines_of(folder / "possible_answer/BFCL_v4_simple_python.json")
    }
    for name in ("simple_python", "irrelevance"):
        cases = sample(lines_of(folder / f"BFCL_v4_{name}.json"), lambda c: c["id"], wanted)
        outcomes = Counter(judged(case, answers) for case in cases)
        print(f"{name}, of {len(cases)}: {dict(outcomes.most_common())}")


if __name__ == "__main__":
    main()
