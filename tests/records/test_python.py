import json

import pytest

from deskhand.core.loader import load_workspace
from tests.support.workspaces import Office, failure_of

CODE = '''
from __future__ import annotations

import asyncio
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal, NotRequired, Optional, TypedDict

from pydantic import BaseModel, Field

from deskhand import Refused


class Size(Enum):
    SMALL = "small"
    LARGE = "large"


@dataclass
class Line:
    sku: Annotated[str, "The article."]
    note: str | None
    quantity: int = 1
    tags: list[str] = field(default_factory=list)


class Order(BaseModel):
    lines: list[Line]
    discount: Decimal = Field(Decimal(0), ge=0, description="In percent.")


class Address(TypedDict):
    city: Annotated[str, "The town."]
    since: NotRequired[date]


def scalars(text: str, whole: int, ratio: float, money: Decimal, yes: bool, day: date,
            moment: datetime):
    """Shows what
    it was given.

    This part is for programmers.
    """
    return repr((text, whole, ratio, money, yes, day, moment))


def choices(
    maybe: Optional[int],
    size: Size = Size.SMALL,
    mode: Literal["air", "sea", None] = "sea",
    count: Annotated[int, "How many.", Field(gt=0, le=9)] = 5,
    days: Annotated[list[date], "When."] | None = None,
    amount: int | float = 0,
):
    return repr((maybe, size.name, mode, count, days, amount))


def nested(order: Order | None = None, addresses: list[Address] = (), extra: dict | None = None):
    return repr((order, addresses, extra))


def regional(text: str, region: str = "nowhere"):
    return f"{text} in {region}"


def returns(what: str):
    return {
        "nothing": None, "zero": 0, "numbers": [1, 2], "no rows": [],
        "object": {"day": date(2026, 3, 1), "money": Decimal("12345678901234567.89")},
        "dataclass": Line("nut", None), "model": Order(lines=[]),
        "uneven rows": [{"a": 1}, {"b": float("nan")}],
    }[what]


def generates() -> Iterator[Address]:
    yield {"city": "Oslo"}


async def waits(n: int) -> Annotated[int, "One more."]:
    await asyncio.sleep(0)
    return n + 1


async def streams():
    yield {"n": 1}


def fails(how: str):
    if how == "refuse":
        raise Refused("Not on a Sunday.", code="closed")
    if how == "exit":
        sys.exit(3)
    date.fromisoformat(how)  # fails here
'''
NAMES = ("scalars", "choices", "nested", "returns", "generates", "waits", "streams", "fails")
DEFINITIONS = "".join(
    f"{{kind: python, name: {n}, function: 'code.main:{n}'}}\n---\n" for n in NAMES
)
DEFINITIONS += """
kind: python
name: regional
function: code.main:regional
inputs: {region: {from: user.region}, text: {description: Any words., max: 5}}
---
{kind: role, name: all, actions: '*'}
---
{kind: user, name: ada, roles: all, attributes: {region: north}}
"""


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with Office(tmp_path_factory.mktemp("python")) as office:
        yield office.write(DEFINITIONS).write(CODE, "code/main.py").open()


def offered(desk, name):
    return next(action for action in desk.actions() if action["name"] == name)


def test_scalars_are_declared_and_arrive_in_their_own_types(desk):
    action = offered(desk, "scalars")
    assert action["description"] == "Shows what it was given."
    types = [each.get("format", each["type"]) for each in action["input"]["properties"].values()]
    assert types == ["string", "integer", "number", "number", "boolean", "date", "date-time"]
    values = ["007", "3", 0.5, "12345678901234567.89", "false", "2026-03-01", "2026-03-01 10:30"]
    given = dict(zip(action["input"]["required"], values, strict=True))
    assert desk.call("scalars", given).output["value"] == (
        "('007', 3, 0.5, Decimal('12345678901234567.89'), False, datetime.date(2026, 3, 1), "
        "datetime.datetime(2026, 3, 1, 10, 30))"
    )


def test_options_defaults_limits_and_descriptions_are_declared(desk):
    schema = offered(desk, "choices")["input"]
    assert schema["required"] == []
    assert schema["properties"] == {
        "maybe": {"type": "integer"},
        "size": {"type": "string", "enum": ["small", "large"], "default": "small"},
        "mode": {"type": "string", "enum": ["air", "sea"], "default": "sea"},
        "count": {"type": "integer", "maximum": 9, "description": "How many.", "default": 5},
        "days": {
            "type": "array",
            "items": {"type": "string", "format": "date"},
            "description": "When.",
        },
        "amount": {"type": "number", "default": 0},
    }


