from datetime import date, datetime
from decimal import Decimal

import pytest

from tests.support.workspaces import Office, failure_of

DEFINITIONS = """
kind: type
name: Line
fields:
  item: {type: integer}
  count: {type: integer, default: 1, min: 1}
---
kind: python
name: Echo
function: echo:echo
inputs:
  wholes: {max: 9}
  lines: {type: "Line[]"}
  size: {options: [Small, Large]}
  code: {min: 2, max: 3}
  share: {min: 0, max: 0.1}
  since: {min: 2020-01-01}
---
{kind: python, name: Order, function: "echo:order", inputs: {count: {default: 0}}}
"""
FUNCTIONS = """
from datetime import date, datetime
from decimal import Decimal


def echo(
    text: str | None = None,
    whole: int | None = None,
    amount: Decimal | None = None,
    flag: bool | None = None,
    day: date | None = None,
    moment: datetime | None = None,
    wholes: list[int] | None = None,
    lines: list[dict] | None = None,
    size: str | None = None,
    code: str | None = None,
    share: Decimal | None = None,
    since: date | None = None,
):
    return {name: repr(value) for name, value in locals().items()}


def order(item: int, count: int):
    return {"item": item, "count": count}
"""


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with Office(tmp_path_factory.mktemp("inputs")) as office:
        yield office.write(DEFINITIONS).write(FUNCTIONS, "echo.py").open()


@pytest.mark.parametrize(
    ("name", "given", "received"),
    [
        ("text", " ${now} ünï 🫐 ", " ${now} ünï 🫐 "),
        ("text", 501, "501"),
        ("text", "", ""),
        ("text", None, None),
        ("whole", " 42 ", 42),
        ("whole", 42.0, 42),
        ("whole", 0, 0),
        ("whole", 2**63 - 1, 2**63 - 1),
        ("amount", "12345678901234567.89", Decimal("12345678901234567.89")),
        ("amount", Decimal("0.1234567890123456789012345678901"), None),
        ("amount", 0.1, Decimal("0.1")),
        ("flag", "No", False),
        ("flag", True, True),
        ("day", "2024-02-29", date(2024, 2, 29)),
        ("day", "2024-02-29T00:00:00", date(2024, 2, 29)),
        ("day", date(2024, 2, 29), date(2024, 2, 29)),
        ("moment", "2024-02-29 13:05", datetime(2024, 2, 29, 13, 5)),
        ("moment", "2024-02-29T13:05:00Z", datetime.fromisoformat("2024-02-29T13:05:00+00:00")),
        ("wholes", ["1", 9], [1, 9]),
        ("wholes", [], []),
        ("lines", [{"item": "7"}], [{"item": 7, "count": 1}]),
        ("size", " large", "Large"),
        ("code", "abc", "abc"),
        ("share", "0.1", Decimal("0.1")),
        ("since", "2020-01-01", date(2020, 1, 1)),
    ],
)
def test_a_value_arrives_as_its_declared_type(desk, name, given, received):
    result = desk.call("Echo", {name: given})
    assert result.output.get(name) == repr(given if received is None else received), result.error


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"txet": "a"}, "There is no input 'txet'. Did you mean 'text'?"),
        ({"text": ["a"]}, "'text' must be text"),
        ({"text": "a\x00b"}, "without NUL"),
        ({"text": "\ud800"}, "'text' must be text"),
        ({"text": "x" * 1_000_001}, "at most 1,000,000 characters"),
        ({"text": "x" * 10_000_001}, "The input is over 10,000,000 characters"),
        ({"whole": 1.5}, "'whole' must be a whole number"),
        ({"whole": True}, "not true."),
        ({"whole": "1_000"}, "'whole' must be a whole number"),
        ({"whole": 2**63}, "fits 64 bits"),
        ({"amount": "1,5"}, "a number such as 1234.5, not '1,5'."),
        ({"amount": float("nan")}, "a number such as 1234.5"),
        ({"flag": "perhaps"}, "true or false"),
        ({"day": "01/02/2024"}, "a date as YYYY-MM-DD, not '01/02/2024'."),
        ({"day": "2023-02-29"}, "a date as YYYY-MM-DD"),
        ({"day": "2024-02-29T13:00"}, "a date as YYYY-MM-DD"),
        ({"wholes": 1}, "'wholes' must be a list"),
        ({"wholes": [1, None]}, "'wholes[1]' is required"),
        ({"wholes": [10]}, "'wholes[0]' must be at most 9, not 10."),
        ({"wholes": [1] * 10_001}, "the limit is 10,000"),
        ({"lines": [{"item": 1}, {"count": 2}]}, "'lines[1].item' is required."),
        ({"lines": [{"item": 1, "count": 0}]}, "'lines[0].count' must be at least 1"),
        ({"lines": [{"item": 1, "cuont": 2}]}, "Did you mean 'count'?"),
        ({"lines": [7]}, "'lines[0]' must be an object"),
        ({"size": "Huge"}, "one of Small, Large, not 'Huge'."),
        ({"code": "a"}, "at least 2 characters"),
        ({"share": "0.10000000000000000001"}, "at most 0.1"),
        ({"since": "2019-12-31"}, "at least 2020-01-01"),
        ({"whole": "x", "flag": "y"}, "not 'x'. 'flag' must be"),
        (["text"], "The input must be an object"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_wrong_value_is_named_with_what_would_be_right(desk, given, said):
    code, message = failure_of(desk.call("Echo", given))
    assert code == "invalid_input"
    assert said in message
    assert len(message) < 300


def test_required_inputs_and_defaults(desk):
    assert desk.call("Order", {"item": 1}).output == {"item": 1, "count": 0}
    assert failure_of(desk.call("Order"))[1] == "'item' is required."
    assert "cannot be null" in failure_of(desk.call("Order", {"item": None}))[1]


def test_an_input_that_holds_itself_is_turned_away(desk):
    given = {}
    given["text"] = given
    assert "nested more than 64 levels" in failure_of(desk.call("Echo", given))[1]


def test_an_actions_schema_describes_named_types(desk):
    [schema] = [each["input"] for each in desk.actions() if each["name"] == "Echo"]
    assert schema["properties"]["lines"]["items"] == {
        "type": "object",
        "properties": {
            "item": {"type": "integer"},
            "count": {"type": "integer", "minimum": 1, "default": 1},
        },
        "required": ["item"],
        "additionalProperties": False,
    }
