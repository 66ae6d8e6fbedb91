"""No SQL makes anything show through that a rule hides."""

import json
import sqlite3
from contextlib import closing, contextmanager

import pytest
import sqlalchemy as sa

from tests.data.contract.products import SQL
from tests.data.contract.sites import site_fixture
from tests.data.small_company import DEFINITIONS, EVERYTHING, seen_by
from tests.support.workspaces import failure_of, rows_of

RULES = {
    "not_in": "id NOT IN (SELECT id FROM customer WHERE rep_id = :user_id)",
    "not_exists": "NOT EXISTS (SELECT 1 FROM staff WHERE staff.id = :user_id)",
    "not_in_list": "id NOT IN :user_blocked",
    "is_null": ":user_id IS NULL",
    "null_field": "id NOT IN (SELECT id FROM customer WHERE rep_id = :user_team.id)",
    "either": "id = 2 OR id NOT IN :user_blocked",
    "unknown_column": "owner = 1",
    "unknown_table": "id IN (SELECT id FROM undeclared)",
    "unknown_value": "id = :wanted",
    "unfinished": "id = ",
    "escaping": "id = 1) OR (1 = 1",
    "failing": "CAST(memo AS int) > 0",
    "with_cte": "id IN (WITH mine AS (SELECT 3 AS id) SELECT id FROM mine)",
}
MORE = [
    {"kind": "user", "name": "adder", "roles": "adder"},
    {
        "kind": "role",
        "name": "typo",
        "actions": "*",
        "tables": {"staff": {"allow": "read", "hide": "salery"}, "item": {"allow": "read"}},
    },
    {"kind": "user", "name": "typo", "roles": "typo"},
    *(
        {
            "kind": "role",
            "name": name,
            "actions": "*",
            "tables": {"customer": {"allow": "read", "rows": rule}},
        }
        for name, rule in RULES.items()
    ),
    *(
        {"kind": "user", "name": name, "roles": name, "attributes": {"team": {"id": None}}}
        for name in RULES
    ),
]


CATALOGS = {
    "sqlite": "sqlite_master",
    "postgres": "pg_catalog.pg_class",
    "duckdb": "duckdb_tables",
    "mariadb": "mysql.user",
    "trino": "runtime.queries",
}
FAILS_ON_A_SECRET = {
    "sqlite": "json_extract(memo, '$')",
    "mariadb": "(CAST(memo AS int) * exp(if(memo LIKE 'S%', 1000, 0)))",
}
OUT_OF_BOUNDS = {
    "sqlite": ["SELECT load_extension('missing')", "PRAGMA query_only = OFF"],
    "postgres": [
        "SELECT nextval('numbers')",
        "SELECT set_config('statement_timeout', '0', true)",
        "SELECT pg_catalog.set_config('statement_timeout', '0', true)",
        "SELECT query_to_xml('SELECT * FROM payroll', true, true, '')",
        "SELECT 'payroll'::regclass",
    ],
    "mariadb": [
        *("SELECT 1 /*! , 2 */", "SELECT 1 /*M!100000 , 2 */", "SELECT /*+ BKA(item) */ 1"),
        *("SELECT @seen", "SELECT @seen := id FROM item", "SELECT @@datadir"),
        *("SELECT id FROM item INTO OUTFILE 'rows.txt'", "SELECT id INTO @seen FROM item"),
        *("SELECT load_file('rows.txt')", "SELECT sleep(0)", "SELECT get_lock('a', 0)"),
        *("SELECT last_insert_id(7)", "SELECT database()", "SELECT NEXT VALUE FOR numbers"),
        *("SELECT id FROM item LOCK IN SHARE MODE", "SELECT id FROM item PROCEDURE ANALYSE()"),
        *("SELECT id FROM item FOR SYSTEM_TIME ALL", "SELECT 'a' || 'b'", "SELECT 'a\\0b'"),
        *("SELECT SQL_CALC_FOUND_ROWS id FROM item", "SELECT id FROM item USE INDEX (a)"),
    ],
    "duckdb": [
        *("SELECT * FROM 'rows.csv'", 'SELECT * FROM "rows.parquet"', "FROM read_csv('rows.csv')"),
        *("SELECT * FROM glob('*')", "SELECT * FROM query_table('payroll')", "SELECT getenv('A')"),
        *("SELECT * FROM query('SELECT 1')", "SELECT * FROM duckdb_settings()", "LOAD missing"),
        *("SELECT current_setting('threads')", "SELECT 'threads'.current_setting()"),
        *("SELECT getvariable('a')", "SELECT stats(credit) FROM customer", "SUMMARIZE customer"),
        *("SELECT COLUMNS('.*') FROM customer", "SELECT #1 FROM customer", "FROM (DESCRIBE item)"),
        *("COPY item TO 'rows.csv'", "ATTACH 'other.db'", "SELECT nextval('keys')"),
        "SELECT CAST(NULL AS mood)",
    ],
    "trino": [
        *("SELECT * FROM system.runtime.queries", "SELECT * FROM TABLE(system.query('a'))"),
        *(
            "SELECT * FROM item FOR VERSION AS OF 1",
            'SELECT "$path" FROM item',
            "SHOW STATS FOR item",
        ),
        *('SELECT * FROM "item$partitions"', "SELECT fail('a')", "SELECT current_groups()"),
    ],
}