def test_the_fields_of_classes_are_declared(desk):
    properties = offered(desk, "nested")["input"]["properties"]
    order, address = properties["order"]["properties"], properties["addresses"]["items"]
    line = order["lines"]["items"]
    assert order["discount"] == {"type": "number", "minimum": 0, "description": "In percent."}
    assert (line["required"], line["properties"]["sku"]["description"]) == (["sku"], "The article.")
    assert address["required"] == ["city"]
    assert address["properties"]["city"]["description"] == "The town."


@pytest.mark.parametrize(
    ("action", "given", "expected"),
    [
        ("choices", {}, "(None, 'SMALL', 'sea', 5, None, 0.0)"),
        (
            "choices",
            {"count": None, "size": None, "mode": None},
            "(None, 'SMALL', None, 5, None, 0.0)",
        ),
        (
            "choices",
            {"maybe": 0, "size": "LARGE", "days": ["2026-03-01"], "amount": 1.5},
            "(0, 'LARGE', 'sea', 5, [datetime.date(2026, 3, 1)], 1.5)",
        ),
        (
            "nested",
            {"order": {"lines": [{"sku": "nut", "quantity": None}], "discount": 2.5}},
            "(Order(lines=[Line(sku='nut', note=None, quantity=1, tags=[])], "
            "discount=Decimal('2.5')), [], None)",
        ),
        (
            "nested",
            {"addresses": [{"city": "Oslo", "since": "2026-03-01"}], "extra": {"a": [1]}},
            "(None, [{'city': 'Oslo', 'since': datetime.date(2026, 3, 1)}], {'a': [1]})",
        ),
        ("regional", {"text": "Rain"}, "Rain in north"),
        ("waits", {"n": 1}, 2),
    ],
)
def test_what_the_function_is_given(desk, action, given, expected):
    result = desk.call(action, given, user="ada")
    assert (result.error, result.output) == (None, {"value": expected})


@pytest.mark.parametrize(
    ("action", "given", "expected"),
    [
        ("returns", "nothing", {}),
        ("returns", "zero", {"value": 0}),
        ("returns", "numbers", {"value": [1, 2]}),
        ("returns", "no rows", []),
        ("returns", "object", {"day": "2026-03-01", "money": "12345678901234567.89"}),
        ("returns", "dataclass", {"sku": "nut", "note": None, "quantity": 1, "tags": []}),
        ("returns", "model", {"lines": [], "discount": 0}),
        ("returns", "uneven rows", [{"a": 1, "b": None}, {"a": None, "b": "NaN"}]),
        ("generates", None, [{"city": "Oslo"}]),
        ("streams", None, [{"n": 1}]),
    ],
)
def test_what_it_returns_is_an_object_rows_or_a_value(desk, action, given, expected):
    result = desk.call(action, {"what": given} if given else {})
    output = {"rows": expected, "truncated": False} if isinstance(expected, list) else expected
    assert (result.error, result.output) == (None, output)


def test_outputs_come_from_the_return_annotation(desk):
    actions = load_workspace(desk.folder).actions
    assert {
        name: {key: (each.type, each.description) for key, each in actions[name].outputs.items()}
        for name in ("generates", "waits", "returns")
    } == {
        "generates": {"city": ("string", "The town."), "since": ("date", "")},
        "waits": {"value": ("integer", "One more.")},
        "returns": {},
    }


FAILING_LINE = next(n for n, line in enumerate(CODE.splitlines()) if "fails here" in line)


@pytest.mark.parametrize(
    ("action", "given", "code", "words"),
    [
        ("choices", {"count": 0}, "invalid_input", "'count' is not valid: Input should be greater"),
        ("choices", {"size": "huge"}, "invalid_input", "one of small, large"),
        ("nested", {"order": {"lines": [{}]}}, "invalid_input", "'order.lines[0].sku' is required"),
        ("regional", {"text": "Rain", "region": "x"}, "invalid_input", "A caller cannot set it"),
        ("regional", {"text": "Rain"}, "missing_value", "user.region"),
        ("fails", {"how": "refuse"}, "closed", "Not on a Sunday."),
        ("fails", {"how": "exit"}, "action_failed", "SystemExit: 3"),
        ("fails", {"how": "x"}, "action_failed", f"string: 'x' (main.py, line {FAILING_LINE})"),
    ],
)
def test_a_failure_is_one_message(desk, action, given, code, words):
    found, message = failure_of(desk.call(action, given))
    assert found == code
    assert words in message


