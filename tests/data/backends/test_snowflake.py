"""Snowflake's own client, against a server on loopback."""

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.network import LOOPBACK, Authority, Proxy, leave_the_real_network
from tests.support.snowflake import Snowflake
from tests.support.workspaces import Office, failure_of, rows_of

TABLES = """
CREATE TABLE DEAL (
    ID int, OWNER text, AMOUNT decimal(30, 10), DUE date, SEEN timestamp, MEMO text);
INSERT INTO DEAL VALUES
    (1, 'ann\\''', 12345678901234567890.0123456789, '2024-03-09', '2024-03-09 23:30:00.5', 'x'),
    (2, 'bo', 5, '2024-03-09', NULL, 'SECRET')
"""
DEFINITIONS = """
{kind: explore, name: Any, source: db}
---
kind: role
name: seller
actions: "*"
tables: {deal: {allow: read, rows: "owner = :user_login", hide: [memo, owner]}}
---
{kind: user, name: ann, roles: seller, attributes: {login: "ann\\\\'"}}
---
kind: retrieve
name: Find
table: deal
inputs: {amount: {type: decimal}, day: {type: date}, moment: {type: datetime}}
where: [amount = :amount, due = :day, seen = :moment]
"""
DEAL = {
    "ID": 1,
    "AMOUNT": "12345678901234567890.0123456789",
    "DUE": "2024-03-09",
    "SEEN": "2024-03-09T23:30:00.500000",
}


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    leave_the_real_network(monkeypatch)
    monkeypatch.setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")


def url_of(server, password=":right"):
    protocol, port = server.url.split(f"://{LOOPBACK}:")
    address = f"host={LOOPBACK}&port={port}&protocol={protocol}"
    return f"snowflake://clerk{password}@acme/company/public?warehouse=SMALL&{address}"


def connect(office, url, **settings):
    office.connect(type("Account", (), {"url": url}), "deal", timezone="Asia/Tokyo", **settings)


def test_rules_hold_values_are_bound_and_nothing_else_is_sent(office, tmp_path, monkeypatch):
    with Snowflake(TABLES) as server:
        connect(office, url_of(server))
        desk = office.write(DEFINITIONS).open()

        def ask(sql):
            return desk.call("Any.query", {"sql": sql}, user="ann")

        assert rows_of(ask("SELECT * FROM deal")) == [DEAL]
        assert "ann" not in server.queries[-1]["sqlText"]
        given = {"amount": DEAL["AMOUNT"], "day": "2024-03-09", "moment": "2024-03-09T14:30:00.5Z"}
        assert rows_of(desk.call("Find", given, user="ann")) == [DEAL]
        sql = """SELECT iff(id = 1, 'a\\'b\\\\', $$c$$) AS t, datediff(day, due, due) AS d, abs(id)
            FROM deal QUALIFY row_number() OVER (ORDER BY id DESC) = 1"""
        assert rows_of(ask(sql)) == [{"t": "a'b\\", "d": 0, "abs(id)": 1}]

        sent = len(server.queries)
        for sql in [
            *("SELECT memo FROM deal", "SELECT $2 FROM deal", "SELECT d.$6 FROM deal d"),
            *("SELECT * FROM @stage", "SELECT * FROM IDENTIFIER('deal')", "SELECT $variable"),
            *("SELECT * FROM TABLE(result_scan(last_query_id()))", "SELECT * FROM TABLE('deal')"),
            *("SELECT * FROM deal AT(OFFSET => -60)", "SELECT get_ddl('table', 'deal')"),
            *("SELECT system$wait(0)", "SELECT numbers.nextval", "SELECT 1 ->> SELECT 2"),
            *("SELECT * FROM other.public.deal", "CALL anything()", "DELETE FROM deal"),
        ]:
            assert failure_of(ask(sql))[0] in ("sql_refused", "unknown_name", "invalid_query"), sql
        assert len(server.queries) == sent

        for server.fails_with, expected in [
            (("100038", "22018", "Numeric value 'SECRET' is not recognized"), "invalid_query"),
            (("000630", "57014", "Statement reached its timeout. SECRET"), "time_limit"),
            (("003001", "42501", "Insufficient privileges on SECRET"), "source_denied"),
        ]:
            code, message = failure_of(ask("SELECT id FROM deal"))
            assert (code, "SECRET" in message) == (expected, False)
        server.fails_with = None

        [login] = server.logins
        assert (login["PASSWORD"], login["warehouse"]) == ("right", "SMALL")
        assert "PLATFORM" not in login["CLIENT_ENVIRONMENT"]
        assert str(login["SESSION_PARAMETERS"]["STATEMENT_TIMEOUT_IN_SECONDS"]) == "30"
        office.close()
        assert not [each.path for each in server.seen if "telemetry" in each.path]

        started = Office(tmp_path / "started")
        assert "It reads 1 table" in started.command("init", url_of(server)).stdout
        monkeypatch.setenv("DATABASE_PASSWORD", "right")
        assert started.problems() == []


def test_each_way_to_sign_in_goes_through_the_companys_proxy(office, tmp_path, monkeypatch):
    authority, key = Authority(tmp_path), rsa.generate_private_key(65537, 2048)
    locked = serialization.BestAvailableEncryption(b"right")
    pem = key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, locked)
    with Snowflake(TABLES, authority.server_context()) as server, Proxy() as proxy:
        settings = {"HTTPS_PROXY": proxy.url, "KEY": pem.decode(), "TOKEN": "a-long-token"}
        for name, value in (settings | {"REQUESTS_CA_BUNDLE": str(authority.file)}).items():
            monkeypatch.setenv(name, value)
        connect(office, url_of(server, ":mistyped"))
        desk = office.write(DEFINITIONS).open()
        _, message = failure_of(desk.call("Any.query", {"sql": "SELECT 1"}))
        assert "refused the sign-in" in message
        assert not any(word in message for word in ("mistyped", "clerk", LOOPBACK))
        for password, key, variable in ((":right", "private_key", "KEY"), ("", "token", "TOKEN")):
            connect(office, url_of(server, password), **{key: f"'${{env:{variable}}}'"})
            assert rows_of(desk.call("Any.query", {"sql": "SELECT 1 AS n"})) == [{"n": 1}]
        ways = [(each["AUTHENTICATOR"], each.get("PASSWORD")) for each in server.logins[1:]]
        assert ways == [("SNOWFLAKE_JWT", None), ("PROGRAMMATIC_ACCESS_TOKEN", None)]
        assert set(proxy.seen) == {server.url.removeprefix("https://")}
        office.close()
