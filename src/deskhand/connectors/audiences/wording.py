"""Rules in words, for people and models to read."""

from typing import Any

from deskhand.connectors.audiences.rules import OF_A_VALUE, OF_AN_AMOUNT, WINDOWS, Rule, Rules
from deskhand.core.values import to_text

_SAID = {
    "is": "is {}",
    "is_not": "is not {}",
    "above": "is above {}",
    "at_least": "is at least {}",
    "below": "is below {}",
    "at_most": "is at most {}",
    "contains": "contains {}",
    "starts_with": "starts with {}",
    "ends_with": "ends with {}",
    "within": "in the last {}",
    "older_than": "more than {} ago",
}


def in_words(rules: Rules, joint: str = "and") -> str:
    phrases = [phrase for rule in rules for phrase in _phrases(rule, len(rules) > 1, joint)]
    return f" {joint} ".join(phrases)


def _phrases(rule: Rule, has_neighbours: bool, joint: str) -> list[str]:
    if rule.not_:
        return [f"not ({in_words((rule.not_,))})"]
    if rule.segment:
        return [f"in {rule.segment}"]
    if rule.behaviour:
        return [_behaviour(rule)]
    if rule.tested:
        return [f"{rule.tested} {_compared(rule.comparisons(OF_A_VALUE))}"]
    joined = in_words(rule.and_ or rule.or_, rule.form)
    return [f"({joined})" if has_neighbours and rule.form != joint else joined]


def _behaviour(rule: Rule) -> str:
    windows = [_SAID[key].format(each) for key, each in rule.comparisons(WINDOWS).items()]
    where = [f"(where {in_words(rule.where)})"] if rule.where else []
    rows = " ".join([str(rule.behaviour), *windows, *where])
    if not (comparisons := rule.comparisons(OF_AN_AMOUNT)):
        return f"has {rows}"
    amount = f"the sum of {rule.sum} over" if rule.sum else "the number of"
    return f"{amount} {rows} {_compared(comparisons)}"


def _compared(comparisons: dict[str, Any]) -> str:
    return ", and ".join(_comparison(key, value) for key, value in comparisons.items())


def _comparison(key: str, value: Any) -> str:
    if key == "is_empty":
        return "is empty" if value else "is not empty"
    values = value if isinstance(value, tuple) else (value,)
    texts = [each if isinstance(each, str) else to_text(each) for each in values]
    listed = texts[0] if len(texts) == 1 else f"any of [{', '.join(texts)}]"
    return ("is " if key in WINDOWS else "") + _SAID[key].format(listed)
