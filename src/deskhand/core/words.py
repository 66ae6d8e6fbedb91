"""Compares people's words with names and stored text."""

import re
import unicodedata
from collections.abc import Collection

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# A dot after a lone letter, as in U.S.A., and a last one, as in Inc., carry no meaning.
_IDLE_DOTS = re.compile(r"(?<=\b[^\W\d])\.|\.$")
_PLURAL = re.compile(r"(?<=[a-z]{2})ies$|(?<=[sxz]|h)es$|(?<=[a-z][^su])s$")

FILLER = frozenset(
    """a all an and any are as at be been by can could did do does for from had has have how i in is
    it its me my of on or our please than that the their them there these they this those to us
    was we were what when where which who whose will with would you your""".split()
)


def folded(text: str) -> str:
    """Text without its case, accents, idle dots and extra spaces."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    return _IDLE_DOTS.sub("", " ".join(text.casefold().split()))


def words(text: str) -> list[str]:
    return _WORD.findall(folded(text))


def name_words(name: str) -> list[str]:
    """`UnitPrice` and `unit_price` both give `unit` and `price`."""
    return words(_HUMP.sub(" ", name))


def stem(word: str) -> str:
    return _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", word).removesuffix("e")


def stems(text: str) -> set[str]:
    """The words that carry meaning, in a form that singular and plural share."""
    return {stem(word) for word in name_words(text) if word not in FILLER}


def holds_names(field: str) -> bool:
    return not stems("name title").isdisjoint(stems(field))


def as_spelt_in(names: Collection[str], name: str) -> str | None:
    """The name itself, or else the one that differs from it only in case."""
    alike = (each for each in names if str(each).casefold() == name.casefold())
    return name if name in names else next(alike, None)
