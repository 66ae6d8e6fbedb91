"""What `check` says about an audience."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from deskhand.connectors.audiences.comparing import holds_dates
from deskhand.connectors.audiences.compiling import count_query
from deskhand.connectors.audiences.contents import Circle, Contents
from deskhand.connectors.audiences.parts import Named
from deskhand.connectors.audiences.rules import WINDOWS, Rule, tests_in
from deskhand.connectors.audiences.seen import Seen
from deskhand.connectors.audiences.sizes import Sizes
from deskhand.core.context import Caller
from deskhand.core.errors import DefinitionError, suggestion
from deskhand.core.problems import KeyPath, Problem, Report
from deskhand.core.words import folded
from deskhand.core.workspace import Workspace
from deskhand.data.table import Table

if TYPE_CHECKING:
    from deskhand.connectors.audiences.audience import Audience

_WRITTEN_OUT = "With the segments that it uses written out,"


def check_audience(audience: "Audience", workspace: Workspace, report: Report) -> None:
    _check_tables(audience, workspace, report)
    contents = audience.contents
    _check_names("folder", [(each.at, each.item) for each in contents.folders], report)
    _check_names("segment", [(each.at, each.item) for each in contents.segments], report)
    _check_names("journey", [(each.at, each.item) for each in contents.journeys], report)
    _check_stages(contents, report)
    for place, rules in contents.all_rules():
        for at, test in tests_in(rules, place):
            _check_test(audience, test, report.at(*at))
    try:
        _check_sizes(contents, report)
    except Circle as circle:
        report.at(*circle.at, "rules").error(circle.message)


def check_against_the_database(audience: "Audience", caller: Caller, report: Report) -> None:
    earlier: list[Problem] = []
    check_audience(audience, caller.workspace, Report(report.document, earlier))
    if earlier or not _names_real_fields(audience, caller, report):
        return
    seen = Seen(audience, caller)
    if not _has_sound_behaviours(seen, report):
        return
    for place, rules in audience.contents.all_rules():
        for at, test in tests_in(rules, place):
            with report.at(*at).catching():
                _rehearse(seen, test)
    for position, example in enumerate(audience.examples):
        with report.at("examples", position, "input").catching():
            if sql := example.input.get("sql"):
                seen.gate.rehearse(seen.gate.language.query(str(sql)), seen.gate.scope)


def _has_sound_behaviours(seen: Seen, report: Report) -> bool:
    mistakes_before = len(report.problems)
    for name, behaviour in seen.audience.behaviours.items():
        with report.at("behaviours", name).catching():
            time = seen.column(name, behaviour.time) if behaviour.time else None
            if time and not holds_dates(time, loosely_typed=seen.gate.language.loosely_typed):
                raise DefinitionError(f"`time` needs a date, which {time.name} does not hold.")
            _rehearse(seen, Rule(behaviour=name))
    return len(report.problems) == mistakes_before


def _rehearse(seen: Seen, test: Rule) -> None:
    if not test.segment:
        query = count_query(seen, (test,))
        with seen.gate.session() as session:
            session.rehearse(session.restricted(query))


def _check_tables(audience: "Audience", workspace: Workspace, report: Report) -> None:
    has_table = workspace.expect(Table.namespace, audience.table, report.at("table"))
    for name in audience.behaviours:
        at = report.at("behaviours", name)
        if name == audience.table:
            at.error(f"{name} holds the customers, so it cannot be a behaviour too.")
        elif workspace.expect(Table.namespace, name, at) and has_table:
            source = workspace.get(Table, audience.table).source
            if workspace.get(Table, name).source != source:
                at.error(f"{name} must be in the source of {audience.table}, which is {source}.")


def _check_names(sort: str, named: Iterable[tuple[KeyPath, Named]], report: Report) -> None:
    taken = set()
    for at, each in named:
        if folded(each.name) in taken:
            report.at(*at, "name").error(f"Another {sort} has the name '{each.name}'.")
        taken.add(folded(each.name))


def _check_stages(contents: Contents, report: Report) -> None:
    for journey in contents.journeys:
        stages, at = journey.item.stages, report.at(*journey.at, "stages")
        if not stages:
            at.error("A journey needs at least one stage.")
        _check_names("stage", [((position,), each) for position, each in enumerate(stages)], at)
        for position, stage in enumerate(stages[1:], 1):
            if not stage.rules:
                at.at(position).error(f"{stage.name} needs `rules`, or everyone would stand there.")


def _check_test(audience: "Audience", test: Rule, report: Report) -> None:
    if test.field:
        report.error("`field` belongs in a behaviour's `where`. A customer has an `attribute`.")
    elif test.segment and audience.contents.segment(test.segment) is None:
        nearest = suggestion(test.segment, [each.item.name for each in audience.contents.segments])
        report.at("segment").error(f"There is no segment '{test.segment}'.{nearest}")
    elif test.behaviour:
        _check_behaviour_test(audience, test.behaviour, test, report)


def _check_behaviour_test(audience: "Audience", name: str, test: Rule, report: Report) -> None:
    if name not in audience.behaviours:
        nearest = suggestion(name, audience.behaviours)
        report.at("behaviour").error(f"There is no behaviour '{name}'.{nearest}")
    elif test.comparisons(WINDOWS) and audience.behaviours[name].time is None:
        report.error(f"A window needs the time of each row. Give the behaviour {name} a `time`.")
    for at, inner in tests_in(test.where, ("where",)):
        if not inner.field:
            report.at(*at).error(f"`where` tests a `field` of {name}, and has no `{inner.form}`.")


def _check_sizes(contents: Contents, report: Report) -> None:
    sizes = Sizes(contents)
    journeys = [(each, sizes.of(each.item.rules).excess) for each in contents.journeys]
    for filed, excess in (*sizes.too_large, *journeys):
        if excess:
            report.at(*filed.at, "name").error(f"{_WRITTEN_OUT} {filed.item.name} has {excess}.")


def _names_real_fields(audience: "Audience", caller: Caller, report: Report) -> bool:
    mistakes_before = len(report.problems)
    customers = caller.workspace.get(Table, audience.table)
    database = customers.database(caller)
    database.require_usable()
    with report.at("key").catching():
        audience.key_in(customers, customers.shape(database))
    named: list[tuple[str, KeyPath, str]] = [
        (audience.table, ("attributes", n), field) for n, field in enumerate(audience.attributes)
    ]
    for name, each in audience.behaviours.items():
        at = ("behaviours", name)
        named += [(name, (*at, "customer"), each.customer)]
        named += [(name, (*at, "time"), each.time)] if each.time else []
        named += [(name, (*at, "fields", n), field) for n, field in enumerate(each.fields)]
    for name, place, field in named:
        table = caller.workspace.get(Table, name)
        columns = table.shape(database).columns
        with report.at(*place).catching():
            table.field_named(field, columns)
    return len(report.problems) == mistakes_before