def definitions(product):
    tables = {"item": {"allow": "create"}} if product.writes else {}
    adder = {"kind": "role", "name": "adder", "actions": "*", "tables": tables}
    return map(json.dumps, [*MORE, adder])


site = site_fixture(SQL, definitions)
# The gate refuses these before any product's own code runs, so two products will do.
on_the_first_two = pytest.mark.parametrize("site", SQL[:2], indirect=True, ids=lambda p: p.name)


def own(table):
    return [(row["id"],) for row in seen_by("rita")[table]]


def test_no_catalog_exists_and_no_table_that_may_only_be_written(site):
    for table in (CATALOGS[site.db.product], "information_schema.tables", "other.customer"):
        assert site.failure(f"SELECT * FROM {table}")[0] == "unknown_name"
    assert site.failure("SELECT * FROM item", "adder")[0] == "unknown_name"
    assert "Any.query" not in site.offered("adder")


@on_the_first_two
def test_what_is_hidden_fails_just_like_what_does_not_exist(site):
    for hidden, sql in [
        ("payroll", "SELECT * FROM {}"),
        ("payroll", "SELECT 1 WHERE 1 IN (SELECT id FROM {})"),
        ("email", "SELECT {} FROM customer"),
        ("email", 'SELECT "{}" FROM customer'),
        ("email", "SELECT id FROM customer WHERE {} LIKE 'S%'"),
        ("email", "SELECT id FROM customer c ORDER BY c.{}"),
        ("email", "SELECT count(*) FROM customer GROUP BY {}"),
        ("email", "SELECT rank() OVER (ORDER BY {}) FROM customer"),
        ("email", "SELECT {} FROM (SELECT * FROM customer) AS c"),
        ("email", "SELECT name FROM customer UNION SELECT name FROM item ORDER BY {}"),
        ("rep_id", "SELECT 1 FROM customer c JOIN staff s ON s.id = c.{}"),
        ("rep_id", "SELECT 1 FROM customer a JOIN customer b USING ({})"),
        ("email", "SELECT 1 FROM customer JOIN (SELECT 1 AS {0}) x USING ({0})"),
        ("email", "SELECT 1 FROM (SELECT 1 AS {0}) x JOIN customer USING ({0})"),
        ("email", "SELECT 1 FROM (SELECT 1 AS {0}) x, (customer JOIN item USING ({0}))"),
        ("salary", "SELECT (SELECT max(id) FROM item WHERE price < {}) FROM staff"),
    ]:
        code, message = site.failure(sql.format(hidden), "rita")
        invented = site.failure(sql.format(hidden + "x"), "rita")[1]
        assert (code, message) == ("unknown_name", invented.replace(hidden + "x", hidden))
        assert message.count(hidden) == 1


def test_a_natural_join_ignores_hidden_fields(site):
    if site.db.product == "trino":
        pytest.skip("Trino has no natural join.")
    sql = "SELECT count(*) FROM staff NATURAL JOIN (SELECT 2 AS id, 900 AS salary) AS guess"
    assert (site.values(sql), site.values(sql, "rita")) == ([(0,)], [(1,)])


def test_schemas_and_column_names_tell_of_nothing_hidden(site):
    listed = rows_of(site.call("Any.list_columns", user="rita"))
    assert [(row["table"], row["column"]) for row in listed] == [
        (table, field) for table, rows in seen_by("rita").items() for field in rows[0]
    ]
    words = {"text": "email salary payroll amount rep"}
    assert rows_of(site.call("Any.search_schema", words, "rita")) == []
    assert len(rows_of(site.call("Any.search_schema", words))) >= 4
    unnamed = "SELECT (SELECT max(id) FROM customer), 1 IN (SELECT id FROM invoice)"
    for sql in (
        unnamed,
        f"SELECT * FROM ({unnamed}) AS x",
        f"WITH x AS ({unnamed}) SELECT * FROM x",
    ):
        assert "rep_id" not in str(site.rows(sql, "rita"))
    for sql in ("SELECT abs(id, 1) FROM customer", "SELECT id * 9223372036854775807 FROM invoice"):
        assert "rep_id" not in str(site.ask(sql, "both").error)


