from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from deskhand import DeskhandError
from deskhand.core.principal import Principal
from deskhand.core.scope import ABSENT, Scope
from deskhand.core.templates import fill
from deskhand.core.types import Input

SCOPE = Scope.of(Principal("ann", {"region": "N"}), datetime(2026, 3, 1, 9, 30, tzinfo=UTC)).plus(
    {
        "zero": 0,
        "no": False,
        "empty": "",
        "nothing": None,
        "price": Decimal("12345678901234567.80"),
        "note": "${zero} \\1",
        "order": {"id": 7, "lines": [{"n": 1}, {"n": 2}]},
    },
    {"left_out": Input(required=False)},
)


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        ("${zero}", 0),
        ("${no}", False),
        ("${empty}", ""),
        ("${nothing}", None),
        ("${ price }", Decimal("12345678901234567.80")),
        ("${today}", date(2026, 3, 1)),
        ("${order.lines.n}", [1, 2]),
        ("${left_out}", ABSENT),
        ("<${zero}|${no}|${empty}|${nothing}>", "<0|false||>"),
        ("$${price}", "$12345678901234567.80"),
        ("${user_name} in ${user_region} at ${now}", "ann in N at 2026-03-01T09:30:00+00:00"),
        ("${note}", "${zero} \\1"),
        ("Note: ${note}, ${zero}", "Note: ${zero} \\1, 0"),
        ('{"a": {"id": ${order.id}}, "b": {}}', '{"a": {"id": 7}, "b": {}}'),
        ({"a": ["${zero}", 5], "b": "${left_out}"}, {"a": [0, 5]}),
    ],
)
def test_a_template_is_filled_once_and_a_lone_placeholder_keeps_its_type(template, filled):
    result = fill(template, SCOPE)
    assert (result, type(result)) == (filled, type(filled))


@pytest.mark.parametrize(
    ("template", "said"),
    [
        ("${prize}", "Did you mean 'price'?"),
        ("${order.line}", "Did you mean 'lines'?"),
        ("${user_team}", "needs the attribute 'team'"),
        ("${env:PATH}", "only in connection settings"),
    ],
)
def test_a_name_that_is_not_there_is_an_error(template, said):
    with pytest.raises(DeskhandError) as raised:
        fill(template, SCOPE)
    assert said in raised.value.message
