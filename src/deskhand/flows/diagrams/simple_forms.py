"""Translates what modellers' expression languages have in common into SQL.

That is variables, constants, arithmetic, comparisons, and `and`, `or` and `not`. As in those
languages, a variable that is null equals only null, and counts as false.
"""

import re
from collections.abc import Callable, Mapping

MAX_NESTING = 20

_TOKEN = re.compile(
    r"""\s*(?:
    (?:\w+:)?getDataObject\(\s*['"](?P<object>[^\W\d]\w*)['"]\s*\)
    | (?P<text>'(?:[^'\\]|\\['"\\])*'|"(?:[^"\\]|\\['"\\])*")
    | (?P<number>[0-9]+(?:\.[0-9]+)?)
    | (?P<word>(?:true|false)\(\)|[^\W\d]\w*(?:\.[^\W\d]\w*)*)
    | (?P<sign>[=!]==?|[<>]=|<>|&&|\|\||[-+*/<>=!()])
    )""",
    re.VERBOSE,
)
_NULL = "NULL"
_CONSTANTS = {"true": "TRUE", "false": "FALSE", "null": _NULL, "none": _NULL}
# Modellers' languages compare a truth value with its name as text.
_OTHER_SPELLING = {"TRUE": "'true'", "FALSE": "'false'", "'true'": "TRUE", "'false'": "FALSE"}

Join = Callable[[str, str], str]


class NotSimple(Exception):
    """Its message says what is beyond the simple forms."""


def _plainly(sign: str) -> Join:
    return lambda left, right: f"({left} {sign} {right})"


def _in_a_row(word: str) -> Join:
    """With brackets around each pair, a long row would be nested as deeply as it is long."""
    return lambda left, right: f"{left} {word} {right}"


def _arithmetic(sign: str) -> Join:
    def join(left: str, right: str) -> str:
        if "'" in (left[0], right[0]):
            raise NotSimple("it calculates with text")
        return f"({left} {sign} {right})"

    return join


def _equal(left: str, right: str) -> str:
    if _NULL in (left, right):
        return f"({right if left == _NULL else left} IS NULL)"
    for variable, constant in ((left, right), (right, left)):
        if variable.startswith(":") and constant in _OTHER_SPELLING:
            return f"coalesce({variable} IN ({constant}, {_OTHER_SPELLING[constant]}), FALSE)"
    may_be_null = left.startswith(":") and right.startswith(":")
    otherwise = f"({left} IS NULL AND {right} IS NULL)" if may_be_null else "FALSE"
    return f"coalesce({left} = {right}, {otherwise})"


def _negated(sql: str) -> str:
    return f"(NOT coalesce({sql}, FALSE))"


def _spelt(joins: Mapping[str, Join]) -> dict[str, Join]:
    return {sign: join for signs, join in joins.items() for sign in signs.split()}


_COMPARISONS = {
    "== === = eq": _equal,
    "!= !== <> ne": lambda left, right: _negated(_equal(left, right)),
    "< lt": _plainly("<"),
    "<= le": _plainly("<="),
    "> gt": _plainly(">"),
    ">= ge": _plainly(">="),
}
_WEAKEST_FIRST = (
    _spelt({"|| or": _in_a_row("OR")}),
    _spelt({"&& and": _in_a_row("AND")}),
    _spelt(_COMPARISONS),
    {"+": _arithmetic("+"), "-": _arithmetic("-")},
    {"*": _arithmetic("*"), "/": _arithmetic("* 1.0 /")},
)
_COMPARING = 2
_OPERATORS = {"not", "empty", *(sign for joins in _WEAKEST_FIRST for sign in joins)}


def translated(text: str) -> str:
    reader = _Reader(text.strip())
    sql = reader.expression()
    if reader.ahead:
        raise reader.surprise()
    return sql


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._position, self._depth = text, 0, 0

    @property
    def ahead(self) -> str:
        token = _TOKEN.match(self._text, self._position)
        return token[0].strip().lower() if token else self._text[self._position :].strip()[:1]

    def surprise(self) -> NotSimple:
        if self.ahead == "(":
            return NotSimple("it calls a function")
        rest = self._text[self._position :].strip()
        return NotSimple(f"'{rest[:20]}' is not understood" if rest else "it ends too soon")

    def expression(self, level: int = 0) -> str:
        if level == len(_WEAKEST_FIRST):
            return self._operand()
        sql = first = self.expression(level + 1)
        while join := _WEAKEST_FIRST[level].get(self.ahead):
            self._take()
            sql = join(sql, self.expression(level + 1))
            if level == _COMPARING:
                break
        return f"({sql})" if level < _COMPARING and sql != first else sql

    def _take(self) -> re.Match[str]:
        if (token := _TOKEN.match(self._text, self._position)) is None:
            raise self.surprise()
        self._position = token.end()
        return token

    def _operand(self) -> str:
        if self.ahead not in ("(", "!", "not", "-", "empty"):
            return self._value()
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise NotSimple(f"it is nested more than {MAX_NESTING} deep")
        sql = self._after(self._take()[0].strip().lower())
        self._depth -= 1
        return sql

    def _after(self, opening: str) -> str:
        if opening == "(":
            sql = self.expression()
            if self.ahead != ")":
                raise self.surprise()
            self._take()
            return sql
        operand = self._operand()
        if opening == "not" and self.ahead in _WEAKEST_FIRST[_COMPARING]:
            raise NotSimple("languages differ on what `not` covers here, so it needs brackets")
        if opening == "empty":
            raise NotSimple("`empty` is not read, so compare with null or ''")
        return f"(- {operand})" if opening == "-" else _negated(operand)

    def _value(self) -> str:
        if self.ahead in (*_OPERATORS, ")"):
            raise self.surprise()
        token = self._take()
        if token["text"]:
            return "'" + re.sub(r"\\(.)", r"\1", token["text"][1:-1]).replace("'", "''") + "'"
        name = token["object"] or token["word"] or ""
        return token["number"] or _CONSTANTS.get(name.lower().removesuffix("()"), f":{name}")