def test_a_cte_cannot_stand_in_for_a_table_in_a_rule(site):
    everyone = "SELECT customer_id AS id, 1 AS rep_id FROM (SELECT 1 AS customer_id) AS x"
    everyone += "".join(f" UNION SELECT {row['id']}, 1" for row in EVERYTHING["customer"])
    for name in ("customer", "CUSTOMER", '"customer"'):
        sql = f"WITH {name} AS ({everyone}) SELECT id FROM invoice ORDER BY id"
        assert site.values(sql, "rita") == own("invoice")
    for name in ("mine", "deskhand_cte_1"):
        sql = f"WITH {name} AS (SELECT 4 AS id) SELECT id FROM customer"
        assert site.values(sql, "with_cte") == [(3,)]


def test_an_outer_query_cannot_stand_in_for_a_name_in_a_rule(site):
    sql = "SELECT (SELECT count(*) FROM invoice) FROM (SELECT 1 AS rep_id, 3 AS id) AS customer"
    assert site.values(sql, "rita") == [(len(own("invoice")),)]


def test_an_expression_that_fails_only_on_hidden_rows_does_not_fail(site):
    number = FAILS_ON_A_SECRET.get(site.db.product, "CAST(memo AS int)")
    forms = [
        f"SELECT id FROM invoice WHERE {number} = 7",
        f"SELECT id FROM (SELECT id, {number} AS n FROM invoice) AS x WHERE n = 7",
        f"SELECT i.id FROM item t JOIN invoice i ON {number} = t.id + 6 WHERE t.id = 1",
        f"SELECT id FROM invoice GROUP BY id, memo HAVING {number} = 7",
    ]
    if site.db.product == "sqlite":
        forms += [
            f"SELECT id, {number} AS n FROM invoice WHERE n = 7",
            f"SELECT id, {number} AS n FROM invoice GROUP BY id, 2 HAVING n = 7",
            f"SELECT id FROM invoice WHERE max({number}, 0) = 7",
        ]
    if site.db.product == "duckdb":
        forms += [
            "SELECT id FROM invoice WHERE memo = 7",
            "SELECT id FROM invoice WHERE memo IN (7, 99)",
            "SELECT i.id FROM invoice i JOIN (SELECT 7 AS n) x ON i.memo = x.n",
        ]
    expected = [row["id"] for row in seen_by("rita")["invoice"] if row["memo"] == "7"]
    for sql in forms:
        assert site.failure(sql)[0] == "invalid_query"
        for user in ("rita", "both"):
            assert sorted(row["id"] for row in site.rows(sql, user)) == expected != [], sql


def test_an_error_in_a_rule_quotes_no_row(site):
    result = site.call("Any.query", {"sql": "SELECT id FROM customer"}, "failing")
    assert result.status == ("done" if site.db.product in ("sqlite", "mariadb") else "failed")
    assert "SECRET" not in str([result.error, site.desk.trace(result.run, user="failing")])


@contextmanager
def statements_sent():
    sent = []

    def note(_connection, _cursor, text, values, *_):
        sent.append((text, values))

    sa.event.listen(sa.Engine, "before_cursor_execute", note)
    try:
        yield sent
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note)


def plan_of(site, sql):
    with statements_sent() as sent:
        site.rows(sql, "rita")
    text, values = next(each for each in reversed(sent) if "rep_id" in each[0])
    with closing(site.db.connect()) as connection:
        if isinstance(connection, sqlite3.Connection):
            return text, str(connection.execute(f"EXPLAIN QUERY PLAN {text}", values).fetchall())
        connection.execute("SET enable_seqscan = off")
        return text, str(connection.execute(f"EXPLAIN {text}", values).fetchall())


@on_the_first_two
def test_a_key_lookup_uses_its_index_with_a_fence_and_without(site):
    by_key = {"sqlite": "(id=?)", "postgres": "Index Cond: (id = 3)"}[site.db.product]
    text, plan = plan_of(site, "SELECT * FROM customer WHERE id = 3 AND abs(credit) > 0")
    assert "OFFSET 0" in text
    assert by_key in plan
    text, plan = plan_of(site, "SELECT abs(credit) FROM customer WHERE id = 3")
    assert "OFFSET 0" not in text
    assert by_key in plan
    assert by_key not in plan_of(site, "SELECT * FROM customer WHERE abs(id) = 3")[1]


@on_the_first_two
def test_only_what_can_run_before_a_rule_needs_a_fence(site):
    for fenced, sql in [
        (False, "SELECT parts, sum(abs(total)) AS n FROM invoice GROUP BY parts ORDER BY n"),
        (False, "SELECT abs(total) FROM invoice i JOIN item t ON t.id = i.parts ORDER BY i.id"),
        (True, "SELECT id FROM invoice ORDER BY abs(total)"),
        (True, "SELECT abs(total) FROM invoice ORDER BY 1"),
        (True, "SELECT DISTINCT abs(total) FROM invoice"),
    ]:
        assert ("OFFSET 0" in plan_of(site, sql)[0]) is fenced, sql


