"""What the runtime reads off a request's English, and off a model's reply."""

import json
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from benchmarks.parsers.fuzzing import Fuzzer, Round
from benchmarks.parsers.mutation import odd_text
from deskhand.agents.parts import parts_of
from deskhand.agents.request import Request
from deskhand.core.figures import figures_in
from deskhand.core.fiscal import FiscalYear
from deskhand.core.periods import period_in, with_step_spelt_out
from deskhand.llm.structured.finding import json_in

_TODAY = date(2031, 5, 31)
_APRIL = FiscalYear(starts=4)
_SPELLINGS = ("%Y-%m-%d", "%d %B %Y", "%b %d, %Y")
_TIMES = (
    *("the last 10 days", "since Monday", "before the end of Q2 2030", "3 to 5 March last year"),
    *("two weeks ago", "May to June 2021", "the first week of May", "31/12/2030", "year to date"),
    *("the first quarter of FY26", "last fiscal year", "FY 2030/31 Q2", "the month before last"),
)
_REQUESTS = (
    'Please show the orders of "Copper Kettle" in {}, and then list their invoices',
    "sorry, I meant twenty-five thousand or 5% more for {} instead",
    "Ada rang, put her down for 1,200.50 {}; also, who is King's rep?",
    "loans and fines for {}",
)
_READINGS = [n for n, each in vars(Request).items() if isinstance(each, property | cached_property)]


def days(one: Round) -> None:
    """Two days that are written out read as themselves."""
    chance = one.chance
    first, last = sorted(_TODAY - timedelta(days=chance.randrange(9_000)) for _ in range(2))
    text = f"from {first:{chance.choice(_SPELLINGS)}} to {last:{chance.choice(_SPELLINGS)}}"
    period = one.valid(period_in, text, _TODAY)
    assert (period.first, period.last) == (first, last)
    said = chance.choice((" and ", " to ", " until ")).join(
        chance.sample(_TIMES, chance.randint(1, 2))
    )
    one.mutant(_period, one.mutate.text(said, _TIMES))


def _period(text: str) -> None:
    if period := period_in(_APRIL.spelt_out(text, _TODAY), _TODAY):
        assert (period.first or date.min) <= (period.last or date.max)
        with_step_spelt_out("and the year after?", period)


def figures(one: Round) -> None:
    """A figure reads as itself, and a part of one is never taken for the whole."""
    number = Decimal(one.chance.randrange(10**9)) / one.chance.choice((1, 100))
    text = f"pay {number:{one.chance.choice(('f', ',f'))}}"
    assert one.valid(figures_in, f"{text} now") == {number}
    assert one.valid(figures_in, f"{text}units") <= {number}
    one.mutant(figures_in, one.mutate.text(f"{text} two hundred and five, 3 dozen or 1.5k"))


def requests(one: Round) -> None:
    text = one.chance.choice(_REQUESTS).format(one.chance.choice(_TIMES))
    one.valid(_everything_in, text)
    one.mutant(_everything_in, one.mutate.text(text)[:100_000])


def _everything_in(text: str) -> list[object]:
    request = Request(text, _TODAY, frozenset({"order", "invoice"}))
    return [parts_of(text, ("loans", "fines")), *(getattr(request, name) for name in _READINGS)]


def replies(one: Round) -> None:
    """An object is found among prose, whatever its texts hold."""
    value = {"a": odd_text(one.chance), "b": [{"c": odd_text(one.chance)}, 2**70]}
    reply = one.chance.choice(("%s", "Here: %s Done.", "```json\n%s\n```")) % json.dumps(value)
    assert one.valid(json_in, reply) == value
    one.mutant(json_in, one.mutate.text(reply))


FUZZERS = (
    Fuzzer("dates in words", days, 100),
    Fuzzer("figures", figures, 100),
    Fuzzer("requests", requests, 20),
    Fuzzer("JSON in replies", replies, 100),
)
