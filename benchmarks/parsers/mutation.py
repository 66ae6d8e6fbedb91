"""Damages valid inputs: texts, JSON values and XML."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any

from lxml import etree

ODD_TEXTS = (
    *"${}[]()<>'\"`\\,.:;!?*&|#%@=+-/_~ \t\r\n\0",
    *("${", "${a}", "${env:A:-", "{{", "--", "/*", "null", "NaN", "\\1", "%s", "\r\n", "“", "”"),
    # Letters that change their length or become ASCII with their case, and digits of other scripts.
    *"\u0131\u0130\u017f\u212a\u00df\u00b2\u0663\uff11",
    *"\u00a0\u2028\u0085\ufeff\u0301\u202e\ud800\U0001f600",
)
ODD_NUMBERS = (
    "0",
    "00",
    "-1",
    "13",
    "32",
    "61",
    "9999",
    "0001",
    "1e999",
    "9" * 20,
    "0" * 5000 + "1",
)
ODD_VALUES = (None, True, 0, -1, 2**63, 1e308, 0.5, "", " ", "*", "${", "a.b", [], {}, [[]], [None])

_TOKEN = re.compile(r"\w+|\W")


class Mutator:
    def __init__(self, chance: Random, longest: int) -> None:
        self._chance, self._longest = chance, longest

    def text(self, text: str, words: Sequence[str] = ()) -> str:
        """`words` are of the grammar, and may be put in anywhere."""
        for _ in range(self._chance.choice((1, 1, 2, 4))):
            text = self._text_once(text, words)
        return text[: 2 * self._longest + 10_000]

    def _text_once(self, text: str, words: Sequence[str]) -> str:
        chance, tokens = self._chance, _TOKEN.findall(text) or [""]
        start = chance.randrange(len(tokens))
        end = start + chance.choice((1, 1, 2, 4))
        head, part, tail = map("".join, (tokens[:start], tokens[start:end], tokens[end:]))
        other = chance.choice(chance.choice((ODD_TEXTS, words or tokens, tokens)))
        ways = (
            lambda: head + tail,
            lambda: head + part,
            lambda: head + other + tail,
            lambda: head + other + part + tail,
            lambda: head + part.swapcase().replace("I", "\u0131") + tail,
            lambda: head + re.sub("[0-9]+", chance.choice(ODD_NUMBERS), part + tail, count=1),
            lambda: head + self._repeated(chance.choice((part, other))) + chance.choice((tail, "")),
            lambda: head + self._nested(part) + tail,
        )
        return chance.choice(ways)()

    def _times(self, size: int) -> int:
        length = self._chance.choices((20, 300, 3_000, self._longest), (40, 40, 18, 2))[0]
        return max(2, length // max(size, 1))

    def _repeated(self, part: str) -> str:
        return part * self._times(len(part))

    def _nested(self, part: str) -> str:
        opening, closing = self._chance.choice(("()", "[]", "{}", ("${", "}"), ("<b>", "</b>")))
        times = self._times(len(opening + closing))
        return opening * times + part + closing * times

    def value(self, value: Any) -> Any:
        """A copy of a list or an object, in which one part has changed."""
        chance, value = self._chance, deepcopy(value)
        places = list(_places(value))
        (holder, key), (other_holder, other_key) = chance.choice(places), chance.choice(places)
        old, other = holder[key], deepcopy(other_holder[other_key])
        match chance.randrange(8):
            case 0:
                del holder[key]
            case 1:
                holder[key] = other
            case 2:
                holder[key] = deepcopy(chance.choice(ODD_VALUES))
            case 3 if isinstance(holder, dict):
                holder[str(other_key)] = other
            case 4:
                for _ in range(chance.choice((1, 1, 30, 70))):
                    holder[key] = {key: holder[key]} if isinstance(key, str) else [holder[key]]
            case _:
                holder[key] = self.text(old) if isinstance(old, str) else [old, deepcopy(old)]
        return value

    def xml(self, text: str, tags: Sequence[str] = ()) -> str:
        """Mostly well-formed, so that it gets past the XML parser."""
        if self._chance.random() < 0.1:
            return self.text(text)
        root = etree.fromstring(text.encode())
        for _ in range(self._chance.choice((1, 1, 2, 3))):
            with suppress(ValueError, IndexError):  # XML cannot hold it, or nothing is left.
                self._change_an_element(list(root.iterdescendants()), tags)
        return etree.tostring(root, encoding="unicode")

    def _change_an_element(self, elements: list[Any], tags: Sequence[str]) -> None:
        chance = self._chance
        element, other = chance.choice(elements), chance.choice(elements)
        key = chance.choice(element.keys() or other.keys() or ["id"])
        match chance.randrange(8):
            case 0:
                element.getparent().remove(element)
            case 1:
                other.append(chance.choice((element, deepcopy(element))))
            case 2:
                name = chance.choice(tags or [etree.QName(other).localname])
                element.tag = etree.QName(etree.QName(element).namespace, name).text
            case 3:
                element.attrib.pop(key, None)
            case 4:
                element.set(key, chance.choice(other.values() or ODD_NUMBERS))
            case 5:
                element.set(key, self.text(element.get(key, "1")))
            case _:
                holder = chance.choice([each for each in elements if each.text] or elements)
                holder.text = self.text(holder.text or "")


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def odd_text(chance: Random) -> str:
    """Anything that a text input may hold."""
    storable = [each for each in ODD_TEXTS if each not in ("\0", "\ud800")]
    return "".join(chance.choices([*storable, *"abc"], k=chance.randrange(8)))
