"""What the runtime can read off an English request by itself."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from deskhand.core.figures import NUMBER_WORDS, figures_in
from deskhand.core.periods import Period, mentions_time, period_in
from deskhand.core.spelling import respelt
from deskhand.core.words import FILLER, folded, stem, stems, words

ASKS_TO_SEE = r"show|list|find|display|count|tell me|give me|get me|look up|pull up|bring up"
_POLITENESS = (
    r"\W*(?:(?:please|pls|plz|now|also|and|first|next(?=,)|so|ok|hi|hello|hey"
    r"|(?:can|could|would|will) you)\W+)*"
)
QUESTION = re.compile(
    _POLITENESS + r"(who|whose|what|whats|which|when|where|why|how|is|are|was|were|do|does|did|has"
    rf"|have|{ASKS_TO_SEE}|(got )?any|(can|could|may|let) (i|me) see)\b",
    re.IGNORECASE,
)
_COMMAND = re.compile(
    _POLITENESS + r"(delete|remove|erase|drop|cancel|wipe|undo|add(?! up)|create|insert|update"
    r"|change|set|rename|raise|increase|reduce|lower|send"
    r"|(record|log|enter|register|book|place|put|mark)"
    r"(?= (an?|the|in|it|this|that|[$€£]?\d+)\b))\b",
    re.IGNORECASE,
)
_A_THING_OF = re.compile(r"(?:\w+ )?\w+s (?:by|of|for|from|in|on) ", re.IGNORECASE)
_LEADS_ON = re.compile(
    r"^\W*(?:(?:sorry|oops|whoops|actually|no|wait|hang on|my bad|ok|okay|now|and|can you|please)"
    r"\W+)*(?:i meant?\b|make (?:it|that)\b|(?:that|it) should (?:be|have been)|try\b(?! to)"
    r"|(?:narrow|filter|limit|restrict|cut|trim) (?:that|it|this|those|them|the list)\b(?: down)?"
    r"|(?<=sorry, )|(?<=actually )|(?<=actually, )|(?<=oops, ))",
    re.IGNORECASE,
)
_FOLLOW_UP = re.compile(
    r"^\W*((ok|okay|now|no)\W+)*(and|but|only|just(?! \w+ed\b| had| got)|same|ditto|what about"
    r"|how about|(?<=now )(for|in|from))\b(?!.*\b(all|every)\b)"
    r"|\b(those|these|them|instead|that one|the same|ones)\b|\b(is|was) that\W*$",
    re.IGNORECASE,
)
_WITHDRAWAL = re.compile(
    r"\W*(no|nope|not|none|nothing|never ?mind|cancel|stop|quit|abort|forget|skip|leave it|wait"
    r"|hold on|later|sorry|oops|thanks|thank you|ok|okay|help|dunno|(i )?do(n.t| not))\b",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<=[\w,:'\"] )[\"'“]?([^\W\d_a-z]\w+)|[\"“]([^\"“”]+)[\"”]")
_CAPITALISED = re.compile(r"(?<![^ ])[A-ZÀ-Þ][^\W\dA-Z]+(?: [A-ZÀ-Þ][^\W\dA-Z]+){0,3}\b")
_LEAST_LIKENESS = 65
NEGATION = (
    r"not|no|none|never|without|except|outside|other than|\w+n['\u2019]t|cannot"
    r"|(do|does|did|is|are|was|were|has|have|had|ca|wo|would|should|could)nt"
)
PRONOUNS = frozenset("he him his she her hers they them their theirs it its".split())
_ASKING_WORDS = frozenset(
    "show list find display give get tell see look up want need about only just now also every "
    "new same instead row record data pull bring pls plz thanks first next too well then again "
    "ones thing anything everything some got let like mean out".split()
)
_IDLE_ONLY_IN_A_READ = stems("pull bring next out everything")
_WORDS_THAT_ARE_READ = frozenset(
    """please show list which what where many much average total highest lowest latest between
    before after since until last yesterday today week month quarter year january february march
    april august september october november december least most""".split()
)
_REMARKS = stems(
    "cheers great good perfect lovely nice cool fine yes yeah really sure right wow bye hi hello "
    "hey morning else more done brilliant excellent awesome why"
)
_POINTS_BACK = ("that", "it", "this", "those", "them", "list", "down")
_LONGEST_FRAGMENT = 4


@dataclass(frozen=True)
class Request:
    typed: str
    today: date
    known: frozenset[str] = frozenset()
    """The words that a mistyped one may be meant for."""

    @cached_property
    def text(self) -> str:
        """As it was meant. The values of a write come from `typed`."""
        return respelt(self.typed, self.known | _WORDS_THAT_ARE_READ) if self.known else self.typed

    @property
    def is_question(self) -> bool:
        return bool(QUESTION.match(self.text))

    @property
    def asks_to_see(self) -> bool:
        """By a question, or by just naming the thing, as in "letters from Ada"."""
        return self.is_question or (not self.is_command and bool(_A_THING_OF.match(self.text)))

    @property
    def is_command(self) -> bool:
        return bool(_COMMAND.match(self.text))

    @property
    def may_end_in_an_order(self) -> bool:
        """It may follow its reason, as in "Ada rang, put her down for Friday"."""
        return not self.is_question and bool(_COMMAND.match(re.split(r"[,;.] ", self.text)[-1]))

    @property
    def is_new(self) -> bool:
        """Whether it is plainly a request of its own, and no reply."""
        return self.is_question or self.is_command

    @property
    def opening_word(self) -> str:
        """The first one after any politeness."""
        return next(
            iter(words(re.sub(_POLITENESS, "", self.text, count=1, flags=re.IGNORECASE))), ""
        )

    @property
    def withdraws(self) -> bool:
        """As a reply to a question, whether it gives no answer."""
        return bool(_WITHDRAWAL.match(self.text))

    @property
    def follows_up(self) -> bool:
        return self.corrects or bool(_FOLLOW_UP.search(self.text))

    @property
    def corrects(self) -> bool:
        """Whether it changes the request before it, as "sorry, I meant Oslo" does."""
        if (lead := _LEADS_ON.match(self.text)) is None:
            return False
        rest = Request(self.text[lead.end() :], self.today)
        is_a_part = rest.is_fragment or lead[0].lower().endswith(_POINTS_BACK)
        return is_a_part and {"all", "every"}.isdisjoint(words(rest.text))

    @property
    def is_fragment(self) -> bool:
        """Whether it is a few words that are no sentence, such as "in Oslo"."""
        is_short = len(words(self.apart_from_period)) <= _LONGEST_FRAGMENT
        return is_short and not self.is_new and not self.withdraws

    @property
    def looks_like_a_value(self) -> bool:
        """As "Oslo", "oslo?" and "in oslo" do. A fragment such as "good stuff" does not."""
        is_marked = self.text.endswith("?") or self.text.removesuffix("'s").istitle()
        is_marked = is_marked or self.opening_word in ("in", "for", "from")
        return self.is_fragment and is_marked and self.subject.isdisjoint(_REMARKS)

    @property
    def refers_back(self) -> bool:
        """Whether it speaks of someone or something by a pronoun, or as "that one"."""
        pointing = re.search(r"\b(that|the same) \w", self.apart_from_period, re.IGNORECASE)
        is_about_nothing = self.is_question and self.subject <= {"many", "much"}
        has_a_pronoun = not PRONOUNS.isdisjoint(words(self.text))
        return has_a_pronoun or bool((pointing or is_about_nothing) and not self.names)

    def says_the_opposite_of(self, value: str) -> bool:
        """Whether it has "not yet signed" for the value `unsigned`."""
        root = re.fullmatch(r"(?:un|in|non-?)(\w{4,})", value, re.IGNORECASE)
        negated = rf"\b(?:{NEGATION})(?: \w+){{0,3}} {root[1]}\b" if root else None
        return bool(negated and re.search(negated, self.text, re.IGNORECASE))

    def words_like(self, name: str) -> str:
        """The stretch of it that is spelt most like a name. Empty where none is much like it."""
        from rapidfuzz import fuzz, process

        typed, size = list(re.finditer(r"[^\W_]+", self.typed)), len(words(name))
        stretches = [
            self.typed[first.start() : last.end()]
            for length in range(max(size - 1, 1), size + 2)
            for first, last in zip(typed, typed[length - 1 :], strict=False)
        ]
        best = process.extractOne(
            name, stretches, scorer=fuzz.ratio, processor=folded, score_cutoff=_LEAST_LIKENESS
        )
        return best[0] if best else ""

    def whole_name_with(self, part: str) -> str:
        """Ada King, for King. The first word has its capital anyway, and is not added."""
        names = (found[0] for found in _CAPITALISED.finditer(self.typed, 1))
        holding = [name for name in names if f" {part} " in f" {name} "]
        if len(holding) != 1:
            return part
        added = set(words(holding[0])) - set(words(part))
        others = {self.opening_word, *FILLER, *words(self.period_as_said)}
        return holding[0] if added.isdisjoint(others) else part

    @cached_property
    def period(self) -> Period | None:
        return period_in(self.text, self.today)

    @property
    def mentions_time(self) -> bool:
        return mentions_time(self.text, self.today)

    @cached_property
    def apart_from_period(self) -> str:
        start, end = self.period.span if self.period else (0, 0)
        return f"{self.text[:start]} {self.text[end:]}".strip()

    @cached_property
    def figures(self) -> set[Decimal]:
        return figures_in(self.apart_from_period)

    @cached_property
    def fractions(self) -> set[Decimal]:
        """Its percentages, as 0.05 for "5%"."""
        said = re.findall(r"(?<![\d.,])([\d.,]+) ?(?:%|per ?cent\b)", self.text, re.IGNORECASE)
        return {figure / 100 for each in said for figure in figures_in(each)}

    @property
    def period_as_said(self) -> str:
        return self.text[slice(*self.period.span)] if self.period else ""

    @property
    def counted_period(self) -> tuple[int, str] | None:
        """The 5 and the `year` of "the next 5 years"."""
        found = re.search(r"\b(\d+) (week|month|quarter|year)", self.period_as_said, re.IGNORECASE)
        return (int(found[1]), found[2].lower()) if found else None

    @property
    def days_back(self) -> int | None:
        """21 for "the last three weeks": how long ago a period began that lasts until today."""
        period = self.period
        if period is None or period.first is None or period.last not in (None, self.today):
            return None
        return (self.today - period.first).days if period.first <= self.today else None

    @property
    def whole_year(self) -> int | None:
        first, last = (self.period.first, self.period.last) if self.period else (None, None)
        is_one = first and (first, last) == (date(first.year, 1, 1), date(first.year, 12, 31))
        return first.year if first and is_one else None

    @property
    def period_figures(self) -> set[int]:
        """The numbers that stand for its period: a year, or the 10 of "the last 10 days"."""
        if self.period is None:
            return set()
        said = self.period_as_said
        counts = [int(count) for count in re.findall(r"\b(\d+) days(?! ago)", said)]
        is_years = re.search(r"\d{4}|year", said, re.IGNORECASE)
        return {
            *counts,
            *(day.year for day in (self.period.first, self.period.last) if day and is_years),
        }

    @cached_property
    def names(self) -> set[str]:
        """The stems of what it capitalises or quotes."""
        found = _NAME.findall(self.apart_from_period)
        return {stem(w) for pair in found for w in words(" ".join(pair)) if w not in FILLER}

    @property
    def subject_of_a_write(self) -> set[str]:
        """To "pull up" a fine is to see it, but to "pull" it is not to make one."""
        lead = _LEADS_ON.match(self.text)
        cut_off = stems(lead[0] if lead else "") - _ASKING_WORDS
        return self.subject | cut_off | stems(self.apart_from_period) & _IDLE_ONLY_IN_A_READ

    @cached_property
    def subject(self) -> set[str]:
        """The stems that say what it is about."""
        idle = {stem(word) for word in (*_ASKING_WORDS, *NUMBER_WORDS, *PRONOUNS)}
        idle -= {self.opening_word} if self.is_command else set()
        said = stems(_LEADS_ON.sub("", self.apart_from_period))
        return {each for each in said - idle if each.isalpha() and each[1:]}