def priced(folder, rate):
    office = Office(folder).write("{kind: python, name: Price, function: 'actions:price'}")
    office.write(f"RATE = {rate}\nseen = []", "rates.py")
    office.write("from rates import RATE, seen\nseen.append(1)", "tax/table.py")
    code = """
        import rates
        import tax.table
        from . import rates as again

        def price():
            from tax import table
            print("Pricing.")
            return [rates.RATE, tax.table.RATE, table.RATE, len(again.seen)]
    """
    return office.write(code, "actions.py")


def test_each_workspace_has_its_own_modules_and_follows_edits(tmp_path):
    with priced(tmp_path / "one", 1) as one, priced(tmp_path / "two", 2) as two:
        first, second = one.open(), two.open()
        assert first.call("Price").output == {"value": [1, 1, 1, 1]}
        assert second.call("Price").output == {"value": [2, 2, 2, 1]}
        two.write("RATE = 3\nseen = []", "rates.py")
        assert second.call("Price").output == {"value": [3, 3, 3, 1]}
        two.write("RATE = ", "rates.py")
        assert "SyntaxError" in failure_of(second.call("Price"))[1]
        two.write("RATE = 40\nseen = []", "rates.py")
        assert second.call("Price").output == {"value": [40, 40, 40, 1]}


def test_what_a_function_prints_stays_out_of_standard_output(tmp_path, capsys):
    with priced(tmp_path, 1) as office:
        assert json.dumps(office.open().call("Price").output) == '{"value": [1, 1, 1, 1]}'
    assert tuple(capsys.readouterr()) == ("", "Pricing.\n")


WRONG_CODE = """
import socket
from dataclasses import dataclass
from typing import Any

from pydantic import Field

@dataclass
class Tree:
    branches: list["Tree"]

def fine(amount: int): ...
def untyped(a, *more: int): ...
def opaque(a: socket.socket): ...
def anything(a: list[Any]): ...
def circular(a: Tree): ...
def unknown(a: "Missing"): ...
def misplaced(a: int = Field(1)): ...
def reserved(user_id: int): ...
"""
WRONG = [
    ("actons:fine", "no module 'actons' in the workspace. Did you mean 'actions'?"),
    ("actions.py:fine", "without .py"),
    ("actions:fien", "no function 'fien'. Did you mean 'fine'?"),
    ("actions:Tree", "no function 'Tree'"),
    ("actions:untyped", "'a' needs a type annotation. The parameter 'more' cannot be given by"),
    ("actions:opaque", "The type of 'a' cannot come from JSON."),
    ("actions:anything", "The type of 'a' is too open."),
    ("actions:circular", "The type of 'a' contains itself."),
    ("actions:unknown", "name 'Missing' is not defined"),
    ("actions:misplaced", "Annotated[T, Field(...)]"),
    ("actions:reserved", "cannot start with 'user_'"),
    ("garbled:f", "SyntaxError: invalid syntax (garbled.py, line 2)"),
    ("needy:f", "No module named 'not_installed' (needy.py, line 1)"),
    ("indirect:f", "cannot import name 'nope' from 'actions'"),
]


def test_check_names_each_wrong_function_once(office):
    office.write(WRONG_CODE, "actions.py").write("a = 1\ndef f(:", "garbled.py")
    office.write("import not_installed", "needy.py")
    office.write("from actions import nope", "indirect.py")
    office.write(
        "".join(
            f"--- {{kind: python, name: F{n}, function: '{function}'}}\n"
            for n, (function, _) in enumerate(WRONG)
        )
        + "--- {kind: role, name: all, actions: [F0, F4]}"
    )
    for line, (problem, (_, words)) in enumerate(zip(office.problems(), WRONG, strict=True), 1):
        assert problem.startswith(f"definitions.yaml:{line}: ")
        assert words in problem


def test_check_places_mistakes_in_inputs(office):
    office.write(WRONG_CODE, "actions.py").write(
        """
        kind: python
        name: Fine
        function: actions:fine
        inputs:
          amont: {min: 1}
          amount: {from: somewhere}
        """
    )
    problems = office.problems()
    assert [problem.split(":")[1] for problem in problems] == ["5", "6"]
    assert "no parameter 'amont'. Did you mean 'amount'?" in problems[0]
