"""What is peculiar to MySQL and MariaDB. The scheme `mysql` does without RETURNING."""

import uuid
from contextlib import closing

import pytest
import sqlalchemy as sa

from tests.data.small_company import empty_site
from tests.support.workspaces import failure_of, rows_of

TABLES = """
CREATE TABLE client (
    id int AUTO_INCREMENT PRIMARY KEY, code varchar(5), rep int, email varchar(40) UNIQUE,
    opens time, KEY (code));
INSERT INTO client VALUES (1, 'north', 0, 'SECRET', '25:00'), (2, '7b', 7, NULL, NULL),
    (3, '7', 7, NULL, NULL);
CREATE TABLE stock (sku varchar(9) PRIMARY KEY, on_hand int);
CREATE TABLE ticket (id varchar(36) PRIMARY KEY DEFAULT (uuid()), body text);
CREATE TABLE old_log (id int PRIMARY KEY) ENGINE = MyISAM;
CREATE TABLE note (body text);
CREATE SEQUENCE numbers;
CREATE VIEW counting AS SELECT nextval(numbers) AS n
"""
DEFINITIONS = """
{kind: explore, name: Any, source: db}
---
kind: role
name: coded
actions: "*"
tables: {client: {allow: [read, create], rows: "code = :user_code", hide: opens}}
---
{kind: role, name: rep, actions: "*", tables: {client: {allow: read, rows: "rep = :user_rep"}}}
---
{kind: user, name: seven, roles: coded, attributes: {code: 7}}
---
{kind: user, name: zero, roles: coded, attributes: {code: 0}}
---
{kind: user, name: wordy, roles: rep, attributes: {rep: none}}
---
kind: write
name: AddClient
inputs: {code: {}, email: {required: false}}
steps:
  - {table: stock, operation: upsert, values: {sku: Nut}, set: {on_hand: "ifnull(on_hand, 0) + 1"}}
  - {table: client, operation: create, values: {code: "${code}", email: "${email}"}}
---
kind: write
name: Join
table: client
operation: create
values: {code: "7", email: secret}
"""
PLAIN = ("ticket", "old_log", "note")


@pytest.fixture(scope="module")
def site(request):
    with empty_site(request, "mariadb") as made:
        made.db.run(TABLES)
        values = {"old_log": "{id: 1}"}
        writes = [
            f"{{kind: write, name: Add_{table}, table: {table}, operation: create, "
            f"values: {values.get(table, '{body: a}')}}}"
            for table in PLAIN
        ]
        made.office.write("\n---\n".join([DEFINITIONS, *writes]))
        connect(made)
        yield made.open()


def connect(site, **parts):
    url = sa.make_url(site.db.url).set(**{"drivername": "mysql"} | parts)
    elsewhere = type("Elsewhere", (), {"url": url.render_as_string(hide_password=False)})
    site.office.connect(elsewhere, "client", "stock", "counting", *PLAIN, lock_timeout=0.1)


def test_a_rule_never_compares_text_with_a_number_loosely(site):
    assert site.values("SELECT id FROM client", "seven") == [(3,)]
    assert site.values("SELECT id FROM client", "zero") == []
    assert site.failure("SELECT id FROM client", "wordy")[0] == "invalid_rule"


def test_no_result_is_cut_short_and_the_connection_is_read_only(site):
    counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)"
    sql = f"{counting} SELECT max(i), length(group_concat(lpad(i, 999, 'x'))) FROM n"
    assert site.values(sql) == [(3000, 2_999_999)]
    assert site.values("SELECT opens FROM client WHERE id = 1") == [("25:00:00",)]
    assert site.failure("SELECT n FROM counting")[0] == "source_read_only"


def test_a_write_is_whole_though_making_the_ledger_commits(site):
    code, message = failure_of(site.call("AddClient", {"code": "too long"}))
    assert (code, "too long for column 'code'" in message) == ("constraint", True)
    assert (
        site.db.rows("SELECT * FROM stock") == site.db.rows("SELECT * FROM deskhand_ledger") == []
    )
    for count in (1, 2):
        [row] = rows_of(site.call("AddClient", {"code": f"n{count}"}))
        assert site.db.rows(f"SELECT id FROM client WHERE code = 'n{count}'") == [(row["id"],)]
        assert site.db.rows("SELECT * FROM stock") == [("Nut", count)]
    code, message = failure_of(site.call("Join", user="seven"))
    assert (code, "secret" in message.lower()) == ("constraint", False)
    with closing(site.db.connect()) as holder:
        holder.execute("BEGIN")
        holder.execute("SELECT * FROM stock FOR UPDATE")
        assert failure_of(site.call("AddClient", {"code": "late"}))[0] == "source_locked"


def test_a_write_that_could_not_be_undone_or_found_again_is_refused(site):
    assert "no transactions" in failure_of(site.call("Add_old_log"))[1]
    assert "has no key" in failure_of(site.call("Add_note"))[1]
    assert "needs a value for id" in failure_of(site.call("Add_ticket"))[1]
    assert [site.db.rows(f"SELECT * FROM {table}") for table in PLAIN] == [[], [], []]
    connect(site, drivername="mariadb")
    assert len(rows_of(site.call("Add_ticket"))[0]["id"]) == 36


def test_a_refusal_by_the_server_names_no_user_and_no_password(site):
    user = f"clerk_{uuid.uuid4().hex[:8]}"
    # Even a failed write makes the ledger. Without one, the refusal would be about that table.
    failure_of(site.call("AddClient", {"code": "too long"}))
    site.db.run(
        f"CREATE USER {user}@localhost IDENTIFIED BY 'ключ-ä';"
        f"GRANT SELECT ON {site.db.name}.* TO {user}@localhost"
    )
    try:
        for parts, expected in [
            ({"username": user, "password": "mistyped"}, "password was refused"),
            ({"username": user, "password": "ключ-ä"}, "INSERT command denied"),
            ({"query": {"ssl": "True"}}, "encrypted connection failed"),
            ({"database": "gone"}, "no such database"),
        ]:
            connect(site, **parts)
            _, message = failure_of(site.call("Join"))
            assert expected in message
            assert not any(word in message for word in (user, "mistyped", "127.0.0.1"))
        for number, (change, expected) in enumerate(
            {
                "WITH MAX_QUERIES_PER_HOUR 1": "at a limit",
                "WITH MAX_QUERIES_PER_HOUR 0 PASSWORD EXPIRE": "password has expired",
                "ACCOUNT LOCK": "account is locked",
            }.items()
        ):
            site.db.run(f"ALTER USER {user}@localhost {change}")
            unpooled = {"connect_timeout": str(20 + number)}
            connect(site, username=user, password="ключ-ä", query=unpooled)
            code, message = failure_of(site.call("Join"))
            assert (code, expected in message) == ("source_unavailable", True), message
    finally:
        site.db.run(f"DROP USER {user}@localhost")
        connect(site)
