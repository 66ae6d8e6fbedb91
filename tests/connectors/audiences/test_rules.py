"""Generated rules give what a plain reading of them gives, on each database and for each user."""

import operator
import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest

from deskhand.app import visitor_of
from deskhand.connectors.audiences import operations
from deskhand.connectors.audiences.audience import Audience
from deskhand.connectors.audiences.seen import Seen
from deskhand.connectors.audiences.sizes import MAX_BEHAVIOUR_TESTS, MAX_LEVELS, MAX_TESTS
from deskhand.core.context import Visitor
from tests.connectors.audiences import club
from tests.support.databases import new_database
from tests.support.workspaces import rows_of

ROLES = """
kind: role
name: north
actions: Club
tables:
  member: {allow: read, rows: "area = 'N'"}
  purchase: {allow: read, rows: "id > 30 AND member_id IN (SELECT id FROM member)"}
---
{kind: user, name: nia, roles: north}
"""
BOUNDS = {
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}
PATTERNS = {"contains": operator.contains, "starts_with": str.startswith, "ends_with": str.endswith}
# Where each window opens at club.LOCAL_NOW. February has no 30th.
OPENINGS = {
    "0 days": date(2031, 5, 30),
    "1 day": date(2031, 5, 29),
    "1 week": date(2031, 5, 23),
    "30 days": date(2031, 4, 30),
    "3 months": date(2031, 2, 28),
    "1 year": date(2030, 5, 30),
    "2 hours": datetime(2031, 5, 30, 18, 30),
}


class Generator:
    def __init__(self, seed):
        self.chance, self.named = random.Random(seed), {}

    def segments(self, count):
        for number in range(count):
            self.named[f"S{number}"] = self.rule(self._of_a_member, 2)
        return self.named

    def rule(self, test, depth):
        form = self.chance.choice(["and", "or", "not", "not", None, None]) if depth else None
        if form == "not":
            return {"not": self.rule(test, depth - 1)}
        return {form: [self.rule(test, depth - 1) for _ in range(2)]} if form else test()

    def _of_a_member(self):
        pick = self.chance.choice
        form = pick(["attribute"] * 3 + ["behaviour"] * 3 + ["segment"] * (len(self.named) > 10))
        if form == "segment":
            return {"segment": pick([n for n, r in self.named.items() if "segment" not in str(r)])}
        if form == "attribute":
            field = pick(["city", "city", "age", "joined", "active"])
            return {"attribute": field} | self._comparisons(field)
        test = {"behaviour": "purchase"}
        test |= pick([{}, {pick(["within", "within", "older_than"]): pick(list(OPENINGS))}])
        test |= pick([{}, {"where": self.rule(self._of_a_purchase, 1)}])
        key = pick([*BOUNDS, "is", "is_not"])
        sums = {"sum": "amount", key: pick([0, 0.3, 0.5, 5])}
        return test | pick([{}, {key: pick([0, 1, 2])}, sums])

    def _of_a_purchase(self):
        field = self.chance.choice(["made", "amount", "channel"])
        return {"field": field} | self._comparisons(field)

    def _comparisons(self, field):
        return self._comparison(field) | self.chance.choice([{}, {}, self._comparison(field)])

    def _comparison(self, field):
        pick, today = self.chance.choice, club.LOCAL_NOW.date()
        days = [today - timedelta(days=each) for each in club.DAYS_AGO[:5]]
        values, keys = {
            "city": (["leeds", "York", "O'Hara", "0%_", "!", "a\\b", "sure", "_"], PATTERNS),
            "channel": (["WEB", "shop", "h"], PATTERNS),
            "age": ([17, 18, 40.5, 65], BOUNDS),
            "amount": ([0.1, 0.3, 5], BOUNDS),
            "active": ([True, False], ()),
            "joined": (days, [*BOUNDS, "within", "older_than"]),
            "made": ([*days, club.LOCAL_NOW], [*BOUNDS, "within", "older_than"]),
        }[field]
        key = pick([*keys, "is", "is_not", "is_empty"])
        if key in ("within", "older_than"):
            return {key: pick([each for each in OPENINGS if field == "made" or "hour" not in each])}
        if key == "is_empty":
            return {key: pick([True, False])}
        return {key: pick(values) if key in BOUNDS else [pick(values) for _ in range(pick([1, 2]))]}


def holds(rule, row, named, purchases):
    def also(inner, other=row):
        return holds(inner, other, named, purchases)

    match rule:
        case {"and": parts}:
            return all(map(also, parts))
        case {"or": parts}:
            return any(map(also, parts))
        case {"not": part}:
            return not also(part)
        case {"segment": name}:
            return also(named[name])
        case {"attribute": field, **tests} | {"field": field, **tests}:
            return all(passes(row[field], *each) for each in tests.items())
    window = {key: rule[key] for key in ("within", "older_than") if key in rule}
    tests = [{"field": "made", **window}, rule.get("where", {"and": []})]
    own = [p for p in purchases if p["member_id"] == row["id"] and also({"and": tests}, p)]
    amount = sum(each["amount"] or 0 for each in own) if "sum" in rule else len(own)
    asked = {key: rule[key] for key in (*BOUNDS, "is", "is_not") if key in rule}
    return all(passes(amount, *each) for each in (asked or {"above": 0}).items())


