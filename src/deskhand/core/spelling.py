"""Knows a word although it is mistyped, or in another form."""

import re
from collections.abc import Collection
from itertools import takewhile

from deskhand.core.figures import NUMBER_WORDS
from deskhand.core.words import FILLER, folded, stem, words

_VOWELS = set("aeiouy")
_WORDS_MENDED = 200
_WORD = re.compile(r"(?:^[A-Z]|(?<![\w'\u2019@/.-])[a-z])[a-z]{2,24}(?![\w@])")
_PAIR = re.compile(r"\b([a-z]{3,24}) (?=([a-z]{3,24})\b)")


def is_alike(said: str, value: str) -> bool:
    """Whether two words are forms of one, as in Brazil and Brazilian."""
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(said, value, strict=False))))
    return stem(said) == stem(value) or (shared >= 4 and shared >= min(len(said), len(value)) - 1)


def is_slip_for(typed: str, word: str) -> bool:
    """The shorter the word, the fewer slips count, since "older" is not meant for "order"."""
    from rapidfuzz.distance import OSA

    slips = OSA.distance(typed, word, score_cutoff=2)
    if slips == 1 and sorted(typed) == sorted(word):
        return len(word) >= 4
    if not 0 < slips <= 1 + (min(len(typed), len(word)) >= 9) or (typed[0], typed[-1]) != (
        word[0],
        word[-1],
    ):
        return False
    if len(typed) < len(word) or set(typed) == set(word):
        return len(word) >= 5
    return len(word) >= (6 if set(typed) ^ set(word) <= _VOWELS else 7)


def plainly_meant(said: str, values: Collection[str], *, are_names: bool) -> str | None:
    """The one value that some words spell in another way, abbreviate, or of a name are a part."""
    tests = [_is_same, _is_spelt_otherwise, _is_abbreviated, *[_is_part] * are_names]
    found = ([value for value in values if test(said, value)] for test in tests)
    closest = next(filter(None, found), [])
    return closest[0] if len(closest) == 1 else None


def _is_same(said: str, value: str) -> bool:
    return folded(said) == folded(value)


def _is_spelt_otherwise(said: str, value: str) -> bool:
    ours, theirs = words(said), words(value)
    return len(ours) == len(theirs) > 0 and all(
        one == other or (other.isalpha() and _is_form_of(one, other))
        for one, other in zip(ours, theirs, strict=True)
    )


def _is_form_of(typed: str, word: str) -> bool:
    """Nigerian is a form of Nigeria, and Niger is not."""
    return is_slip_for(typed, word) or (is_alike(typed, word) and len(typed) >= len(word) - 1)


def _is_abbreviated(said: str, value: str) -> bool:
    """As United States is by US, and either by USA."""
    ours, theirs = _initials(said), _initials(value)
    has_capitals = said.isupper() or value.isupper()
    return has_capitals and len(ours) > 1 and ours in (theirs, theirs[:-1] * value.isupper())


def _initials(text: str) -> str:
    parts = words(text)
    if len(parts) == 1 and text.isupper():
        return parts[0] if parts[0].isalpha() else ""
    return "".join(each[0] for each in parts if each not in FILLER)


def _is_part(said: str, value: str) -> bool:
    return bool(words(said)) and f" {' '.join(words(said))} " in f" {' '.join(words(value))} "


def respelt(text: str, known: Collection[str]) -> str:
    """With a known word for each slip, or split word, that can mean only that one.

    Names are left alone.
    """
    # A "tree" that became "three" would be a figure which nobody gave.
    forms = {form for word in known for form in (word, _in_the_other_number(word))}
    forms -= set(NUMBER_WORDS)
    right = {stem(word) for word in (*known, *FILLER)}

    def mended(found: re.Match[str]) -> str:
        typed = found[0].lower()
        meant = [] if stem(typed) in right else [e for e in sorted(forms) if is_slip_for(typed, e)]
        return meant[0] if len(set(map(stem, meant))) == 1 else found[0]

    def joined(pair: re.Match[str]) -> str:
        is_one_word = pair[1] + pair[2] in forms and stem(pair[2]) not in right
        return pair[1] if is_one_word else pair[0]

    return _WORD.sub(mended, _PAIR.sub(joined, text), count=_WORDS_MENDED)


def _in_the_other_number(word: str) -> str:
    return word.removesuffix("s") if word.endswith("s") else f"{word}s"
