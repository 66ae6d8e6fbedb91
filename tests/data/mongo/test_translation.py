"""SQL on a collection means what it does on a table."""

import os
from collections import Counter

import pytest

from deskhand.core.values import plain
from deskhand.data.mongo.dialect import LANGUAGE
from deskhand.data.sql.dialects import GatePostgres
from tests.data import small_company
from tests.data.contract.query_generator import QueryGenerator
from tests.data.mongo.shop import ACME, LONG, shop
from tests.data.small_company import EVERYTHING, Site, seen_by
from tests.support.mongodb import new_mongodb

QUERIES = int(os.environ.get("GENERATED_QUERIES", "50"))
UNEVEN = [{"_id": n, "v": v} for n, v in enumerate([3, 4, None, [3, 4], "three", {"a": 3}, 3.0])]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with shop(tmp_path_factory, "{kind: table, name: uneven, source: db}") as made:
        made.db.load(uneven=[*UNEVEN, {"_id": 7}])
        yield made.open()


def test_generated_sql_gives_what_postgres_gives_on_the_users_data(office, postgres_db):
    small_company.load(postgres_db, seen_by("both"))
    seen = Counter()
    with new_mongodb() as db, postgres_db.connect() as postgres:
        for table, rows in EVERYTHING.items():
            db.load(**{table: [{f: v for f, v in r.items() if v is not None} for r in rows]})
        office.connect(db, *EVERYTHING).write(small_company.DEFINITIONS)
        site = Site(db, office).open()
        for number in range(QUERIES):
            sql = QueryGenerator(number, "postgres", seen_by("both")).query()
            sql = sql.replace(" / ", " % ")  # Only PostgreSQL rounds a quotient down.
            result = site.call("Any.query", {"sql": sql}, "both")
            if result.error:
                assert result.error["code"] == "sql_refused", (result.error, sql)
                continue
            # Written out again, it says where MongoDB sorts NULL.
            spelt_out = LANGUAGE.query(sql).sql(dialect=GatePostgres())
            expected = Counter(tuple(plain(row)) for row in postgres.execute(spelt_out))
            found = [tuple(v for f, v in r.items() if f != "_id") for r in result.output["rows"]]
            assert Counter(found) == expected, sql
            seen["compared"] += 1
    assert seen["compared"] > QUERIES / 8


def test_null_missing_and_other_types_pass_neither_a_test_nor_its_negation(site):
    def passing(condition):
        return [n for (n,) in site.values(f"SELECT _id FROM uneven u WHERE {condition} ORDER BY 1")]

    for three in ("v = 3", "v IN (3, NULL)", "v < 4", "v = _id * 0 + 3", "NOT v <> 3"):
        assert passing(three) == [0, 6], three
    for other in ("v <> 3", "NOT v = 3", "v NOT IN (3)", "v NOT BETWEEN 0 AND 3"):
        assert passing(other) == [1], other
    assert passing("v NOT IN (3, NULL)") == passing("v = NULL") == []
    assert passing("v NOT IN (SELECT v FROM uneven WHERE _id IN (0, 7))") == []
    assert passing("v NOT IN (SELECT v FROM uneven WHERE _id IN (0, 7) AND u._id >= 0)") == []
    assert passing("v NOT IN (SELECT v FROM uneven WHERE _id = 0 AND u._id >= 0)") == [1]
    assert (passing("v IS NULL"), passing("4 = ANY(v)"), passing("v.a = 3")) == ([2, 7], [3], [5])
    assert passing("v IS DISTINCT FROM 3") == [1, 2, 3, 4, 5, 7]
    assert (passing("v LIKE 't_r%e'"), passing("v NOT ILIKE 'T%'")) == ([4], [0, 1, 6])
    assert passing("v = '$v'") == passing("v LIKE '.*'") == []


def test_numbers_times_and_ids_keep_their_meaning(site):
    [row] = site.rows("SELECT _id, customer, total, placed FROM orders WHERE weight = 9.99")
    assert list(row.values()) == [2, str(ACME), LONG, "2026-03-03T00:30:00+01:00"]
    assert site.values(
        f"SELECT sum(total), count(*), max(date(placed)) FROM orders WHERE customer = '{ACME}'"
    ) == [("12345678901234577.99", 2, "2026-03-03")]
    assert site.values("SELECT sum(weight) FROM orders WHERE weight < 9.99") == [(4.3,)]
    assert site.values("SELECT count(*), sum(total), avg(total) FROM orders WHERE _id > 9") == [
        (0, None, None)
    ]
    assert site.values("SELECT round(2.5), round(-0.125, 2), 7 / 2, 1 / 0 + length(NULL)") == [
        (3, -0.13, 3.5, None)
    ]
    recent = "placed >= CAST('2026-03-05' AS date) - INTERVAL '1 day' AND date(placed) + 1 > placed"
    assert site.values(f"SELECT _id, extract(day FROM placed) FROM orders WHERE {recent}") == [
        (3, 4),
        (4, 5),
    ]


def test_a_nested_field_that_is_hidden_does_not_exist(site):
    seen = site.rows("SELECT * FROM customers c JOIN orders o ON o.customer = c._id", "sam")
    assert len(seen) == 3
    assert ("SECRET" in str(seen), "cost" in str(seen)) == (False, False)
    assert seen[0]["lines"] == [{"sku": "tea"}, {"sku": "cup"}]
    for test in ("address.street IS NOT NULL", "CAST(address AS text) LIKE '%SECRET%'"):
        assert site.rows(f"SELECT 1 FROM customers WHERE {test}", "sam") == []
    assert site.values("SELECT lines->0->>'cost' FROM orders LIMIT 1", "sam") == [(None,)]
    assert (
        site.rows("SELECT c.address.geo.zone, address.city FROM customers c", "kai")
        == [{"zone": None, "city": "Oslo"}] * 2
    )


def test_each_role_shows_its_own_nested_fields_and_no_collation_widens_a_rule(site):
    parts = {
        row["name"]: list(row["address"]) for row in site.rows("SELECT * FROM customers", "kim")
    }
    assert parts == {"Bölt": ["city", "street"], "Crane": ["city", "geo"]}
    for user in ("new", "Sam"):
        assert site.rows("SELECT name FROM customers", user) == []


def test_what_has_no_translation_is_refused_by_name(site):
    for sql, named in {
        "SELECT rank() OVER (ORDER BY total) FROM orders": "rank",
        "SELECT sum(total) OVER () FROM orders": "OVER",
        "SELECT _id FROM orders EXCEPT SELECT 1": "EXCEPT",
        "SELECT 1 FROM orders o FULL JOIN customers c ON true": "LEFT JOIN",
        "SELECT 1 FROM orders WHERE status ~ 'o'": "~",
        "SELECT status, total FROM orders GROUP BY status": "GROUP BY",
        "SELECT lower(status, 1) FROM orders": "2 arguments",
    }.items():
        assert named in site.failure(sql)[1], sql
