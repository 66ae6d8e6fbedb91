"""Reads the numbers in English text, in digits or in words."""

import re
from decimal import Decimal

_DIGITS = re.compile(
    r"(?<![\w.])(?<!\w-)(?>(-?\d{1,3}(?:,\d{3})+(?!\d)|-?\d+)(\.\d+|,\d\d?(?!\d))?)"
    r"(k\b)?(?![^\W\d]{3})"
)
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ADDED = {word: n for n, word in enumerate(_SMALL)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}
_MULTIPLIED = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_IMPLIED = {word: n for n, word in enumerate(_ORDINALS, 1)}
_IMPLIED |= {"once": 1, "single": 1, "twice": 2, "pair": 2, "couple": 2, "decade": 10}
_IMPLIED |= {"annually": 1, "yearly": 1, "quarterly": 4, "monthly": 12, "weekly": 52, "daily": 365}

NUMBER_WORDS = (*_ADDED, *_MULTIPLIED)
_WORD = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
_AND = r"(?:(?<=hundred)|(?<=thousand)) and "
_SPELT = re.compile(
    rf"\b(?:\d+ (?=dozen|hundred|thousand|million))?{_WORD}(?:(?:[ -]|{_AND}){_WORD})*"
)


def figures_in(text: str) -> set[Decimal]:
    """A lone "one" is left out, since it seldom counts anything."""
    text = re.sub(r"(?<![\w.])-[$€£](?=\d)", "-", text.lower())
    return spelt_figures_in(text, but="one") | {
        Decimal(whole.replace(",", "") + fraction.replace(",", ".")) * (1000 if thousands else 1)
        for whole, fraction, thousands in _DIGITS.findall(_SPELT.sub(" ", text))
    }


def implied_figures_in(text: str) -> set[Decimal]:
    """The 12 of "monthly" and the 3 of "third"."""
    said = re.findall(r"\w+", text.lower())
    return {Decimal(_IMPLIED[word]) for word in said if word in _IMPLIED}


def spelt_figures_in(text: str, *, but: str = "") -> set[Decimal]:
    return {Decimal(_value_of(said)) for said in _SPELT.findall(text.lower()) if said != but}


def _value_of(said: str) -> int:
    total = group = 0
    for word in re.split(" and |[ -]", said)[:20]:
        if word not in _MULTIPLIED:
            group += int(word[:20]) if word.isdigit() else _ADDED[word]
        elif _MULTIPLIED[word] < 1000:
            group = max(group, 1) * _MULTIPLIED[word]
        else:
            total, group = total + max(group, 1) * _MULTIPLIED[word], 0
    return total + group
