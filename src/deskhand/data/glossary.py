"""The `glossary` kind, and which of its entries a request touches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import field_validator, model_validator

from deskhand.core.context import Caller
from deskhand.core.definition import Definition
from deskhand.core.fiscal import FiscalYear
from deskhand.core.problems import Report
from deskhand.core.settings import Many, Settings
from deskhand.core.words import stem, words
from deskhand.core.workspace import Workspace
from deskhand.data.clock import local_now
from deskhand.data.gate import Gate
from deskhand.data.sql.language import bound_names
from deskhand.data.sql.quoting import in_quotes
from deskhand.data.table import Table


class Term(Settings):
    """A word of the company's. A text alone is short for `{meaning: TEXT}`."""

    meaning: str = ""
    """What it means, in words."""
    also: Many[str] = ()
    """Other words for it."""
    table: str | None = None
    """The table that its SQL is about."""
    where: str | None = None
    """A SQL condition for the rows that count."""

    @model_validator(mode="before")
    @classmethod
    def _meaning_alone(cls, raw: Any) -> Any:
        return {"meaning": raw} if isinstance(raw, str) else raw

    @property
    def measure(self) -> str | None:
        return None

    @property
    def query(self) -> str:
        where = f" WHERE {self.where}" if self.where else ""
        return f"SELECT {self.measure or '*'} FROM {in_quotes(str(self.table))}{where}"


class Measure(Term):
    """A figure that is always worked out in the same way."""

    sql: str | None = None
    """How, such as `sum(orders.total)`."""

    @property
    def measure(self) -> str | None:
        return self.sql


class Glossary(Definition):
    """The company's terms, measures and fiscal year. Every agent is told the entries that a
    request touches, and so is the SQL that it writes."""

    namespace = "glossary"

    terms: dict[str, Term] = {}
    """Words for things, such as `key account`."""
    measures: dict[str, Measure] = {}
    """Words for figures, such as `turnover`."""
    fiscal_year: FiscalYear | None = None
    """What "this fiscal year", "last fiscal quarter" and "Q2 FY26" mean."""

    @field_validator("fiscal_year", mode="before", json_schema_input_type=FiscalYear | int | str)
    @classmethod
    def _month_alone(cls, raw: Any) -> Any:
        return raw if isinstance(raw, dict) else {"starts": raw}

    def entries(self) -> Iterator[tuple[str, str, Term]]:
        yield from (("terms", name, each) for name, each in self.terms.items())
        yield from (("measures", name, each) for name, each in self.measures.items())

    def check(self, workspace: Workspace, report: Report) -> None:
        if self.fiscal_year and fiscal_year(workspace) is not self.fiscal_year:
            report.at("fiscal_year").error("Another glossary has the fiscal year already.")
        owners: dict[tuple[str, ...], Term] = {}
        for _, name, term in (
            entry for each in workspace.all(Glossary) for entry in each.entries()
        ):
            owners = {_stems(phrase): term for phrase in (name, *term.also)} | owners
        for key, name, term in self.entries():
            _check_term(name, term, owners, workspace, report.at(key, name))

    def check_live(self, caller: Caller, report: Report) -> None:
        for key, name, term in self.entries():
            if term.table:
                with report.at(key, name).catching():
                    gate = _gate(caller, term)
                    query = gate.language.query(term.query)
                    if bound := bound_names(query):
                        report.at(key, name).error(f"A model copies this SQL: drop :{bound[0]}.")
                    gate.rehearse(query, gate.scope)


def _check_term(
    name: str, term: Term, owners: dict[tuple[str, ...], Term], workspace: Workspace, at: Report
) -> None:
    has_sql = term.where or term.measure
    if not has_sql and not term.meaning:
        at.error(f"'{name}' has no `meaning`, and no SQL.")
    if has_sql and term.table is None:
        at.error(f"'{name}' has SQL, so it needs the `table` that this is about.")
    if term.table is not None:
        workspace.expect(Table.namespace, term.table, at.at("table"))
    for phrase in (name, *term.also):
        if not _stems(phrase):
            at.error(f"'{phrase}' holds no word.")
        elif owners[_stems(phrase)] is not term:
            at.error(f"'{phrase}' is defined twice.")


@dataclass(frozen=True)
class Touched:
    name: str
    said: str
    """The phrase for it that the request uses."""
    term: Term

    def __str__(self) -> str:
        sql = f"In SQL: {self.term.query}" if self.term.where or self.term.measure else ""
        name = self.name if self.said == self.name else f"{self.name} ({self.said})"
        return f"{name}: {' '.join(filter(None, [self.term.meaning, sql]))}"


def touched(caller: Caller, request: str) -> list[Touched]:
    """Of an entry whose SQL names what the caller cannot see, only the meaning."""
    said, found = f" {' '.join(_stems(request))} ", []
    phrases = [
        (phrase, name, term)
        for glossary in caller.workspace.all(Glossary)
        for _, name, term in glossary.entries()
        for phrase in (name, *term.also)
    ]
    # The longest first, so that "net sales" does not bring "sales" with it.
    for phrase, name, term in sorted(phrases, key=lambda each: -len(each[0])):
        if (stems := f" {' '.join(_stems(phrase))} ") in said:
            said = said.replace(stems, " | ")
            found.append(Touched(name, phrase, _as_seen(caller, term)))
    usable = (each for each in found if each.term.meaning or each.term.table)
    return list({each.name: each for each in usable}.values())


def fiscal_year(workspace: Workspace) -> FiscalYear | None:
    return next((each.fiscal_year for each in workspace.all(Glossary) if each.fiscal_year), None)


def definitions_for(caller: Caller, request: str) -> list[str]:
    """The lines that a model gets."""
    year, today = fiscal_year(caller.workspace), local_now(caller).date()
    periods = year.periods_in(request, today) if year else ()
    days = [f"{phrase}: from {first} to {last}." for phrase, (first, last) in periods]
    return [*map(str, touched(caller, request)), *dict.fromkeys(days)]


def _as_seen(caller: Caller, term: Term) -> Term:
    may_read = term.table and caller.principal.grants_on(term.table, "read")
    if may_read and _gate(caller, term).knows_every_name(term.query):
        return term
    return Term(meaning=term.meaning)


def _gate(caller: Caller, term: Term) -> Gate:
    return Gate(caller, caller.workspace.get(Table, str(term.table)).source)


def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words(text)))
