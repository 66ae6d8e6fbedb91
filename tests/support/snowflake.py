"""A loopback server that speaks the protocol of Snowflake's drivers, with DuckDB for its SQL."""

import gzip
import json
import uuid
from datetime import date, datetime, timedelta
from decimal import Decimal

import duckdb
import sqlglot
from sqlglot import exp

from tests.support.network import Reply, Service

_EPOCH = datetime(1970, 1, 1)
_CATALOG = """
CREATE SCHEMA facts;
CREATE VIEW facts.schemata AS SELECT schema_name AS SCHEMA_NAME FROM information_schema.schemata;
CREATE VIEW facts.tables AS
    SELECT table_catalog AS TABLE_CATALOG, table_schema AS TABLE_SCHEMA, table_name AS TABLE_NAME,
    table_type AS TABLE_TYPE, table_comment AS COMMENT FROM information_schema.tables;
CREATE VIEW facts.columns AS
    SELECT table_catalog AS TABLE_CATALOG, table_schema AS TABLE_SCHEMA, table_name AS TABLE_NAME,
    column_name AS COLUMN_NAME, ordinal_position AS ORDINAL_POSITION, is_nullable AS IS_NULLABLE,
    column_default AS COLUMN_DEFAULT, numeric_scale AS NUMERIC_SCALE, column_comment AS COMMENT,
    CASE WHEN regexp_matches(data_type, 'INT|DECIMAL') THEN 'NUMBER' WHEN data_type = 'VARCHAR'
    THEN 'TEXT' WHEN data_type = 'TIMESTAMP' THEN 'TIMESTAMP_NTZ' ELSE data_type END AS DATA_TYPE
    FROM information_schema.columns
"""
_RESULT_TYPES = {
    "VARCHAR": "text",
    "DATE": "date",
    "TIMESTAMP": "timestamp_ntz",
    "BOOLEAN": "boolean",
}
_BOUND = {
    "TEXT": str,
    "FIXED": lambda text: Decimal(text) if "." in text else int(text),
    "DATE": lambda text: (_EPOCH + timedelta(milliseconds=int(text))).date(),
    "TIMESTAMP_NTZ": lambda text: _EPOCH + timedelta(microseconds=int(text) // 1000),
}


class Snowflake(Service):
    """Holds the schema COMPANY.PUBLIC. `fails_with` answers a query that has a limit."""

    def __init__(self, script, tls=None):
        super().__init__(self._answer, tls)
        self.logins, self.queries, self.fails_with = [], [], None
        self._data = self.enter_context(duckdb.connect(config={"enable_external_access": False}))
        self._data.execute("ATTACH ':memory:' AS COMPANY; USE COMPANY; CREATE SCHEMA PUBLIC")
        self._data.execute(f"{_CATALOG}; USE COMPANY.PUBLIC; {script}")

    def _answer(self, request):
        body = json.dumps(self._reply(request)).encode()
        return Reply(body, headers={"Content-Length": str(len(body))})

    def _reply(self, request):
        is_packed = request.headers.get("content-encoding") == "gzip"
        body = json.loads((gzip.decompress(request.body) if is_packed else request.body) or "{}")
        if request.path == "/session/v1/login-request":
            return self._sign_in(body["data"] | request.query)
        if request.path == "/queries/v1/query-request":
            self.queries.append(body)
            if self.fails_with and "LIMIT" in body["sqlText"]:
                return _failure(*self.fails_with)
            return {"success": True, "data": self._result(body)}
        return {"success": True, "data": None}

    def _sign_in(self, given):
        self.logins.append(given)
        if given.get("PASSWORD") == "mistyped":
            return _failure("390100", None, "Incorrect username or password was specified.")
        chosen = given.get("SESSION_PARAMETERS", {})
        session = {
            "token": "session",
            "masterToken": "master",
            "validityInSeconds": 3600,
            "masterValidityInSeconds": 14400,
            "sessionId": len(self.logins),
            "parameters": [{"name": name, "value": value} for name, value in chosen.items()],
            "sessionInfo": {"warehouseName": given.get("warehouse")},
        }
        return {"success": True, "data": session}

    def _result(self, body):
        text = body["sqlText"].removeprefix("EXPLAIN ")
        [statement] = sqlglot.parse(text, "snowflake")
        for table in statement.find_all(exp.Table):
            if table.db == "information_schema":
                table.set("db", exp.to_identifier("facts"))
        bound = body.get("bindings") or {}
        values = [bound[str(number + 1)] for number in range(len(bound))]
        values = [each["value"] and _BOUND[each["type"]](each["value"]) for each in values]
        with self._data.cursor() as cursor:
            rows = cursor.execute(statement.sql("duckdb"), values).fetchall()
            columns = [_described(name, str(kind)) for name, kind, *_ in cursor.description]
        return {
            "queryId": str(uuid.uuid4()),
            "queryResultFormat": "json",
            "statementTypeId": 4096,
            "rowtype": columns,
            "rowset": [list(map(_written, row)) for row in rows],
            "total": len(rows),
            "returned": len(rows),
        }


def _failure(code, state, message):
    details = {"errorCode": code, "sqlState": state, "queryId": str(uuid.uuid4())}
    return {"success": False, "code": code, "message": message, "data": details}


def _described(name, kind):
    scale = int(kind[:-1].split(",")[1]) if "," in kind else 9 if kind == "TIMESTAMP" else 0
    sizes = {"precision": 38, "scale": scale, "length": 16777216, "byteLength": 16777216}
    return {"name": name, "type": _RESULT_TYPES.get(kind, "fixed"), "nullable": True, **sizes}


def _written(value):
    if isinstance(value, datetime):
        return f"{(value - _EPOCH) // timedelta(seconds=1)}.{value.microsecond:06}000"
    if isinstance(value, date):
        return str((value - _EPOCH.date()).days)
    return None if value is None else str(int(value) if isinstance(value, bool) else value)
