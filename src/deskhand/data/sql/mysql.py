"""The SQL of MySQL and MariaDB."""

import re

from sqlglot import exp
from sqlglot.dialects.mysql import MySQL
from sqlglot.parsers.mysql import MySQLParser
from sqlglot.tokenizer_core import Token, TokenType

from deskhand.core.errors import QueryError
from deskhand.data.sql.as_written import (
    SHARED_NODES,
    SHARED_TYPES,
    AsWrittenGenerator,
    AsWrittenParser,
)
from deskhand.data.sql.functions import SHARED_FUNCTIONS, words
from deskhand.data.sql.language import Language
from deskhand.data.sql.syntax import nodes

_FUNCTIONS = SHARED_FUNCTIONS | words("""
    group_concat json_arrayagg json_objectagg std median percentile_cont percentile_disc
    if ifnull isnull ceiling truncate log2 log10 rand format
    char_length character_length octet_length left right mid instr locate substring_index field
    find_in_set ascii hex unhex soundex strcmp regexp_like regexp_instr regexp_substr
    now curdate curtime utc_date utc_timestamp time timestamp date_add date_sub adddate subdate
    datediff timediff timestampadd timestampdiff date_format time_format str_to_date makedate
    dayname monthname dayofmonth dayofweek dayofyear weekday weekofyear yearweek to_days from_days
    unix_timestamp from_unixtime time_to_sec sec_to_time convert_tz
    json_extract json_unquote json_value json_object json_array json_length json_type json_valid
    json_contains json_keys json_quote
""")
_CANNOT_FAIL = words("count min max lower upper coalesce ifnull")
_ESCAPE = re.compile(r"''|\\(.)", re.DOTALL)
_MEANT = {"0": "\0", "b": "\b", "n": "\n", "r": "\r", "t": "\t", "Z": "\x1a"}
_MEANT |= {"%": "\\%", "_": "\\_"}


def _checked(token: Token, sql: str) -> Token:
    if any(comment.startswith(("!", "M!")) for comment in token.comments):
        raise QueryError("A comment that MySQL would run is not allowed.", code="sql_refused")
    if token.token_type == TokenType.DPIPE:
        raise QueryError(
            "What || means depends on a MySQL server's settings. Write OR, or concat().",
            code="sql_refused",
        )
    if token.token_type == TokenType.STRING:
        # sqlglot knows escapes that MySQL does not, such as \a.
        inside = sql[token.start + 1 : token.end]
        token.text = _ESCAPE.sub(lambda found: _MEANT.get(found[1], found[1] or "'"), inside)
    return token


class _Parser(AsWrittenParser, MySQLParser):
    FUNCTION_PARSERS = AsWrittenParser.FUNCTION_PARSERS | {
        "GROUP_CONCAT": lambda self: self._parse_separated()
    }
    TAKE_A_UNIT_FIRST = words("timestampadd timestampdiff")

    def parse(self, raw_tokens: list[Token], sql: str) -> list[exp.Expr | None]:
        return super().parse([_checked(token, sql) for token in raw_tokens], sql)

    def _parse_separated(self) -> exp.Anonymous:
        call = exp.Anonymous(this="group_concat", expressions=self._parse_csv(self._parse_lambda))
        if self._match_pair(TokenType.SEPARATOR, TokenType.STRING):
            call.set("separator", exp.Literal.string(self._prev.text))
        return call


class _Generator(AsWrittenGenerator):
    NULL_ORDERING_SUPPORTED = None
    RESPELLED_TYPES = {"TEXT": "CHAR", "VARCHAR": "CHAR", "INT": "SIGNED", "INTEGER": "SIGNED"}
    ESCAPES = str.maketrans({"'": "''", "\\": "\\\\"})
    QUOTE = "`"

    def placeholder_sql(self, expression: exp.Placeholder) -> str:
        text, collation = super().placeholder_sql(expression), expression.meta.get("collation")
        return f"({text} COLLATE {collation})" if collation else text

    def anonymous_sql(self, expression: exp.Anonymous) -> str:
        call, separator = super().anonymous_sql(expression), self.sql(expression, "separator")
        return f"{call[:-1]} SEPARATOR {separator})" if separator else call

    def insert_sql(self, expression: exp.Insert) -> str:
        if not expression.args.get("default"):
            return super().insert_sql(expression)
        table, returning = self.sql(expression, "this"), self.sql(expression, "returning")
        return f"INSERT INTO {table} () VALUES (){returning}"

    def nullsafeeq_sql(self, expression: exp.NullSafeEQ) -> str:
        return self.binary(expression, "<=>")

    def nullsafeneq_sql(self, expression: exp.NullSafeNEQ) -> str:
        return f"(NOT {self.binary(expression, '<=>')})"

    def intdiv_sql(self, expression: exp.IntDiv) -> str:
        return self.binary(expression, "DIV")

    def regexplike_sql(self, expression: exp.RegexpLike) -> str:
        return self.binary(expression, "REGEXP")


class GateMySQL(MySQL):
    Parser = _Parser
    Generator = _Generator  # type: ignore[assignment]

    class Tokenizer(MySQL.Tokenizer):
        """Double quotes hold a name, as on every other source."""

        QUOTES = ["'"]
        IDENTIFIERS = ["`", '"']
        STRING_ESCAPES = ["'", "\\"]

    def to_json_path(self, path: exp.Expr | None) -> exp.Expr | None:
        return path


def language(title: str) -> Language:
    return Language(
        title,
        GateMySQL(),
        _FUNCTIONS,
        _CANNOT_FAIL,
        loosely_typed=False,
        names_results_by_text=True,
        nodes=(SHARED_NODES - nodes("Array Bracket Pow ILike AtTimeZone"))
        | nodes("IntDiv RegexpLike BitwiseXor JSONExtract JSONExtractScalar"),
        type_words=SHARED_TYPES | words("SIGNED UNSIGNED DATETIME BINARY JSON"),
    )
