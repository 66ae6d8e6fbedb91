"""Given names and their familiar forms. Each line of the list is a name, then its nicknames."""

from collections import defaultdict
from functools import cache
from pathlib import Path


def other_forms(word: str) -> frozenset[str]:
    """The names that a nickname is short for, and the nicknames of a name."""
    return _forms().get(word, frozenset())


def fellow_forms(word: str) -> set[str]:
    """Those two steps away, such as Bill for Will."""
    return {fellow for form in other_forms(word) for fellow in other_forms(form)}


@cache
def _forms() -> dict[str, frozenset[str]]:
    forms = defaultdict(set)
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        name, *nicknames = line.split()
        for nickname in nicknames:
            forms[name].add(nickname)
            forms[nickname].add(name)
    return {word: frozenset(others) for word, others in forms.items()}
