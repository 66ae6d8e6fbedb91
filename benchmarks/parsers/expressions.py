"""The expressions of diagrams, workflows and `select`, and a caller's SQL."""

import operator
from random import Random
from typing import Any

from benchmarks.parsers.fuzzing import Fuzzer, Round
from benchmarks.parsers.mutation import odd_text
from deskhand import DeskhandError
from deskhand.connectors.selection.expression import Misfit, check_expression, search
from deskhand.core.problems import Document, InvalidWorkspace, Report
from deskhand.core.scope import Scope
from deskhand.data.gate import Gate
from deskhand.data.loose_rows import holds, mapped
from deskhand.flows.diagrams.expressions import as_sql

VARIABLES = {"a": 2, "b": -3, "yes": True, "word": "it's"}

_TESTS = {"==": operator.eq, "ne": operator.ne, "<": operator.lt, "ge": operator.ge}
_PLAIN = {"yes": True, "!yes": False, 'word == "it\'s"': True, "a == null": False}
_OF_ROWS = (
    "CASE WHEN n BETWEEN 1 AND :a THEN 'x' || :word ELSE date(day, '+1 day') END",
    "round(n * 1.5 / :b - 1, 2) IN (1, 2) OR day > '2031-01-01'",
    "sum(n) OVER (ORDER BY day) + coalesce(CAST(n AS INTEGER), 0)",
)
_QUERIES = (
    "SELECT city, count(*) AS n FROM member m WHERE age > 17 GROUP BY 1 ORDER BY n DESC LIMIT 3",
    "WITH p AS (SELECT * FROM purchase) SELECT abs(p.amount) FROM p JOIN member USING (id)",
    "SELECT id FROM member WHERE id NOT IN (SELECT member_id FROM purchase) UNION SELECT 1 - 2",
)
_SELECTIONS = (
    "[?n > $a].{n: n, w: $word}",
    "sort_by(@, &n)[0:2].n | sum(@)",
    "[].[n, `1`, 'a\\'']",
)


def condition(chance: Random, depth: int = 2) -> tuple[str, bool]:
    """One in a modeller's language, and whether it holds for VARIABLES."""
    rows = [[_test(chance, depth) for _ in range(chance.randint(1, 2))] for _ in range(2)]
    both, either = chance.choice(((" && ", " || "), (" and ", " or ")))
    text = either.join(both.join(text for text, _ in row) for row in rows)
    return text, any(all(value for _, value in row) for row in rows)


def _test(chance: Random, depth: int) -> tuple[str, bool]:
    if depth and chance.random() < 0.3:
        text, value = condition(chance, depth - 1)
        return chance.choice(((f"({text})", value), (f"!({text})", not value)))
    if chance.random() < 0.3:
        return chance.choice(list(_PLAIN.items()))
    sign, x, y = chance.choice(list(_TESTS)), chance.randrange(4), chance.randrange(9)
    value = _TESTS[sign](VARIABLES["a"] - x - VARIABLES["b"] * x, y)
    return f"a - {x} - b * {x} {sign} {y}", value


def of_diagrams(one: Round) -> None:
    """The SQL holds where Python finds the condition true."""

    def is_true(text: str) -> bool:
        return holds(one.club.admin, as_sql(text), Scope(VARIABLES))

    text, expected = condition(one.chance)
    text = one.chance.choice(("${%s}", "=%s", "%s")) % text
    assert one.valid(is_true, text) == expected
    one.mutant(is_true, one.mutate.text(text))


def of_steps(one: Round) -> None:
    def column(text: str, word: str = "") -> Any:
        rows, scope = [{"n": 1, "day": "2031-05-31"}], Scope(VARIABLES | {"word": word})
        return mapped(one.club.admin, {"it": text}, rows, scope)[0]["it"]

    word = odd_text(one.chance)
    assert one.valid(column, _OF_ROWS[0], word) == f"x{word}"
    one.mutant(column, one.mutate.text(one.chance.choice(_OF_ROWS)))


def queries(one: Round) -> None:
    query, text = Gate(one.club.admin, "db").query, one.chance.choice(_QUERIES)
    assert one.valid(query, text)["rows"]
    one.mutant(query, one.mutate.text(text, " ".join(_QUERIES).split()))


def selections(one: Round) -> None:
    """A bound value is never read as a part of the expression."""
    word = odd_text(one.chance)
    assert one.valid(_selected, _SELECTIONS[0], word) == [{"n": 3, "w": word}]
    one.mutant(_selected, one.mutate.text(one.chance.choice(_SELECTIONS)), word)


def _selected(text: str, word: str) -> Any:
    scope, report = Scope(VARIABLES | {"word": word}), Report(Document("", None), [])
    check_expression(text, scope, report)
    if report.problems:
        raise InvalidWorkspace(report.problems)
    try:
        return search(text, [{"n": 1}, {"n": 3}], scope)
    except Misfit as misfit:
        raise DeskhandError(str(misfit)) from None


FUZZERS = (
    Fuzzer("expressions of diagrams", of_diagrams, 20),
    Fuzzer("expressions of steps", of_steps, 20),
    Fuzzer("queries", queries, 20),
    Fuzzer("selections", selections, 60),
)