def passes(stored, key, wanted):
    if key == "is_empty":
        return (stored in (None, "")) == wanted
    if key == "is_not":
        return not passes(stored, "is", wanted)
    if stored is None:
        return False
    if key == "older_than":
        return passes(stored, "below", OPENINGS[wanted])
    if key == "within":
        end = club.LOCAL_NOW if "hour" in wanted else club.LOCAL_NOW.date()
        return passes(stored, "at_least", OPENINGS[wanted]) and passes(stored, "at_most", end)
    compare = (BOUNDS | PATTERNS).get(key, operator.eq)
    listed = wanted if isinstance(wanted, list) else [wanted]
    return any(compare(*alike(stored, each)) for each in listed)


def alike(stored, wanted):
    if isinstance(stored, str):
        return stored.lower(), wanted.lower()
    if isinstance(stored, datetime) and type(wanted) is date:
        return datetime.combine(stored, time()).date(), wanted
    return stored, Decimal(str(wanted)) if isinstance(wanted, float) else wanted


def seen_by(desk, user):
    """At a fixed time, which a run cannot be given."""
    caller = visitor_of(desk, user)
    then = Visitor(caller.workspace, caller.principal, club.NOW, caller.services)
    return Seen(caller.workspace.get(Audience, "Club"), then)


@pytest.mark.parametrize(
    ("product", "seed", "count"),
    [("sqlite", 1, 36), ("postgres", 2, 24), ("duckdb", 3, 8), ("mariadb", 4, 8), ("trino", 5, 12)],
)
def test_generated_rules_pick_the_customers_that_a_plain_reading_does(
    request, office, product, seed, count
):
    with new_database(request, product) as db:
        compare_on(office, db, seed, count)


def compare_on(office, db, seed, count):
    members, purchases = club.some_rows(seed)
    club.fill(db, members, purchases)
    named = Generator(seed).segments(count)
    office.connect(db, "member", "purchase", timezone=club.ZONE).write(ROLES, "roles.yaml")
    segments = [{"name": name, "rules": rule} for name, rule in named.items()]
    desk = office.write(club.audience(*segments)).open()
    northern = [each for each in members if each["area"] == "N"]
    users = [
        (seen_by(desk, "admin"), members, purchases),
        (seen_by(desk, "nia"), northern, purchases[30:]),
    ]
    sizes = set()
    for number, (name, rule) in enumerate(named.items()):
        seen, visible, bought = users[number % 2]
        expected = [each["id"] for each in visible if holds(rule, each, named, bought)]
        given = {"segment": name, "sql": "SELECT id FROM member ORDER BY id"}
        found = operations.query_segment(seen, given)["rows"]
        assert [row["id"] for row in found] == expected, rule
        assert operations.get_segment(seen, given)["rows"][0]["customers"] == len(expected), rule
        shown = {"sql": operations.get_segment_sql(seen, given)["text"]}
        assert operations.query(seen, shown)["rows"] == [{"customers": len(expected)}], rule
        sizes.add(len(expected))
    assert len(sizes) > count / 4


def test_a_segment_at_every_limit_runs_under_a_role(office, db):
    members, purchases = club.some_rows(3)
    club.fill(db, members, purchases)
    inner = {"field": "amount", "above": 0}
    for level in range(MAX_LEVELS - 2):
        inner = {["or", "and"][level % 2]: [{"field": "channel", "is_not": "web"}, inner]}
    wide = [{"behaviour": "purchase", "where": inner}]
    wide += [{"behaviour": "purchase", "below": 50 + n} for n in range(MAX_BEHAVIOUR_TESTS - 1)]
    wide += [{"attribute": "age", "is_not": 100}] * (MAX_TESTS - len(wide) - MAX_LEVELS + 1)
    office.connect(db, "member", "purchase").write(ROLES, "roles.yaml")
    desk = office.write(club.audience({"name": "Vast", "rules": wide})).open()
    given = {"segment": "Vast", "sql": "SELECT abs(count(*)) AS n FROM member WHERE abs(id) > 0"}
    northern = [each for each in members if each["area"] == "N"]
    expected = sum(holds({"and": wide}, each, {}, purchases[30:]) for each in northern)
    assert rows_of(desk.call("Club.query_segment", given, user="nia")) == [{"n": expected}]


def test_sqlite_may_keep_dates_as_text_and_gaps_as_blanks(office, sqlite_db):
    sqlite_db.run("""
        CREATE TABLE member (id INTEGER PRIMARY KEY, joined TEXT, age INTEGER);
        CREATE TABLE purchase (member_id INTEGER, made TEXT);
        INSERT INTO member VALUES (1, '2020-01-31T23:00:00', 30), (2, '', ''), (3, '2020-02-01', 9);
        INSERT INTO purchase VALUES (1, datetime('now')), (2, ''), (3, '2020-01-01');
    """)
    rules = [
        {"attribute": "joined", "at_most": "2020-01-31"},
        {"attribute": "age", "above": 18},
        {"behaviour": "purchase", "within": "2 days"},
        {"attribute": "age", "is_empty": True},
        {"behaviour": "purchase", "older_than": "1 year"},
    ]
    office.connect(sqlite_db, "member", "purchase")
    segments = [{"name": f"S{number}", "rules": rule} for number, rule in enumerate(rules)]
    desk = office.write(club.audience(*segments)).open()
    asked = [{"segment": each["name"], "sql": "SELECT id FROM member"} for each in segments]
    found = [rows_of(desk.call("Club.query_segment", each)) for each in asked]
    assert found == [[{"id": key}] for key in (1, 1, 1, 2, 3)]