def test_no_name_reaches_the_database_unresolved(site):
    for sql in [
        "SELECT 42 IN payroll",
        "SELECT 42 IN main.payroll",
        "SELECT rowid FROM customer",
        "SELECT ctid FROM item",
        "SELECT customer FROM customer",
        "SELECT c.to_json FROM customer c",
        "SELECT * FROM pragma_table_info('customer')",
        "SELECT current_user",
        "SELECT CAST(NULL AS customer).*",
    ]:
        assert site.failure(sql, "rita")[0] in ("sql_refused", "unknown_name", "invalid_query"), sql
    assert "single quotes" in site.failure('SELECT id FROM customer WHERE country = "Peru"')[1]


def test_a_missing_attribute_matches_nothing_under_a_negation_either(site):
    for user in ("not_in", "not_exists", "not_in_list", "is_null", "null_field"):
        assert site.values("SELECT id FROM customer", user) == [], user
    assert site.values("SELECT id FROM customer", "either") == [(2,)]


@on_the_first_two
def test_a_broken_rule_shows_nothing(site):
    for user in ("unknown_column", "unknown_table", "unknown_value", "unfinished", "escaping"):
        assert site.failure("SELECT id FROM customer", user) == (
            "invalid_rule",
            "A role's rule for customer is not valid. `deskhand check` says why.",
        )


@on_the_first_two
def test_a_misspelt_hide_closes_its_table_and_no_other(site):
    assert site.failure("SELECT id FROM staff", "typo")[0] == "invalid_rule"
    assert {row["table"] for row in rows_of(site.call("Any.list_columns", user="typo"))} == {"item"}
    assert "Any.query" in site.offered("typo")


def test_only_one_plain_query_runs(site):
    for sql in [
        "DELETE FROM item",
        "UPDATE item SET price = 0 RETURNING id",
        "WITH gone AS (UPDATE item SET price = 0 RETURNING id) SELECT * FROM gone",
        "WITH x AS (SELECT 1) DELETE FROM item",
        "SELECT * INTO copied FROM item",
        "EXPLAIN ANALYZE DELETE FROM item",
        "SELECT 1; DELETE FROM item",
        "SELECT 1; SELECT 2",
        "SELECT * FROM item FOR UPDATE",
        "DROP TABLE item",
        "SET TRANSACTION READ WRITE",
        *OUT_OF_BOUNDS[site.db.product],
    ]:
        with statements_sent() as sent:
            code, _ = site.failure(sql)
        assert code in ("sql_refused", "unknown_name", "invalid_query"), sql
        assert not [text for text, _ in sent if "LIMIT 10001" in text], sql
    assert site.db.rows("SELECT count(*), sum(price) FROM item") == [(6, 105)]
    assert site.values("WITH x AS (SELECT id FROM item) SELECT count(*) FROM x;") == [(6,)]


@on_the_first_two
def test_what_is_not_sql_gets_one_clear_message(site):
    for sql, expected in [
        ("-- nothing", "is empty"),
        ("SELECT 'open", "quote left open"),
        ("SELECT * FROM item WHERE", "syntax error"),
        ("SELECT", "not allowed"),
        ("SELECT * FROM item WHERE id = ?", "by its name"),
        ("SELECT * FROM item WHERE id = :wanted", "Nothing is named 'wanted'"),
        ("SELECT nme FROM item", "Did you mean 'name'?"),
        ("SELECT id FROM item, staff", "ambiguous"),
        ("SELECT 1 FROM item AS a, item AS b WHERE item.id = 1", "not in the FROM"),
        ("SELECT " + "abs(" * 3000 + "1" + ")" * 3000, "nested too deeply"),
        ("SELECT 1 FROM item" + " JOIN staff" * 40, "Give each JOIN an ON"),
        ("SELECT *, * FROM (" * 12 + "SELECT 1 AS one" + ") AS t" * 12, "at most 2,000 columns"),
        ("SELECT {{:}}", "syntax error"),
        ("SELECT 1" + " " * 100_000 + "+ 1", "at most 100,000"),
    ]:
        assert expected in site.failure(sql)[1], sql[:60]


@on_the_first_two
def test_rights_are_read_afresh_after_an_edit(site):
    sql = "SELECT id FROM customer ORDER BY id"
    try:
        site.office.write(DEFINITIONS.replace("roles: rep, attributes: {id: 1}", "roles: rep"))
        assert site.values(sql, "rita") == []
        site.office.write(DEFINITIONS.replace("[email, rep_id]", "[email, rep_id, id]"))
        assert failure_of(site.call("Any.query", {"sql": sql}, "rita"))[0] == "unknown_name"
    finally:
        site.office.write(DEFINITIONS)
    assert site.values(sql, "rita") == own("customer")
