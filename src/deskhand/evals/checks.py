"""The mistakes in cases that show before any of them runs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from deskhand.agents.agent import Agent
from deskhand.agents.front_desk import checked_message
from deskhand.agents.member import Member
from deskhand.core.errors import DeskhandError, SourceError, suggestion
from deskhand.core.problems import Problem, Report
from deskhand.data.source import Source
from deskhand.data.table import Table
from deskhand.evals import queries
from deskhand.evals.cases import Asker, Setting, Turn
from deskhand.evals.expectations import Edit, Expect, Query, Rows
from deskhand.evals.reading import Entry
from deskhand.evals.resolving import resolved_edit
from deskhand.evals.scratch import Scratch
from deskhand.evals.values import EXACTLY, SQL, TO_GIVE, TO_MATCH, Resolver


def check_cases(entries: Sequence[Entry], scratch: Scratch, problems: list[Problem]) -> None:
    for entry in entries:
        _Checker(entry, scratch).check(problems)


@contextmanager
def _reporting(report: Report) -> Iterator[None]:
    """A database that is away is no mistake in the case, which will fail for that itself."""
    try:
        yield
    except SourceError:
        pass
    except DeskhandError as error:
        report.error(error.message)


class _Checker:
    def __init__(self, entry: Entry, scratch: Scratch) -> None:
        self._entry, self._scratch, self._admin = entry, scratch, scratch.caller()
        self._workspace = self._admin.workspace
        self._resolver = Resolver(partial(queries.rehearse, self._admin), str, entry.folder)

    def check(self, problems: list[Problem]) -> None:
        entry, report = self._entry, self._entry.report(problems)
        of_the_file = Report(entry.document, problems)
        self._setting(entry.shared, of_the_file)
        for position, name in enumerate(entry.shared.trust):
            self._workspace.expect("action", name, of_the_file.at("trust", position))
        self._setting(entry.case, report)
        for position, edit in enumerate(entry.case.given):
            self._edit(edit, (SQL, EXACTLY), report.at("given", position))
        for turn, place in entry.turns():
            self._turn(turn, report.at(*place))

    def _setting(self, setting: Setting, report: Report) -> None:
        self._asker(setting, report)
        for position, stub in enumerate(setting.stubs):
            self._action(stub.action, report.at("stubs", position, "action"))

    def _asker(self, asker: Asker, report: Report) -> None:
        self._user(asker.as_, report.at("as"))
        agents = [each.name for each in self._workspace.all(Member)]
        _among(agents, "agent", asker.agent, report.at("agent"))

    def _turn(self, turn: Turn, report: Report) -> None:
        self._asker(turn, report)
        if turn.call is not None:
            self._action(turn.call, report.at("call"))
        with _reporting(report.at("ask")):
            checked_message(turn.call or turn.ask)
        with _reporting(report.at("input")):
            self._resolver.resolved(turn.input, TO_GIVE)
        for position, name in enumerate(turn.files):
            with _reporting(report.at("files", position)):
                self._resolver.file(name)
        for position, answer in enumerate(turn.answers):
            self._user(answer.by, report.at("answers", position, "by"))
        if turn.expect:
            self._expect(turn.expect, self._entry.user_of(turn), report.at("expect"))

    def _expect(self, expect: Expect, user: str, report: Report) -> None:
        if expect.rows:
            self._rows(expect.rows, user, report.at("rows"))
        for position, rows in enumerate(expect.tables or ()):
            self._rows(rows, user, report.at("tables", position))
        for position, change in enumerate(expect.changes):
            self._edit(change, TO_MATCH, report.at("changes", position))
        for position, query in enumerate(expect.afterwards):
            self._query(query, self._admin.principal.name, report.at("afterwards", position))
        self._names(expect, report)
        with _reporting(report.at("output")):
            self._resolver.resolved(expect.output, TO_MATCH)
        for position, each in enumerate(expect.any_of):
            self._expect(each, user, report.at("any_of", position))

    def _names(self, expect: Expect, report: Report) -> None:
        for position, call in enumerate(expect.calls):
            self._action(call.action, report.at("calls", position))
            with _reporting(report.at("calls", position, "input")):
                self._resolver.resolved(call.input, TO_MATCH)
        known = [*self._workspace.actions, *self._workspace.actions_by_owner]
        for position, name in enumerate(expect.not_called):
            _among(known, "action", name, report.at("not_called", position))
        scenarios = [each.name for agent in self._workspace.all(Agent) for each in agent.scenarios]
        _among(scenarios, "scenario", expect.scenario, report.at("scenario"))

    def _rows(self, rows: Rows, user: str, report: Report) -> None:
        self._user(rows.as_, report.at("as"))
        if rows.sql is not None:
            self._query(rows, rows.as_ or user, report)
        if len({_form_of(each) for each in rows.values or ()}) > 1:
            report.error("Write every row in the same form, with as many cells as the others.")

    def _query(self, query: Query, user: str, report: Report) -> None:
        if query.sql is None:
            report.error("The key 'sql' is missing.")
        elif query.source is None or self._workspace.expect(Source.namespace, query.source, report):
            try:
                caller = self._scratch.caller(user)
            except DeskhandError:
                return
            with _reporting(report.at("sql")):
                queries.rehearse(caller, query.sql, query.source)

    def _edit(self, edit: Edit, allowed: tuple[str, ...], report: Report) -> None:
        if self._workspace.expect(Table.namespace, edit.table, report.at("table")):
            with _reporting(report):
                resolved_edit(edit, self._admin, self._resolver, allowed)

    def _user(self, name: str | None, report: Report) -> None:
        if name is not None:
            with _reporting(report):
                self._scratch.caller(name)

    def _action(self, name: str, report: Report) -> None:
        _among(list(self._workspace.actions), "action", name, report)


def _among(known: Sequence[str], what: str, name: str | None, report: Report) -> None:
    if name is not None and name not in known:
        report.error(f"There is no {what} '{name}'.{suggestion(name, known)}")


def _form_of(row: object) -> object:
    return "object" if isinstance(row, dict) else len(row) if isinstance(row, list) else 1
