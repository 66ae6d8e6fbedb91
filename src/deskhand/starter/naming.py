"""Makes names, and words for sentences, out of whatever a database calls its tables and columns."""

import re
from collections.abc import Iterable

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LONGEST_NAME = 40
_SAME_IN_THE_PLURAL = ("people", "staff", "data", "stock", "series", "news", "media", "children")


def spoken(name: str) -> str:
    """`UnitPrice` and `unit_price` both give `unit price`."""
    return " ".join(_WORD.findall(_HUMP.sub(" ", name).lower()))


def singular(noun: str) -> str:
    if noun.endswith(_SAME_IN_THE_PLURAL):
        return noun
    noun = re.sub(r"(?<=[a-z]{2}[^aeiouv])ies$", "y", noun)
    return re.sub(r"(?:(?<=ss|sh|ch)|(?<=x)|(?<=[^aeio]us))es$|(?<=[a-z][^sui ])s$", "", noun)


def plural(noun: str) -> str:
    if noun.endswith(_SAME_IN_THE_PLURAL) or singular(noun) != noun:
        return noun
    if not re.search(r"[a-z]{2}$", noun):
        return noun
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "sh", "ch")) else "s")


def snake(name: str, otherwise: str) -> str:
    return _identifier(spoken(name).replace(" ", "_"), otherwise, "_")


def pascal(name: str, otherwise: str) -> str:
    return _identifier("".join(word.capitalize() for word in spoken(name).split()), otherwise, "")


def _identifier(joined: str, otherwise: str, joint: str) -> str:
    kept = "".join(letter for letter in joined if re.match(r"\w", letter))
    kept = "".join(letter for letter in kept if f"a{letter}".isidentifier())
    name = kept if kept.isidentifier() else joint.join(filter(None, [otherwise, kept]))
    return name[:_LONGEST_NAME]


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


class Namespace:
    """Hands out each name once, whatever its case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}

    def claim(self, wanted: str) -> str:
        name, repeat = wanted, 1
        while name.casefold() in self._taken:
            repeat += 1
            name = f"{wanted}_{repeat}"
        self._taken.add(name.casefold())
        return name
