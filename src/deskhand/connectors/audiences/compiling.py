"""Builds the queries for rules, as trees that name declared tables. The gate does the rest."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from deskhand.connectors.audiences.comparing import Operand, all_of, any_of, negated
from deskhand.connectors.audiences.parts import Journey
from deskhand.connectors.audiences.rules import OF_A_VALUE, OF_AN_AMOUNT, WINDOWS, Rule, Rules
from deskhand.connectors.audiences.seen import Seen
from deskhand.core.errors import DefinitionError
from deskhand.data.rewriting import select_from
from deskhand.data.shape import Column
from deskhand.data.sql.function_calls import call_of
from deskhand.data.sql.names import exact

COUNT, STAGE = "customers", "stage"

_ONE_IS_ENOUGH = {"at_least": 1}
_PLACES_WITHOUT_A_SCALE = 6


def field_of(table: str, field: str) -> exp.Column:
    return exp.Column(this=exact(field), table=exact(table))


def count_query(seen: Seen, rules: Rules) -> exp.Select:
    return _Compiler(seen).select([_count()], rules)


def members_query(seen: Seen, rules: Rules) -> exp.Select:
    table = seen.customers
    return _Compiler(seen).select([field_of(table.name, each) for each in table.fields], rules)


def stages_query(seen: Seen, journey: Journey) -> exp.Select:
    """How many stand at each stage, counted from 1. Those who pass none stand at 0."""
    compiler = _Compiler(seen)
    passed = [
        exp.If(this=compiler.condition(stage.rules), true=exp.Literal.number(number))
        for number, stage in enumerate(journey.stages, 1)
    ]
    furthest = exp.Case(ifs=passed[::-1], default=exp.Literal.number(0))
    placed = compiler.select([exp.Alias(this=furthest, alias=exact(STAGE))], journey.entry)
    counts = exp.Select(expressions=[field_of("placed", STAGE), _count()])
    return counts.from_(_named(placed, "placed"), copy=False).group_by(field_of("placed", STAGE))


class _Compiler:
    """For one query. Each test of behaviour joins a table with one amount for each customer, since
    a subquery under NOT or OR is slow on some databases, and not allowed on others."""

    def __init__(self, seen: Seen) -> None:
        self._seen, self._customers = seen, seen.customers.name
        self._joins: list[exp.Join] = []

    def select(self, columns: Sequence[exp.Expr], rules: Rules) -> exp.Select:
        query = select_from(self._customers, columns)
        if rules:
            query.where(self.condition(rules), copy=False)
        query.set("joins", self._joins)
        return query

    def condition(self, rules: Rules) -> exp.Expr:
        return self._all(rules, self._customers, under_not=False)

    def _all(self, rules: Rules, table: str, *, under_not: bool) -> exp.Expr:
        return all_of([self._one(each, table, under_not=under_not) for each in rules])

    def _one(self, rule: Rule, table: str, *, under_not: bool) -> exp.Expr:
        if rule.not_:
            return negated(self._one(rule.not_, table, under_not=True))
        if rule.or_:
            return any_of([self._one(each, table, under_not=under_not) for each in rule.or_])
        if rule.behaviour:
            comparisons = rule.comparisons(OF_AN_AMOUNT) or _ONE_IS_ENOUGH
            return self._amount(rule.behaviour, rule).passes(comparisons, never_null=False)
        if rule.tested:
            field = self._field(table, rule.tested)
            return field.passes(rule.comparisons(OF_A_VALUE), never_null=under_not)
        segment = self._seen.audience.contents.segment(rule.segment or "")
        return self._all(segment.rules if segment else rule.and_, table, under_not=under_not)

    def _field(self, table: str, name: str) -> Operand:
        column = self._seen.column(table, name)
        # A role that shows the field in only some rows makes it NULL in the others.
        return self._operand(field_of(table, column.name), replace(column, nullable=True))

    def _operand(self, node: exp.Expr, column: Column) -> Operand:
        gate = self._seen.gate
        return Operand(node, column, gate.scope.get("now"), gate.language.loosely_typed)

    def _amount(self, behaviour: str, rule: Rule) -> Operand:
        alias = f"{behaviour[:40]}_test_{len(self._joins) + 1}"
        on = exp.EQ(
            this=field_of(alias, "customer"), expression=field_of(self._customers, self._seen.key)
        )
        amounts = _named(self._amounts(behaviour, rule), alias)
        self._joins.append(exp.Join(this=amounts, side="LEFT", on=on))
        amount = call_of("coalesce", field_of(alias, "amount"), exp.Literal.number(0))
        what = f"The sum of {rule.sum}" if rule.sum else f"The number of {behaviour}"
        return self._operand(amount, Column(what, "decimal", nullable=False))

    def _amounts(self, table: str, rule: Rule) -> exp.Select:
        behaviour = self._seen.audience.behaviours[table]
        customer = self._field(table, behaviour.customer).node
        amount = self._sum(table, rule.sum) if rule.sum else call_of("count", exp.Star())
        columns = {"customer": customer.copy(), "amount": amount}
        query = select_from(table, [exp.Alias(this=v, alias=exact(k)) for k, v in columns.items()])
        tests = [self._one(each, table, under_not=False) for each in rule.where]
        if windows := rule.comparisons(WINDOWS):
            tests.append(self._field(table, str(behaviour.time)).passes(windows, never_null=False))
        if tests:
            query.where(all_of(tests), copy=False)
        return query.group_by(customer, copy=False)

    def _sum(self, table: str, name: str) -> exp.Expr:
        field = self._field(table, name)
        column, total = field.column, call_of("sum", field.node)
        if column.type not in ("integer", "decimal") and not column.untyped:
            raise DefinitionError(f"`sum` needs a number, which {column.name} does not hold.")
        if column.type == "integer" or not field.loosely_typed:
            return total
        # SQLite adds decimals as floats, which would put 0.1 + 0.2 above 0.3.
        return call_of("round", total, exp.Literal.number(column.scale or _PLACES_WITHOUT_A_SCALE))


def _count() -> exp.Expr:
    return exp.Alias(this=call_of("count", exp.Star()), alias=exact(COUNT))


def _named(query: exp.Select, alias: str) -> exp.Subquery:
    return exp.Subquery(this=query, alias=exp.TableAlias(this=exact(alias)))
