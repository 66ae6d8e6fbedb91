"""A name as plain words, and how much each can say about who is meant."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from deskhand.search.ranking.letters import in_latin, plain

MAX_CHARACTERS = 1000
MAX_WORDS = 40
"""Spelling is compared for this much of the start of a text."""

_MINOR_WEIGHT = 0.2
_BRACKETED_WEIGHT = 0.6

# `\w` leaves out the vowel signs of Indian and South-East Asian scripts.
_MARKS = "".join(c for c in map(chr, range(0x900, 0x1800)) if unicodedata.category(c)[0] == "M")
# 1.5 is not 15, and C++ is not C.
_WORD = re.compile(
    rf"\d+(?:[.,/]\d+)*(?:\+(?!\w))?|[^\W\d_]+(?:[{_MARKS}]+[^\W\d_]*)*(?:[+#]+(?!\w))?"
)
_WORD_OR_BRACKET = re.compile(rf"{_WORD.pattern}|[()]")
_IDLE_GAP = re.compile(r"(?<!\d) | (?!\d)")
_DOTTED = re.compile(r"\b[a-z](?:[./][a-z]\b)+")
_LAST_THEN_FIRST = re.compile(r"\A\s*([^\s\d,]+),([^\d,()]+)\Z")
_CONJUNCTIONS = frozenset({"and", "und"})
_SHORT_FORMS = {
    "incorporated": "inc",
    "limited": "ltd",
    "corporation": "corp",
    "company": "co",
    "saint": "st",
    "junior": "jr",
    "senior": "sr",
    "ii": "2",
    "iii": "3",
    "iv": "4",
}
_LEGAL_FORMS = """inc ltd corp co llc llp lp plc pty pvt pte gmbh mbh ag kg ug ohg sa sas sarl srl
    spa sl bv nv ab as asa aps oy oyj kk ltda cia cie ooo"""
_PARTICLES = "the of for in at de del della di du des la le les el van von der den mr mrs ms dr"
_MINOR = frozenset(f"{_LEGAL_FORMS} {_PARTICLES}".split())


@dataclass(frozen=True)
class Name:
    words: list[str]
    weights: list[float]

    @classmethod
    def of(cls, text: str) -> "Name":
        spelled = in_latin(plain(text[:MAX_CHARACTERS])).replace("'", "")
        spelled = _DOTTED.sub(lambda found: found[0][::2], spelled)
        spelled = _LAST_THEN_FIRST.sub(r"\2 \1", spelled)
        words, weights, weight = [], [], 1.0
        for word in _WORD_OR_BRACKET.findall(spelled):
            if word in ("(", ")"):
                weight = _BRACKETED_WEIGHT if word == "(" else 1.0
            elif word not in _CONJUNCTIONS:
                words.append(short := _SHORT_FORMS.get(word) or word.replace(",", "."))
                weights.append(_MINOR_WEIGHT if short in _MINOR else weight)
        return cls(words[:MAX_WORDS], weights[:MAX_WORDS])

    @cached_property
    def main_places(self) -> list[int]:
        """Where the words are that are no legal form or particle, or else where all are."""
        places = [place for place, word in enumerate(self.words) if word not in _MINOR]
        return places or list(range(len(self.words)))

    @cached_property
    def initials(self) -> str:
        return "".join([self.words[place][0] for place in self.main_places])


def folded(text: str) -> str:
    """Without case, accents, spacing and punctuation, for exact comparison.

    What makes another thing of it stays: marks within a number, a gap between two numbers, and
    the marks of `C++` or `C#`.
    """
    return _IDLE_GAP.sub("", " ".join(_WORD.findall(plain(text)))).replace(",", ".")
