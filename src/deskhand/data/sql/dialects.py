"""sqlglot dialects that write back what they read.

sqlglot's own are made to translate, so they rewrite functions and types. Here a function call
stays a name with arguments, which is also what the allow-list checks.
"""

from typing import Any

from sqlglot import exp
from sqlglot.dialects.postgres import Postgres
from sqlglot.dialects.sqlite import SQLite
from sqlglot.generator import Generator
from sqlglot.generators.postgres import PostgresGenerator
from sqlglot.generators.sqlite import SQLiteGenerator
from sqlglot.parsers.postgres import PostgresParser
from sqlglot.parsers.sqlite import SQLiteParser
from sqlglot.tokenizer_core import TokenType

MARK = "\x00"
"""Surrounds the number of a bound value in generated text. No SQL that is read may hold it."""


def _only(parsers: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: parsers[name] for name in names}


class _FaithfulGenerator(Generator):
    def placeholder_sql(self, expression: exp.Placeholder) -> str:
        number = expression.meta.get("number")
        return f":{expression.name}" if number is None else f"{MARK}{number}{MARK}"

    def not_sql(self, expression: exp.Not) -> str:
        # `a NOT IN b` is written as `NOT a IN b`, which binds less tightly.
        return f"({super().not_sql(expression)})"


class _SQLiteParser(SQLiteParser):
    FUNCTIONS = {}
    FUNCTION_PARSERS = {"CAST": lambda self: self._parse_cast_as_written()}
    NO_PAREN_FUNCTION_PARSERS = _only(SQLiteParser.NO_PAREN_FUNCTION_PARSERS, "CASE")
    # With this set, a comma becomes CROSS JOIN, which stops SQLite from choosing the join order.
    JOINS_HAVE_EQUAL_PRECEDENCE = False

    def _parse_cast_as_written(self) -> exp.Cast:
        value = self._parse_disjunction()
        if not self._match(TokenType.ALIAS):
            self.raise_error("Expected AS after CAST")
        written = self._curr.text.upper()
        if self._parse_types() is None:
            self.raise_error("Expected a type after AS")
        return exp.Cast(this=value, to=exp.DataType(this=exp.DType.USERDEFINED, kind=written))


class _SQLiteGenerator(_FaithfulGenerator, SQLiteGenerator):
    SUPPORTS_TABLE_ALIAS_COLUMNS = True
    MULTI_ARG_DISTINCT = True

    def identifier_sql(self, expression: exp.Identifier) -> str:
        # SQLite reads an unknown name in double quotes as text. In backticks it is an error.
        return "`" + expression.name.replace("`", "``") + "`"


class GateSQLite(SQLite):
    Parser = _SQLiteParser
    Generator = _SQLiteGenerator


class _PostgresParser(PostgresParser):
    FUNCTIONS = {}
    FUNCTION_PARSERS = _only(
        PostgresParser.FUNCTION_PARSERS, "CAST", "EXTRACT", "POSITION", "SUBSTRING", "TRIM"
    )
    NO_PAREN_FUNCTION_PARSERS = _only(PostgresParser.NO_PAREN_FUNCTION_PARSERS, "ANY", "CASE")


class _PostgresGenerator(_FaithfulGenerator, PostgresGenerator):
    MULTI_ARG_DISTINCT = True

    def identifier_sql(self, expression: exp.Identifier) -> str:
        name = expression.name if expression.quoted else expression.name.lower()
        return '"' + name.replace('"', '""') + '"'


class GatePostgres(Postgres):
    Parser = _PostgresParser
    Generator = _PostgresGenerator
