from collections import Counter

import pytest

from tests.data.small_company import PRODUCTS, company, seen_by
from tests.support.workspaces import failure_of, rows_of

# By type: what a column holds, an input that equals it, and one that does not.
TYPES = {
    "string": ("text", "'a'", "a", "b"),
    "integer": ("bigint", "5000000000", 5_000_000_000, 5),
    "decimal": ("numeric(6, 2)", "2.5", "2.50", 2),
    "boolean": ("boolean", "FALSE", False, True),
    "date": ("date", "'2024-03-09'", "2024-03-09", "2024-03-10"),
    "datetime": ("timestamp", "'2024-03-09 10:00:00'", "2024-03-09T10:00", "2024-03-09"),
}
OF_EACH_TYPE = """
kind: sql
name: By_TYPE
source: db
inputs:
  one: {type: TYPE, required: false}
  many: {type: "TYPE[]", required: false}
query: |
  SELECT :one IS NULL AS absent FROM sample
  WHERE (:one IS NULL OR a_TYPE = :one) AND a_TYPE = coalesce(:one, a_TYPE)
    AND (:many IS NULL OR a_TYPE IN :many)
---"""
DEFINITIONS = """
{kind: table, name: sample, source: db}
---
kind: sql
name: Sales
source: db
inputs: {country: {required: false}}
query: |
  SELECT c.id AS Customer, sum(i.total) AS "Total sales"  -- :ignored
  FROM customer c JOIN invoice i ON i.customer_id = c.id
  WHERE :country IS NULL OR c.country = :country
  GROUP BY c.id
---
kind: sql
name: Bands
source: db
inputs: {width: {type: integer}, mark: {}}
query: |
  SELECT total / :width AS band, :mark || parts AS marked, count(*) AS n FROM invoice
  GROUP BY total / :width, :mark || parts ORDER BY total / :width
---
kind: sql
name: Page
source: db
inputs: {size: {type: integer}, skip: {type: integer, default: 0}}
query: SELECT id FROM customer ORDER BY id LIMIT :size OFFSET :skip
---
kind: sql
name: Echo
source: db
inputs:
  text: {}
  order: {type: object, fields: {size: {type: integer}, price: {type: decimal}}}
query: |
  SELECT :text AS text, ':text %s ?' AS literal, :order.size * :order.size AS area,
         7 / :order.price AS share, :user_name AS who, :user_unknown AS unknown
---
kind: sql
name: Keywords
source: db
inputs:
  from: {type: integer}
  to: {type: integer}
  on: {}
  when: {}
  values: {type: "integer[]"}
  select: {type: object, fields: {from: {}, case: {}}}
query: |
  SELECT CASE WHEN id = :from THEN :when ELSE :on END AS a, :select.from || :select.case AS b
  FROM item WHERE id BETWEEN :from AND :to AND id IN :values ORDER BY id
---
{kind: sql, name: Pay, source: db, query: SELECT sum(salary) AS total FROM staff}
---
{kind: sql, name: Wipe, source: db, query: DELETE FROM item}
"""

OWN = "SELECT id FROM item WHERE id = :user_id"
# Each query's rows for a user whose id is 1, and for one who has no id.
WITH_ATTRIBUTE = {
    f"SELECT id FROM item WHERE id NOT IN ({OWN})": (5, 0),
    f"SELECT id FROM item WHERE id < 4 AND (id = 2 OR id NOT IN ({OWN}))": (2, 1),
    f"SELECT id FROM item GROUP BY id HAVING NOT (id IN ({OWN}))": (5, 0),
    f"WITH own AS ({OWN}) SELECT id FROM item WHERE id NOT IN (SELECT id FROM own)": (5, 0),
    f"SELECT i.id FROM item i LEFT JOIN ({OWN}) o ON o.id = i.id WHERE o.id IS NULL": (5, 0),
    f"SELECT id FROM item EXCEPT {OWN}": (5, 0),
    f"SELECT id FROM ({OWN} OR id = 2) x": (2, 1),
}
DEFINITIONS += "".join(
    f"---\n{{kind: sql, name: Others{number}, source: db, query: '{query}'}}\n"
    for number, query in enumerate(WITH_ATTRIBUTE)
)


