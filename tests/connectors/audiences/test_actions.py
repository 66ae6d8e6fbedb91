"""The ten actions, for users with different rights."""

import json

import pytest

from deskhand.app import visitor_of
from deskhand.testing import ScriptedModel, say
from tests.connectors.audiences.club import SCHEMA
from tests.support.workspaces import failure_of, rows_of

ROWS = """
INSERT INTO member (id, city, age, area, income) VALUES
    (1, 'Leeds', 70, 'N', 90), (2, 'Leeds', 30, 'S', 10), (3, 'York', 17, 'N', 90),
    (4, NULL, NULL, 'N', NULL), (5, '7', 50, 'S', 10);
INSERT INTO purchase (id, member_id, amount, channel) VALUES
    (1, 1, 40, 'web'), (2, 1, 70, 'web'), (3, 2, 5, 'web'), (4, 3, 200, '3'), (5, NULL, 1, 'web');
CREATE TABLE salary (id INTEGER PRIMARY KEY);
"""
CLUB = """
kind: audience
name: Club
description: Our members.
table: member
attributes: [city, age, area, income]
behaviours:
  purchase: {customer: member_id, time: made, description: What they bought.}
folders:
  - name: Value
    segments:
      - {name: Big Spenders, also: VIPs, rules: {behaviour: purchase, sum: amount, above: 100}}
      - {name: Lapsed members, rules: {not: {behaviour: purchase}}}
      - {name: Leeds Offer, description: Posted in May., rules: {attribute: city, is: leeds}}
      - {name: York Offer, rules: {attribute: city, is: York}}
      - {name: Age < 18, rules: {attribute: age, below: 18}}
      - {name: Age > 18, rules: {attribute: age, above: 18}}
      - {name: Sevens, rules: {attribute: city, is: 7}}
    journeys:
      - name: Growth
        entry: {attribute: age, is_empty: false}
        stages:
          - name: New
          - {name: Buyer, rules: {behaviour: purchase}}
          - {name: Loyal, rules: {segment: Big Spenders}}
    folders:
      - name: Wealth
        segments:
          - {name: Wealthy, rules: {attribute: income, above: 50}}
          - {name: Modest, rules: {not: {segment: Wealthy}}}
        journeys: {name: Climb, stages: {name: Top, rules: {segment: Wealthy}}}
examples:
  - {ask: Size up the wealthy, input: {segment: Wealthy}}
  - {ask: Mean income, input: {sql: SELECT avg(income) FROM member}}
---
{kind: agent, name: Marketer, tools: Club}
---
kind: role
name: north
actions: [Club, Marketer]
tables:
  member: {allow: read, rows: "area = 'N' AND coalesce(income, 0) < 999", hide: income}
  purchase: {allow: read, hide: made}
---
{kind: role, name: aloof, actions: Club, tables: {member: {allow: read}, purchase: {allow: read, hide: member_id}}}
---
{kind: role, name: outside, actions: Club}
---
{kind: user, name: nia, roles: north}
---
{kind: user, name: al, roles: aloof}
---
{kind: user, name: otto, roles: outside}
"""  # noqa: E501


class Club:
    def __init__(self, office, db, model=None):
        db.run(SCHEMA + ROWS)
        self.desk = office.connect(db, "member", "purchase", "salary").write(CLUB).open(model)

    def __call__(self, action, user="admin", **given):
        return self.desk.call(f"Club.{action}", given, user=user)

    def cells(self, action, *fields, user="admin", **given):
        rows = rows_of(self(action, user, **given))
        return [row[fields[0]] if len(fields) == 1 else tuple(map(row.get, fields)) for row in rows]


@pytest.fixture
def club(office, sqlite_db):
    return Club(office, sqlite_db)


def test_ten_actions_describe_the_audience_in_the_fields_that_they_declare(club, office):
    assert office.problems() == []
    offered = [each["name"] for each in club.desk.actions() if each["name"].startswith("Club.")]
    assert len(offered) == 10
    assert club.cells("get_audience", "customers", "key", "segments") == [(5, "id", 9)]
    assert club.cells("list_folders", "folder", "parent", "segments", "journeys") == [
        ("Value", None, 7, 1),
        ("Wealth", "Value", 2, 1),
    ]
    assert club.cells("list_folder", "name", folder="wealth") == ["Wealthy", "Modest", "Climb"]
    assert club.cells("list_folder", "type", folder="Value")[:2] == ["folder", "segment"]
    assert len(club.cells("list_folder", "name")) == 11
    assert club.cells("list_attributes", "attribute") == ["id", "city", "age", "area", "income"]
    assert club.cells("list_behaviours", "behaviour", "time") == [("purchase", "made")]
    assert club.cells("get_segment", "customers", "rules", segment="Big Spenders") == [
        (2, "the sum of amount over purchase is above 100")
    ]
    assert club.cells("get_journey", "name", "customers", journey="Growth") == [
        ("Growth", 4),
        ("New", 1),
        ("Buyer", 1),
        ("Loyal", 2),
    ]
    for outside in ("SELECT joined FROM member", "SELECT * FROM salary"):
        assert failure_of(club("query", sql=outside))[0] == "unknown_name"

    names = {"segment": "Wealthy", "journey": "Climb"}
    for name in (each for each in offered if "query" not in each):
        action = visitor_of(club.desk, "admin").workspace.actions[name]
        output = club.desk.call(name, {n: names[n] for n in action.inputs if n in names}).output
        assert output.keys() == action.outputs.keys()
        assert list(output["rows"][0]) == list(action.outputs["rows"].fields)


