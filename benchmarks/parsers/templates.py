"""`${...}` in texts, addresses and prompts, and column patterns."""

import re
from itertools import product
from urllib.parse import parse_qsl, unquote, urlsplit

from benchmarks.parsers.fuzzing import Fuzzer, Round
from benchmarks.parsers.mutation import odd_text
from deskhand.connectors.http.filling import filled_url
from deskhand.core.environment import resolve
from deskhand.core.link import Link
from deskhand.core.scope import Scope
from deskhand.core.templates import fill
from deskhand.core.types import Input
from deskhand.data.column_patterns import parse_patterns
from deskhand.prompts.placeholders import Given, meanings_in, part_of

_NAMES = ("item", "items", "id", "item_id", "Price", "a[1]", "why?")


def texts(one: Round) -> None:
    """A value that was filled in is never read as a template."""
    chance = one.chance
    values = {"a": odd_text(chance), "b.c": odd_text(chance)}
    scope = Scope({"a": values["a"], "b": {"c": values["b.c"]}, "rows": [{"n": 1}, {}]})
    paths = chance.choices(list(values), k=chance.randrange(4))
    pieces = [(re.sub("[${}]", "", odd_text(chance)), path) for path in paths]
    template = "".join(f"{words}${{{path}}}" for words, path in pieces)
    assert one.valid(fill, template, scope) == "".join(w + values[path] for w, path in pieces)
    one.mutant(fill, one.mutate.text(template, ("rows", ".n", "user_a", "env:")), scope)
    one.mutant(resolve, one.mutate.text("x${env:DESKHAND_UNSET:-a}"))


def addresses(one: Round) -> None:
    """No value can add a step to the path, or a pair to the query."""
    a, b = f"a{odd_text(one.chance)}a".replace("/", "").replace("\\", ""), odd_text(one.chance)
    scope, template = Scope({"a": a, "b": b}), "https://shop.example/of/${a}?b=${b}&c=1"
    for read in (filled_url, _link):
        url = urlsplit(one.valid(read, template, scope))
        assert (url.netloc, url.fragment) == ("shop.example", "")
        assert [unquote(each) for each in url.path.split("/")] == ["", "of", a]
        assert parse_qsl(url.query, keep_blank_values=True) == [("b", b), ("c", "1")]
        one.mutant(read, one.mutate.text(template), scope)


def _link(template: str, scope: Scope) -> str | None:
    return Link(url=template).address(scope)


def prompts(one: Round) -> None:
    inputs = {"any": Input(type="object"), "file": Input(type="file"), "shop_id": Input()}

    def read(template: str) -> list[object]:
        meanings = meanings_in(template, inputs, has_table=True).values()
        return [part_of({"a": [{}]}, e.parts) if isinstance(e, Given) else e for e in meanings]

    paths = ("any.a.b", "any:a", "file.name", "shop_name", "Orders$Total", "today", "user_name")
    template = f"Dear ${{{one.chance.choice(paths)}}},"
    assert len(one.valid(read, template)) == 1
    one.mutant(read, one.mutate.text(template))


def column_patterns(one: Round) -> None:
    """They pick what a regular expression for each does."""
    chance = one.chance

    def choices() -> list[str]:
        names = chance.sample(_NAMES, chance.choice((1, 1, 3)))
        return [
            chance.choice((each, each.upper(), f"{each[:2]}*", f"*{each[2:]}")) for each in names
        ]

    def written(names: list[str]) -> str:
        return f"{{{', '.join(names)}}}" if names[1:] else names[0]

    rules = [(chance.choice(("", "!")), choices(), choices()) for _ in range(chance.randint(1, 4))]
    lines = [f"{sign}{written(tables)}.{written(columns)}" for sign, tables, columns in rules]
    text = chance.choice((", ", "\n")).join(lines)
    picks = one.valid(parse_patterns, text).picks
    for table, column in product(_NAMES, _NAMES):
        signs = [sign for sign, t, c in rules if _is_among(table, t) and _is_among(column, c)]
        assert picks(table, column) == (signs[-1] == "" if signs else rules[0][0] == "!")
    one.mutant(lambda it: parse_patterns(it).picks("item", "id"), one.mutate.text(text, ["{a,b}"]))


def _is_among(name: str, patterns: list[str]) -> bool:
    return any(re.fullmatch(re.escape(p).replace(r"\*", ".*"), name, re.I) for p in patterns)


FUZZERS = (
    Fuzzer("templates", texts, 100),
    Fuzzer("addresses and links", addresses, 50),
    Fuzzer("placeholders of prompts", prompts, 100),
    Fuzzer("column patterns", column_patterns, 40),
)