@pytest.fixture(scope="module", params=PRODUCTS)
def site(request):
    typed = "".join(OF_EACH_TYPE.replace("TYPE", name) for name in TYPES)
    with company(request, request.param, typed + DEFINITIONS) as made:
        columns = ", ".join(f"a_{name} {stored}" for name, (stored, *_) in TYPES.items())
        values = ", ".join(literal for _, literal, *_ in TYPES.values())
        made.db.run(f"CREATE TABLE sample ({columns}); INSERT INTO sample VALUES ({values})")
        yield made


@pytest.mark.parametrize("name", TYPES)
def test_an_input_of_any_type_may_be_absent(site, name):
    _, _, equal, other = TYPES[name]
    for given, expected in [
        ({}, [{"absent": True}]),
        ({"one": equal, "many": [other, equal]}, [{"absent": False}]),
        ({"one": other}, []),
        ({"many": []}, []),
    ]:
        assert rows_of(site.call(f"By_{name}", given)) == expected, given


def test_totals_cover_only_the_callers_rows(site):
    totals = Counter()
    for row in seen_by("rita")["invoice"]:
        totals[row["customer_id"]] += row["total"]
    rows = rows_of(site.call("Sales", user="rita"))
    assert {row["Customer"]: row["Total sales"] for row in rows} == totals
    in_peru = rows_of(site.call("Sales", {"country": "peru"}, "rita"))
    assert in_peru == [{"Customer": 6, "Total sales": totals[6]}]


def test_an_input_may_be_grouped_by(site):
    rows = rows_of(site.call("Bands", {"width": 25, "mark": "#"}, "rita"))
    assert {(row["band"], row["marked"]): row["n"] for row in rows} == Counter(
        (row["total"] // 25, f"#{row['parts']}") for row in seen_by("rita")["invoice"]
    )


def test_an_input_may_be_a_limit(site):
    output = site.call("Page", {"size": 2, "skip": 1}, "rita").output
    assert output == {"rows": [{"id": 6}, {"id": 9}], "truncated": False}


def test_values_are_bound_and_literals_left_alone(site):
    text = "'; -- %s %(0)s ? :order \\ ${user_name}"
    given = {"text": text, "order": {"size": 300, "price": 2}}
    assert rows_of(site.call("Echo", given, "rita")) == [
        {
            "text": text,
            "literal": ":text %s ?",
            "area": 90_000,
            "share": 3.5,
            "who": "rita",
            "unknown": None,
        }
    ]


def test_a_query_on_hidden_data_is_not_offered_and_names_none_of_it(site):
    assert rows_of(site.call("Pay")) == [{"total": 2400}]
    assert {"Pay", "Sales"} & site.offered("rita").keys() == {"Sales"}
    assert failure_of(site.call("Pay", user="rita")) == (
        "forbidden",
        "Pay uses data that the roles of rita do not cover.",
    )


def test_a_developers_sql_cannot_write_either(site):
    assert failure_of(site.call("Wipe"))[0] == "sql_refused"
    assert site.db.rows("SELECT count(*) FROM item") == [(6,)]
    (problem,) = site.office.problems()
    assert "Only one plain SELECT" in problem


def test_an_input_may_be_named_like_a_keyword(site):
    given = {"from": 2, "to": 4, "on": "o", "when": "w", "values": [1, 2, 4]}
    rows = rows_of(site.call("Keywords", given | {"select": {"from": "f", "case": "c"}}))
    assert rows == [{"a": "w", "b": "fc"}, {"a": "o", "b": "fc"}]


def test_what_needs_a_missing_attribute_matches_nothing(site):
    for number, (query, expected) in enumerate(WITH_ATTRIBUTE.items()):
        results = [site.call(f"Others{number}", user=user) for user in ("rita", "admin")]
        assert tuple(len(rows_of(each)) for each in results) == expected, query


def test_syntax_that_only_the_database_refuses_is_an_invalid_query(site):
    site.rows("SELECT id FROM item")
    for _ in range(2):
        assert site.failure("SELECT price AT TIME ZONE 'UTC' FROM item")[0] == "invalid_query"
