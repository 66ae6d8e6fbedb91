"""Whether a request plainly asks for the write that a small model picked. In doubt, it does not."""

import re
from collections.abc import Collection
from dataclasses import replace

from deskhand.agents.asking import missing_inputs
from deskhand.agents.reading import Reading, known_words, says, wording_of
from deskhand.agents.request import NEGATION, Request
from deskhand.core.action import Action
from deskhand.core.words import name_words, stem, words

_HEDGES = (
    NEGATION,
    r"if|unless|whether|suppose|assuming|provided|in case",
    r"should|might|may|maybe|perhaps|will|would|going to|\w+['\u2019]ll",
    r"(plans?|planning|planned|about|used|supposed|meant|due) to|expect\w*|hop(es?|ing)|intend\w*"
    r"|promis\w*|consider\w*|think\w*|thought|wonder\w*|a?wait\w*|could|later|yet|me first",
    r"(decid|advis|vot)\w+ against|refus\w*|declin\w*|disput\w*|complain\w*|forget|ignore",
    r"already (\w+ed|been|done)|usually|normally|often|almost|nearly",
)
_POLITE = re.compile(
    r"\b((can|could|would|will) you|(i|we)( would|['\u2019]d) like)\b", re.IGNORECASE
)
_TAKES_AWAY = r"delet\w*|remov\w*|eras\w*|wipe|drop|cancel\w*|undo|void\w*|revers\w*|refund\w*"
_ENDS = rf"{_TAKES_AWAY}|off|clos\w*|end|ends|lift\w*|clear\w*"
_BEGINS = r"put|plac\w*|add|adds|creat\w*|open|opens|start\w*"
_RAISES = r"add|adds|increas\w*|rais\w*"
_LOWERS = r"reduc\w*|lower\w*|subtract\w*|deduct\w*|decreas\w*"
_REPLACES = r"set|sets|chang\w*|updat\w*|correct\w*"
_SAVES = r"log|enter|book|register|note|save|make|mark|move|post|submit|take|insert|rename"
_SAVES += r"|record|stick|pop|process|apply|key"
# A verb in the request, the words that agree with it, and those of an action that does otherwise.
_CONTRARIES = (
    (_TAKES_AWAY, _ENDS, r"\w+"),
    (_LOWERS, _LOWERS, r"\w+"),
    (_BEGINS, _BEGINS, _ENDS),
    (_RAISES, _RAISES, _LOWERS),
    (_REPLACES, _REPLACES, f"{_RAISES}|{_LOWERS}"),
)
_GREETINGS = ("hi", "hello", "hey", "ok")
_A_QUANTITY = re.compile(r"\W*\d[\d.,]* \w+\W*")


def is_asked_for(reading: Reading, vocabulary: Collection[str], reply: Request | None) -> bool:
    """`vocabulary` names the data, and `reply` is the answer to a question about this write."""
    period, today = reading.request.period, reading.request.today
    is_about_today = period is not None and period.first == period.last == today
    return (
        not is_hedged(reading)
        and not is_hedged(_as_typed(reading))
        and not _goes_the_other_way(reading)
        and (not _opens_with_an_unknown_word(reading) or _will_ask_for_a_key(reading))
        and not _is_about_other_data(reading, vocabulary)
        and (not reading.unused_names or _will_ask_for_a_key(reading))
        and reading.uses_every_figure
        and bool(is_about_today or reading.uses_the_period)
        and (reply is None or _only_answers(reply, reading))
    )


def is_in_known_words(reading: Reading) -> bool:
    """Whether no word is left that could turn the request into something else."""
    return reading.tool.may_answer or all(
        is_a_verb_for(reading.tool, word) or word in _GREETINGS for word in reading.unexplained
    )


def is_a_verb_for(write: Action, word: str) -> bool:
    """`word` may be a stem, and so lack its last e. "Clear" suits only a write that ends."""
    verbs = [_SAVES, *(each[0] for each in _CONTRARIES)]
    verbs += [_ENDS] if says(_ENDS, wording_of(write)) else []
    return any(says(each, f"{word} {word}e") for each in verbs)


def takes_away(word: str) -> bool:
    """Whether it is a verb such as "refund", as against "refunds" or "refunded"."""
    return says(_TAKES_AWAY, word) and not word.endswith(("s", "ed", "ion", "al"))


def is_ruled_out_by(verb: str, write: Action) -> bool:
    """ "Cancel" is not asking for a write that ends nothing."""
    return takes_away(verb) and not write.may_answer and not says(_ENDS, wording_of(write))


def is_hedged(reading: Reading) -> bool:
    text, wording = reading.around_the_values, wording_of(reading.tool)
    if reading.tool.may_answer:
        return False
    asks = text.rstrip().endswith("?") and not _POLITE.search(text) and "?" not in wording
    bare = _POLITE.sub(" ", text)
    return asks or any(says(each, bare) and not says(each, wording) for each in _HEDGES)


def _as_typed(reading: Reading) -> Reading:
    """Respelling may have taken "later" for "alter"."""
    return replace(reading, request=replace(reading.request, known=frozenset()))


def _goes_the_other_way(reading: Reading) -> bool:
    text, wording = reading.around_the_values, wording_of(reading.tool)
    return any(
        says(verb, text) and not says(agreeing, wording) and says(contrary, wording)
        for verb, agreeing, contrary in _CONTRARIES
    )


def _is_about_other_data(reading: Reading, vocabulary: Collection[str]) -> bool:
    said = words(reading.request.text)
    verbs = {stem(word) for word in said if any(says(each[0], word) for each in _CONTRARIES)}
    return not (reading.unexplained - verbs).isdisjoint(vocabulary)


def _opens_with_an_unknown_word(reading: Reading) -> bool:
    """The verb of an order comes first, and "Price three crates" does not mean "Sell them"."""
    opening = reading.request.opening_word
    if _is_always_confirmed(reading.tool) or stem(opening) not in reading.unexplained:
        return False
    is_known = any(each.startswith(stem(opening)) for each in known_words(reading.tool))
    return not is_known and not is_a_verb_for(reading.tool, opening)


def _is_always_confirmed(tool: Action) -> bool:
    """The user sees the change before it is made, or it cannot reach the data."""
    rule = tool.approval
    return tool.may_answer or (rule is not None and not rule.when and not rule.by)


def _will_ask_for_a_key(reading: Reading) -> bool:
    """The user has named a record that the action knows only by its number."""
    missing = missing_inputs(reading.tool, reading.given)
    is_one_name = sum(each.istitle() for each in reading.loose_phrases) == 1
    return is_one_name and any(name_words(name)[-1] in ("id", "key") for name in missing)


def _only_answers(reply: Request, reading: Reading) -> bool:
    return reply.subject.isdisjoint(reading.unexplained) or bool(_A_QUANTITY.fullmatch(reply.text))
