"""The parts of a query that need no judgment: its joins, its stored values and its dates."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from deskhand.core.figures import NUMBER_WORDS
from deskhand.core.periods import Period, period_in
from deskhand.core.words import FILLER, holds_names, name_words, stem, stems
from deskhand.data.glossary import Touched
from deskhand.data.guide.schema_map import SchemaMap, sql_name, sql_text
from deskhand.data.guide.stored_mentions import Mention

_FAR = 99
_NAMING = ("called", "named", "titled")
_LOOK_BACK = 40
_NEGATED = re.compile(
    r"\b(not|other than|except|outside|excluding)( \w{1,5}){0,2} $", re.IGNORECASE
)
_LACKS = re.compile(
    r"(?:\b(?:no(?! (?:more|less|fewer)\b)|never|without|not(?= (?:have|had|\w+ed|got|any)\b))"
    r"|n['\u2019]t)(?P<what>(?: \w+){1,4})",
    re.IGNORECASE,
)
_WANTS_ONE_AMOUNT = re.compile(r"how much|what do(es)? ", re.IGNORECASE)
_A_COUNT = re.compile(
    rf"\b(\d{{1,3}}|{'|'.join(NUMBER_WORDS)}|several|many|multiple) \w+s\b", re.IGNORECASE
)


class Notes:
    def __init__(
        self,
        schema: SchemaMap,
        request: str,
        mentions: Sequence[Mention],
        today: date,
        defined: Sequence[Touched] = (),
    ) -> None:
        self._schema, self.period = schema.preferring(stems(request)), period_in(request, today)
        self._request, self._defined = request, defined
        blanked = list(request)
        for start, end in (each.span for each in mentions):
            blanked[start:end] = " " * (end - start)
        self._said = [stem(word) for word in name_words("".join(blanked))]
        behind_terms = [str(each.term.table) for each in defined]
        self.tables = list(dict.fromkeys([*behind_terms, *self._named_tables()]))
        self.mentions = self._likeliest(mentions)
        self.tables += [each.table for each in self.mentions if each.table not in self.tables]
        self._add_tables_of_named_fields()
        self._dated = self._date_field() if self.period else None
        if self._dated and self._dated[0] not in self.tables:
            self.tables.append(self._dated[0])
        self._lacking = self._table_that_is_lacking()

    @property
    def from_clause(self) -> str:
        tables = [each for each in self.tables if each != self._lacking]
        return self._schema.from_clause(tables) if tables else ""

    @property
    def conditions(self) -> list[str]:
        tests, lacking = self._tests(), self._lacking
        if lacking is None:
            return tests
        inner = [each for each in tests if each.startswith(f"{sql_name(lacking)}.")]
        absence = self._schema.without(self.tables[:1], lacking, inner)
        return [*(each for each in tests if each not in inner), *filter(None, [absence])]

    def _table_that_is_lacking(self) -> str | None:
        """In "teams with no players" a join would give just the teams that are not meant."""
        after = _LACKS.search(self._request)
        if after is None or len(self.tables) != 2 or self._defined:
            return None
        if _A_COUNT.search(after["what"]):
            return None
        first, other = self.tables
        is_meant = stems(other) <= stems(after["what"]) and not stems(first) <= stems(after["what"])
        route = self._schema.route([first], other)
        leads_to_many = route and any(link.table == table for table, link in route)
        is_about_its_fields = stems(after["what"]) & self._field_stems(other) - stems(other)
        return other if is_meant and leads_to_many and not is_about_its_fields else None

    def _tests(self) -> list[str]:
        by_test: dict[tuple[str, bool], list[str]] = {}
        for each in self.mentions:
            if not self._may_be_about_a_related_row(each):
                is_negated = bool(_NEGATED.search(self._request[: each.span[0]][-_LOOK_BACK:]))
                test = (sql_name(each.table, each.field), is_negated)
                by_test.setdefault(test, []).append(sql_text(each.value))
        tests = [_among(field, values, negated) for (field, negated), values in by_test.items()]
        tests += [self._condition_of(each) for each in self._defined if each.term.where]
        if self.period and self._dated:
            tests += _within(sql_name(*self._dated), self.period)
        return tests

    def __str__(self) -> str:
        where = f"WHERE {' AND '.join(self.conditions)}" if self.conditions else ""
        hint = " ".join(filter(None, [self.from_clause, where]))
        lines = [f"{e.said} is {e.term.measure}" for e in self._defined if e.term.measure]
        lines += self._named_by_a_verb()
        return "\n".join([*lines, f"Hint: {hint}"] if hint else lines)

    def _named_by_a_verb(self) -> list[str]:
        """As "earn" names the field `earned`."""
        forms = {f"{word}ed" for word in self._said} - set(self._said)
        amount = "SUM({})" if _WANTS_ONE_AMOUNT.match(self._request) else "{}"
        return [
            f"The amount {field} is {amount.format(sql_name(table, field))}"
            for table in self.tables
            for field in self._schema.fields_of(table, "decimal")
            if field.lower() in forms
        ]

    def _condition_of(self, entry: Touched) -> str:
        before = self._request.casefold().partition(entry.said.casefold())[0]
        if not entry.term.measure and _NEGATED.search(before[-_LOOK_BACK:]):
            return f"NOT ({entry.term.where})"
        is_alternatives = re.search(r"\bor\b", str(entry.term.where), re.IGNORECASE)
        return f"({entry.term.where})" if is_alternatives else str(entry.term.where)

    def _may_be_about_a_related_row(self, mention: Mention) -> bool:
        """Where a table refers to itself, a name may be the row's own or the other one's."""
        own = [link for link in self._schema.links if link.table == link.to_table == mention.table]
        return any(set(self._said) & (stems(link.column) - stems(link.table)) for link in own)

    def _named_tables(self) -> list[str]:
        """In the request's order. `invoice lines` names InvoiceLine, and not Invoice as well."""
        found: dict[str, set[int]] = {}
        for table in self._schema.views:
            parts = [stem(word) for word in name_words(table)]
            for start in range(len(self._said)):
                if parts and self._said[start : start + len(parts)] == parts:
                    found.setdefault(table, set()).update(range(start, start + len(parts)))
        kept = [
            t for t, places in found.items() if not any(places < other for other in found.values())
        ]
        return sorted(kept, key=lambda table: min(found[table]))

    def _distance(self, table: str) -> int:
        route = self._schema.route(self.tables, table)
        return _FAR if route is None else len(route)

    def _likeliest(self, mentions: Sequence[Mention]) -> list[Mention]:
        """For each phrase, the field that the request names, or else the nearest one."""

        def unlikeliness(mention: Mention) -> tuple[int, int, int]:
            is_named = bool(stems(mention.field) & set(self._said) - stems(mention.table))
            order = self.tables.index(mention.table) if mention.table in self.tables else _FAR
            distance = self._distance(mention.table) - is_named + self._pull_of_its_table(mention)
            return distance, order, len(mention.field)

        best: dict[tuple[int, int], Mention] = {}
        for mention in sorted(
            mentions, key=lambda each: (unlikeliness(each), each.table, each.field)
        ):
            if not mention.phrase.islower() or self._could_be_uncapitalised(mention):
                best.setdefault(mention.span, mention)
        return [best[span] for span in sorted(best)]

    def _pull_of_its_table(self, mention: Mention) -> int:
        """In "the team Rovers" Rovers names a team. In "the teams of Rovers" it names the owner."""
        before = name_words(self._request[: mention.span[0]][-_LOOK_BACK:])
        if before and (stem(before[-1]) in stems(mention.table) or before[-1] in _NAMING):
            return -2
        is_its_name = mention.table in self.tables and holds_names(mention.field)
        return 2 if is_its_name else 0

    def _could_be_uncapitalised(self, mention: Mention) -> bool:
        """An everyday word is the title of something, somewhere. It counts only close by."""
        said = name_words(mention.phrase)
        is_in_the_period = self.period and mention.span[1] > self.period.span[0] >= mention.span[0]
        if not self.tables and len(said) > 1 and FILLER.isdisjoint(said) and not is_in_the_period:
            return True
        is_title = holds_names(mention.field) and " " not in mention.phrase
        return mention.value.islower() or self._distance(mention.table) <= (1 if is_title else 2)

    def _add_tables_of_named_fields(self) -> None:
        for word in dict.fromkeys(self._said):
            forms = {word, f"{word}ed"}
            holders = [t for t in self._schema.views if forms & self._field_stems(t)]
            is_table_word = any(word in stems(table) for table in self._schema.views)
            if holders and not is_table_word and not set(holders) & set(self.tables):
                nearest = min(holders, key=self._distance)
                if self._distance(nearest) <= 2 or (not self.tables and len(holders) == 1):
                    self.tables.append(nearest)

    def _field_stems(self, table: str) -> set[str]:
        view = self._schema.views[table]
        return {each for field in view.fields if len(names := stems(field)) == 1 for each in names}

    def _date_field(self) -> tuple[str, str] | None:
        dated = [
            (t, f)
            for t in self._schema.views
            for f in self._schema.fields_of(t, "date", "datetime")
        ]

        def unlikeliness(candidate: tuple[str, str]) -> tuple[bool, int, bool, int]:
            table, field = candidate
            own = stems(field) - stems(table) - {"dat", "tim"}
            is_named = any(said.startswith(each) for each in own for said in self._said)
            order = self.tables.index(table) if table in self.tables else _FAR
            return not is_named, self._distance(table), bool(own), order

        return min(dated, key=unlikeliness, default=None)


def _among(field: str, values: Sequence[str], negated: bool) -> str:
    if len(values) == 1:
        return f"{field} {'<>' if negated else '='} {values[0]}"
    return f"{field} {'NOT IN' if negated else 'IN'} ({', '.join(values)})"


def _within(field: str, period: Period) -> list[str]:
    tests = [f"{field} >= '{period.first}'"] if period.first else []
    if period.last and period.last < date.max:
        tests.append(f"{field} < '{period.last + timedelta(days=1)}'")
    return tests
