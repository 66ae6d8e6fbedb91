"""sqlglot dialects that write back what they read.

sqlglot's own are made to translate, so they rewrite functions and types. Here a function call
stays a name with arguments, which is also what the allow-list checks.
"""

import re
from typing import Any

from sqlglot import exp
from sqlglot.dialects.postgres import Postgres
from sqlglot.dialects.sqlite import SQLite
from sqlglot.generator import Generator
from sqlglot.generators.postgres import PostgresGenerator
from sqlglot.generators.sqlite import SQLiteGenerator
from sqlglot.parser import Parser
from sqlglot.parsers.postgres import PostgresParser
from sqlglot.parsers.sqlite import SQLiteParser
from sqlglot.tokenizer_core import Token, TokenType

from deskhand.core.errors import QueryError
from deskhand.data.sql.quoting import in_quotes

MARK = "\x00"
"""Surrounds the number of a bound value in generated text. No SQL that is read may hold it."""

_TOKENS_READ_AGAIN, _REREADINGS = 20_000, 10
_INTERVAL_FIELDS = ("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "TO")
_BINDING = re.compile(r":([^\W\d]\w*(?:\.[^\W\d]\w*)*)")


def only(parsers: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: parsers[name] for name in names}


def arrow(kind: type[exp.Expr]) -> Any:
    return lambda _parser, this, path: kind(this=this, expression=path)


ARROW_WRITERS = {
    exp.JSONExtract: lambda self, node: self.binary(node, "->"),
    exp.JSONExtractScalar: lambda self, node: self.binary(node, "->>"),
}


def _with_bindings_as_names(tokens: list[Token], sql: str) -> list[Token]:
    """The dotted path after a colon becomes one name, whatever keywords it holds."""
    kept: list[Token] = []
    path_end = 0
    for token in tokens:
        if token.end < path_end:
            continue
        kept.append(token)
        if token.token_type == TokenType.COLON and (path := _BINDING.match(sql, token.start)):
            path_end = path.end()
            name = Token(TokenType.VAR, path[1], token.line, token.col, path.start(1), path_end - 1)
            kept.append(name)
    return kept


class FaithfulParser(Parser):
    _may_read_again = _TOKENS_READ_AGAIN

    def parse(self, raw_tokens: list[Token], sql: str) -> list[exp.Expr | None]:
        self._may_read_again = _TOKENS_READ_AGAIN + _REREADINGS * len(raw_tokens)
        return super().parse(_with_bindings_as_names(raw_tokens, sql), sql)

    def _retreat(self, index: int) -> None:
        """sqlglot backtracks, and each join without a condition, for one, doubles its time."""
        self._may_read_again -= max(self._index - index, 0)
        if self._may_read_again < 0:
            raise QueryError(
                "The SQL is too tangled to read. Give each JOIN an ON, or nest less deeply."
            )
        super()._retreat(index)

    def _negate_range(self, this: exp.Expr | None = None) -> exp.Expr | None:
        negated = super()._negate_range(this)
        if isinstance(negated, exp.Not):
            negated.meta["infix"] = True
        return negated


class FaithfulGenerator(Generator):
    def placeholder_sql(self, expression: exp.Placeholder) -> str:
        number = expression.meta.get("number")
        text = f":{expression.name}" if number is None else f"{MARK}{number}{MARK}"
        cast = expression.meta.get("cast")
        return f"CAST({text} AS {cast})" if cast else text

    def not_sql(self, expression: exp.Not) -> str:
        test = expression.this
        if expression.meta.get("infix") and isinstance(test, exp.In | exp.Between | exp.Glob):
            operand, rest = test.this, test.copy()
            rest.set("this", exp.var("NOT"))
            return f"{self.sql(operand)} {self.sql(rest)}"
        # `a IS NOT b` is written as `NOT a IS b`, which binds less tightly.
        return f"({super().not_sql(expression)})"


class StandardGenerator(FaithfulGenerator):
    """What every product but SQLite gets alike."""

    QUOTE = '"'

    def identifier_sql(self, expression: exp.Identifier) -> str:
        name = expression.name if expression.quoted else expression.name.lower()
        return in_quotes(name, self.QUOTE)

    def interval_sql(self, expression: exp.Interval) -> str:
        return f"INTERVAL {self.sql(expression, 'this')} {self.sql(expression, 'unit')}".rstrip()

    def neg_sql(self, expression: exp.Neg) -> str:
        # Signs that touch would begin a comment, or be one operator, as `-~` is to PostgreSQL.
        return f"- {self.sql(expression, 'this')}"

    def bitwisenot_sql(self, expression: exp.BitwiseNot) -> str:
        return f"~ {self.sql(expression, 'this')}"


class _SQLiteParser(FaithfulParser, SQLiteParser):
    FUNCTIONS = {}
    FUNCTION_PARSERS = {"CAST": lambda self: self._parse_cast_as_written()}
    NO_PAREN_FUNCTION_PARSERS = only(SQLiteParser.NO_PAREN_FUNCTION_PARSERS, "CASE")
    # With this set, a comma becomes CROSS JOIN, which stops SQLite from choosing the join order.
    JOINS_HAVE_EQUAL_PRECEDENCE = False

    def _parse_cast_as_written(self) -> exp.Cast:
        value = self._parse_disjunction()
        if not self._match(TokenType.ALIAS):
            self.raise_error("Expected AS after CAST")
        words = []
        while self._curr and self._curr.token_type not in (TokenType.L_PAREN, TokenType.R_PAREN):
            words.append(self._curr.text.upper())
            self._advance()
        if self._match(TokenType.L_PAREN, advance=False):
            # SQLite ignores a type's size.
            self._parse_wrapped_csv(self._parse_number)
        written = " ".join(words)
        return exp.Cast(this=value, to=exp.DataType(this=exp.DType.USERDEFINED, kind=written))


class _SQLiteGenerator(FaithfulGenerator, SQLiteGenerator):
    TRANSFORMS = SQLiteGenerator.TRANSFORMS | ARROW_WRITERS
    SUPPORTS_TABLE_ALIAS_COLUMNS = True
    MULTI_ARG_DISTINCT = True

    def identifier_sql(self, expression: exp.Identifier) -> str:
        # SQLite reads an unknown name in double quotes as text. In backticks it is an error.
        return in_quotes(expression.name, "`")


class GateSQLite(SQLite):
    Parser = _SQLiteParser
    Generator = _SQLiteGenerator

    def to_json_path(self, path: exp.Expr | None) -> exp.Expr | None:
        return path


class _PostgresParser(FaithfulParser, PostgresParser):
    FUNCTIONS = {}
    FUNCTION_PARSERS = only(
        PostgresParser.FUNCTION_PARSERS, "CAST", "EXTRACT", "POSITION", "SUBSTRING", "TRIM"
    )
    NO_PAREN_FUNCTION_PARSERS = only(PostgresParser.NO_PAREN_FUNCTION_PARSERS, "ANY", "CASE")
    JSON_OPERATORS = PostgresParser.JSON_OPERATORS | {
        TokenType.ARROW: arrow(exp.JSONExtract),
        TokenType.DARROW: arrow(exp.JSONExtractScalar),
    }

    def _parse_unnest(self, with_alias: bool = True) -> None:
        """It is a function like any other."""

    def _parse_interval(self, *_: Any, **__: Any) -> exp.Interval | None:
        if not self._match_pair(TokenType.INTERVAL, TokenType.STRING):
            return None
        text, fields = exp.Literal.string(self._prev.text), []
        while self._match_texts(_INTERVAL_FIELDS):
            fields.append(self._prev.text)
        return exp.Interval(this=text, unit=exp.var(" ".join(fields)) if fields else None)


class _PostgresGenerator(StandardGenerator, PostgresGenerator):
    TRANSFORMS = PostgresGenerator.TRANSFORMS | ARROW_WRITERS
    MULTI_ARG_DISTINCT = True


class GatePostgres(Postgres):
    Parser = _PostgresParser
    Generator = _PostgresGenerator
