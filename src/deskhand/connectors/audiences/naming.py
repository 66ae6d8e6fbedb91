"""Finds a segment, a journey or a folder by its name, as people say it."""

import re
from collections.abc import Sequence

from deskhand.connectors.audiences.contents import Filed
from deskhand.connectors.audiences.parts import Findable
from deskhand.core.values import Json
from deskhand.core.words import folded, name_words, stem, stems

_POINTING = ("the", "our", "my")
_LEAST_LIKENESS = 70
_LEAST_LIKENESS_IN_A_SENTENCE = 85
_WORDS_READ = 200
_WORD = re.compile(r"[^\s,;:?!.\"“”()]+")

Entries = Sequence[Filed[Findable]]


def names_of(item: Findable) -> tuple[str, ...]:
    return (item.name, *item.also)


def matches(text: str, entries: Entries, sort: str, table: str) -> list[Json]:
    """As a search gives them to a lookup, which asks the user unless just one is exact."""
    idle = stems(f"{sort} {table} customer")
    meant = _meant(text, entries, sort, idle)
    return [
        {"key": each.item.name, "label": each.item.name, "exact": bool(meant)}
        for each in meant or _alike(text, entries, idle)
    ]


def mentions(request: str, entries: Entries) -> list[tuple[int, int]]:
    """Where a sentence names an entry, or nearly does. Of two that overlap, the longer wins."""
    from rapidfuzz import fuzz, process

    names = [" ".join(each) for entry in entries for each in _spellings(entry, set()) if each]
    longest = max((name.count(" ") + 1 for name in names), default=0)
    typed, found = list(_WORD.finditer(request))[:_WORDS_READ], []
    for position, first in enumerate(typed):
        for last in typed[position : position + longest] if _terms(first[0], set()) else ():
            said = " ".join(_terms(request[first.start() : last.end()], set()))
            least = _LEAST_LIKENESS_IN_A_SENTENCE
            if best := process.extractOne(said, names, scorer=fuzz.ratio, score_cutoff=least):
                found.append((-len(best[0]), -best[1], first.start(), last.end()))
    spans: list[tuple[int, int]] = []
    for *_, start, end in sorted(found):
        if all(end <= begun or ended <= start for begun, ended in spans):
            spans.append((start, end))
    return sorted(spans)


def _meant(text: str, entries: Entries, sort: str, idle: set[str]) -> Entries:
    """From the strictest reading to the loosest. The first that fits any entry decides."""
    if named := [each for each in entries if folded(each.item.name) == folded(text)]:
        return named
    for left_out in (set(), {stem(sort)}):
        said = _terms(text, left_out)
        if said and (found := [e for e in entries if said in _spellings(e, left_out)]):
            return found
    # "Lapsed" means "Lapsed customers", unless there are "Lapsed big spenders" too.
    said = _terms(text, idle)
    holding = [e for e in entries if any(set(said) <= set(each) for each in _spellings(e, idle))]
    return holding if said and len(holding) == 1 and said in _spellings(holding[0], idle) else []


def _alike(text: str, entries: Entries, idle: set[str]) -> Entries:
    from rapidfuzz import fuzz

    said = " ".join(_terms(text, idle))
    if not said:
        return entries

    def likeness(entry: Filed[Findable]) -> float:
        names = [" ".join(each) for each in _spellings(entry, idle)]
        is_described_so = stems(said) and stems(said) <= stems(entry.item.description)
        return max(
            _LEAST_LIKENESS * bool(is_described_so), *(fuzz.WRatio(said, each) for each in names)
        )

    scored = sorted(((likeness(each), each) for each in entries), key=lambda pair: -pair[0])
    return [entry for score, entry in scored if score >= _LEAST_LIKENESS]


def _spellings(entry: Filed[Findable], left_out: set[str]) -> list[list[str]]:
    return [_terms(name, left_out) for name in names_of(entry.item)]


def _terms(text: str, left_out: set[str]) -> list[str]:
    terms = [stem(word) for word in name_words(_signs_spelt(text)) if word not in _POINTING]
    return [each for each in terms if each not in left_out]


def _signs_spelt(text: str) -> str:
    """`Age < 60` and `Age > 60` differ by nothing else."""
    for sign, word in (("&", "and"), ("+", "plus"), ("<", "under"), (">", "over")):
        text = text.replace(sign, f" {word} ")
    return text
