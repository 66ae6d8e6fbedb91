"""Mistakes in an audience are named, with their line."""

from tests.connectors.audiences.club import SCHEMA, audience

OPENING = """\
kind: audience
name: Club
table: member
behaviours:
  purchase: {customer: member_id, time: made}
  visit: {customer: member_id}
folders:
  name: All
  segments:
"""
FIRST_LINE = OPENING.count("\n") + 1


def assert_named(office, mistakes):
    lines = [f"    - {{name: S{n}, rules: {rule}}}\n" for n, rule in enumerate(mistakes)]
    problems = office.write(OPENING + "".join(lines)).problems()
    assert len(problems) == len(mistakes), problems
    for line, (problem, cause) in enumerate(
        zip(problems, mistakes.values(), strict=True), FIRST_LINE
    ):
        assert problem.startswith(f"definitions.yaml:{line}: ") and cause in problem, problem


def test_mistakes_in_rules(office, sqlite_db):
    sqlite_db.run(f"{SCHEMA} CREATE TABLE visit (member_id INTEGER)")
    office.connect(sqlite_db, "member", "purchase", "visit")
    in_form = {
        "{attribute: age}": "Say what age is compared with",
        "{attribute: age, segment: S0, is: 1}": "exactly one of `attribute`, `segment`",
        "{attribute: age, is: 1, sum: amount}": "`sum` does not go with `attribute`",
        "{attribute: age, is: null}": "'is' is empty",
        "{or: []}": "'or' is empty",
        "[]": "at least one rule",
        "{behaviour: purchase, sum: amount}": "Say what the sum is compared with",
        "{behaviour: purchase, within: 3m}": "'3m' is no length of time",
        "{behaviour: purchase, within: 101 years}": "at most 100 years",
    }
    in_references = {
        "{segment: S77}": "There is no segment 'S77'",
        "{not: {behaviour: purchases}}": "Did you mean 'purchase'?",
        "{behaviour: visit, within: 1 day}": "Give the behaviour visit a `time`",
        "{behaviour: purchase, where: {segment: S0}}": "`where` tests a `field` of purchase",
        "{field: age, is: 1}": "A customer has an `attribute`",
        "{not: {segment: S5}}": "in a circle: S5 > S5",
    }
    against_the_database = {
        "{attribute: citty, is: York}": "Did you mean 'city'?",
        "{attribute: age, above: '1,000'}": "age is compared with a number such as 1234.5",
        "{attribute: joined, below: 01/02/2024}": "a date as YYYY-MM-DD",
        "{attribute: age, contains: 1}": "`contains` needs text",
        "{attribute: city, above: M}": "`above` needs a number or a date",
        "{attribute: joined, within: 2 hours}": "needs a date with a time of day",
        "{behaviour: purchase, sum: channel, above: 1}": "`sum` needs a number",
        "{behaviour: purchase, where: {field: age, is: 1}}": "purchase has no field 'age'",
    }
    for mistakes in (in_form, in_references, against_the_database):
        assert_named(office, mistakes)


def test_mistakes_in_the_whole_and_rules_that_grow_too_large(office, sqlite_db):
    sqlite_db.run(SCHEMA)
    office.connect(sqlite_db, "member", "purchase")
    office.write("{kind: agent, name: Assistant, tools: Club}", "agent.yaml")

    def problems(*segments, **more):
        return "\n".join(office.write(audience(*segments, **more)).problems())

    def chain(length, rules):
        first = {"name": "S0", "rules": {"attribute": "age", "is": 1}}
        uses = [{"segment": f"S{number}"} for number in range(length)]
        return [first, *({"name": f"S{n}", "rules": rules(each)} for n, each in enumerate(uses, 1))]

    assert "S12 has 13 levels" in problems(*chain(12, lambda used: used))
    assert "S8 has 256 tests" in problems(*chain(8, lambda used: [used, used]))
    first, *others = chain(2, lambda used: used)
    assert "S0 > S2 > S1 > S0" in problems(first | {"rules": {"segment": "S2"}}, *others)
    assert "Another segment has the name 's0'" in problems(first, first | {"name": "s0"})
    assert "There is no table 'members'" in problems(table="members")
    assert "member has no field 'ident'" in problems(key="ident")
    assert "add it to the `attributes`" in problems(first, attributes="city")
    untimed = {"purchase": {"customer": "member_id", "time": "amount"}}
    assert "`time` needs a date" in problems(behaviours=untimed)
    journey = {"name": "J", "stages": [{"name": "A"}, {"name": "B"}]}
    assert "B needs `rules`" in problems(folders={"name": "F", "journeys": journey})