def test_a_segment_is_found_as_people_say_it_and_never_guessed(club):
    for said, meant in {
        "the big spender segment": "Big Spenders",
        "our vips": "Big Spenders",
        "LeedsOffer": "Leeds Offer",
        "lapsed customers": "Lapsed members",
        "age>18": "Age > 18",
    }.items():
        assert club.cells("get_segment", "segment", segment=said) == [meant]
    for said, offered in {
        "offer": {"Leeds Offer", "York Offer"},
        "age 18": {"Age < 18", "Age > 18"},
        "posted in May": {"Leeds Offer"},
        "Big Spendrs": {"Big Spenders"},
    }.items():
        waiting = club("get_segment", segment=said)
        assert {each["key"] for each in waiting.waiting["options"]} == {*offered, None}
    assert rows_of(club.desk.answer(waiting.run, choose="Big Spenders"))[0]["customers"] == 2
    assert failure_of(club("get_segment", segment="zebras"))[0] == "no_match"


def test_rights_hold_and_what_rests_on_a_hidden_field_is_not_there(club):
    assert club.cells("get_audience", "customers", "segments", user="nia") == [(3, 7)]
    assert club.cells("get_segment", "customers", user="nia", segment="Leeds Offer") == [1]
    assert club.cells("get_journey", "customers", user="nia", journey="Growth") == [2, 0, 0, 2]
    shown = club("get_segment_sql", "nia", segment="Leeds Offer").output["text"]
    assert club.cells("query", "customers", user="nia", sql=shown) == [1]

    told = [shown, club.desk.actions(user="nia")]
    for listing in ("list_folders", "list_folder", "list_attributes", "list_behaviours"):
        told.append(rows_of(club(listing, "nia")))
    told.append(club("get_segment", "nia", segment="segment").waiting)
    for hidden in ("income", "wealth", "modest", "climb", "made", "999"):
        assert hidden not in json.dumps(told).lower()
    for action, given in (
        ("get_segment", {"segment": "Modest"}),
        ("get_segment_sql", {"segment": "Wealthy"}),
        ("query_segment", {"segment": "Wealthy", "sql": "SELECT 1"}),
        ("get_journey", {"journey": "Climb"}),
        ("list_folder", {"folder": "Wealth"}),
    ):
        sort, name = next(iter(given.items()))
        assert failure_of(club(action, "nia", **given)) == (
            "no_match",
            f"No {sort} matches '{name}'.",
        )
    hidden = club("query_segment", "nia", segment="Leeds Offer", sql="SELECT income FROM member")
    assert failure_of(hidden)[0] == "unknown_name"

    assert club.cells("list_behaviours", "behaviour", user="al") == []
    assert "Lapsed members" not in club.cells("list_folder", "name", user="al")
    untied = club("query_segment", "al", segment="Leeds Offer", sql="SELECT * FROM purchase")
    assert failure_of(untied)[0] == "unknown_name"
    assert "Club" not in str(club.desk.actions(user="otto"))
    assert failure_of(club("list_folders", "otto"))[0] == "forbidden"


def test_a_query_within_a_segment_sees_nobody_outside_it(office, db):
    club, schema = Club(office, db), {"sqlite": "main", "postgres": "public"}[db.product]

    def within(sql, segment="Leeds Offer", user="admin"):
        rows = rows_of(club("query_segment", user, segment=segment, sql=sql))
        return sorted(next(iter(row.values())) for row in rows)

    assert within("SELECT id FROM purchase") == [1, 2, 3]
    assert within("SELECT id FROM purchase", user="nia") == [1, 2]
    assert within(f"SELECT id FROM {schema}.MEMBER WHERE 1 = 1 OR id = 3") == [1, 2]
    assert within("SELECT id FROM member UNION ALL SELECT member_id FROM purchase") == [
        1,
        1,
        1,
        2,
        2,
    ]
    assert within("SELECT (SELECT max(amount) FROM purchase)") == [70]
    assert (
        within("SELECT m.city FROM member m JOIN purchase p ON p.member_id = m.id GROUP BY m.id")
        == ["Leeds"] * 2
    )
    for name in ("purchase", "deskhand_members"):
        own = (
            f"WITH {name} AS (SELECT 2 AS member_id, 999 AS amount, 2 AS id) SELECT id FROM member"
        )
        assert within(own, "Big Spenders") == [1, 3]
    counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5)"
    assert within(f"{counting} SELECT i FROM n JOIN member ON id = i") == [1, 2]
    # On PostgreSQL these casts fail for every row outside the segment, and would quote it.
    assert within("SELECT id FROM member WHERE CAST(city AS int) > 0", "Sevens") == [5]
    assert within("SELECT id FROM purchase WHERE CAST(channel AS int) > 0", "York Offer") == [4]
    refused = club("query_segment", segment="Sevens", sql="DELETE FROM member")
    assert failure_of(refused)[0] == "sql_refused"


def test_a_small_models_query_is_kept_to_the_segment_that_the_request_names(office, sqlite_db):
    pick, sql = say('{"action": "Club.query"}'), say("SELECT max(age) AS age FROM member")
    wrong_pick = say('{"action": "Club.query_segment"}')
    with ScriptedModel(pick, sql, wrong_pick, sql, pick, sql, decoding="constrained") as model:
        desk = Club(office, sqlite_db, model).desk

        def ask(message):
            return desk.ask(message, agent="Marketer", user="nia")

        answer = ask("What is the highest age in the york offer?").output
        assert answer["tables"][0]["rows"] == [{"age": 17}]
        assert "with segment York Offer: SELECT" in answer["text"]
        assert ask("What is the highest age?").output["tables"][0]["rows"] == [{"age": 70}]
        both = ask("What is the highest age of Big Spenders in York Offer?").waiting
        assert {"Big Spenders", "York Offer"} <= {each["key"] for each in both["options"]}
        assert "ealth" not in str(model.requests) and "income" not in str(model.requests)
