"""The parser and generator that MySQL, DuckDB, Trino and Snowflake share.

The generator starts from sqlglot's plain one, which translates nothing.
"""

from typing import Any, ClassVar

from sqlglot import exp
from sqlglot.parser import Parser
from sqlglot.tokenizer_core import TokenType

from deskhand.data.sql.dialects import ARROW_WRITERS, FaithfulParser, StandardGenerator, only
from deskhand.data.sql.functions import words
from deskhand.data.sql.syntax import NODES, nodes

SHARED_NODES = NODES - nodes("""
    ByteString RawString Glob SimilarTo RegexpLike RegexpILike Overlaps Slice BitwiseXor
    JSONExtract JSONExtractScalar JSONBExtract JSONBExtractScalar JSONBContainsTopKey
    JSONBContainsAnyTopKeys JSONBContainsAllTopKeys ArrayContainsAll ArrayOverlaps ArrayContainedBy
""")
SHARED_TYPES = words("""
    INT INTEGER DECIMAL DOUBLE FLOAT REAL CHAR VARCHAR TEXT DATE TIME TIMESTAMP
""")

_SINGLE_UNITS = words("YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MILLISECOND MICROSECOND")
_UNITS = (
    _SINGLE_UNITS
    | {f"{unit}S" for unit in _SINGLE_UNITS}
    | words("YEAR_MONTH DAY_HOUR DAY_MINUTE DAY_SECOND HOUR_MINUTE HOUR_SECOND MINUTE_SECOND")
)
_OPENS_AN_INTERVAL = (
    *(TokenType.STRING, TokenType.NUMBER, TokenType.L_PAREN, TokenType.COLON, TokenType.DASH),
    *(TokenType.VAR, TokenType.IDENTIFIER),
)


class AsWrittenParser(FaithfulParser):
    FUNCTIONS: ClassVar[dict[str, Any]] = {}
    FUNCTION_PARSERS: ClassVar[dict[str, Any]] = {
        "CAST": lambda self: self._parse_plain_cast(exp.Cast),
        "TRY_CAST": lambda self: self._parse_plain_cast(exp.TryCast),
        **only(Parser.FUNCTION_PARSERS, "EXTRACT", "POSITION", "SUBSTRING", "TRIM"),
    }
    NO_PAREN_FUNCTION_PARSERS = only(Parser.NO_PAREN_FUNCTION_PARSERS, "ANY", "CASE")
    LAMBDAS: ClassVar[dict[Any, Any]] = {}
    TYPE_CONVERTERS: ClassVar[dict[Any, Any]] = {}
    TYPE_LITERAL_PARSERS: ClassVar[dict[Any, Any]] = {}
    ZONE_AWARE_TIMESTAMP_CONSTRUCTOR = False
    AT_TIME_ZONE_READS_SESSION_ZONE = False
    COLON_IS_VARIANT_EXTRACT = False
    TAKE_A_UNIT_FIRST: ClassVar[frozenset[str]] = frozenset()
    """The functions whose first argument is a bare word, such as `day`."""

    def _parse_plain_cast(self, kind: type[exp.Cast]) -> exp.Cast:
        value = self._parse_disjunction()
        if not self._match(TokenType.ALIAS):
            self.raise_error("Expected AS after CAST")
        return self.expression(kind(this=value, to=self._parse_types(allow_identifiers=False)))

    def _parse_types(self, *given: Any, **named: Any) -> exp.Expr | None:
        """sqlglot merges types that a database tells apart, so the words themselves are kept."""
        start = self._index
        parsed = super()._parse_types(*given, **named)
        if isinstance(parsed, exp.DataType):
            written = (token.text.upper() for token in self._tokens[start : self._index])
            parsed.meta["written"] = " ".join(written)
            parsed.meta["opens_a_literal"] = self._curr.token_type == TokenType.STRING
        return parsed

    def _parse_function_call(self, *given: Any, **named: Any) -> exp.Expr | None:
        call = super()._parse_function_call(*given, **named)
        if isinstance(call, exp.Anonymous) and call.name.lower() in self.TAKE_A_UNIT_FIRST:
            unit = next(iter(call.expressions), None)
            if isinstance(unit, exp.Column) and not unit.table and unit.name.upper() in _UNITS:
                unit.replace(exp.var(unit.name.upper()))
        return call

    def _parse_interval(self, *_: Any, **__: Any) -> exp.Interval | None:
        if self._next.token_type not in _OPENS_AN_INTERVAL or not self._match(TokenType.INTERVAL):
            return None
        amount, fields = self._parse_unary(), []
        while self._match_texts(_UNITS | {"TO"}):
            fields.append(self._prev.text.upper())
        return exp.Interval(this=amount, unit=exp.var(" ".join(fields)) if fields else None)

    def _parse_unnest(self, with_alias: bool = True) -> None:
        """It is a function like any other."""


class AsWrittenGenerator(StandardGenerator):
    TRANSFORMS = StandardGenerator.TRANSFORMS | ARROW_WRITERS
    MULTI_ARG_DISTINCT = True
    SUPPORTS_BETWEEN_FLAGS = True
    RESPELLED_TYPES: ClassVar[dict[str, str]] = {"TEXT": "VARCHAR"}
    """The kinds write `CAST(x AS TEXT)` for every product."""
    ESCAPES: ClassVar[dict[int, str]] = str.maketrans({"'": "''"})

    def literal_sql(self, expression: exp.Literal) -> str:
        text = str(expression.this)
        return f"'{text.translate(self.ESCAPES)}'" if expression.is_string else text

    def rawstring_sql(self, expression: exp.RawString) -> str:
        return self.literal_sql(exp.Literal.string(expression.this))

    def datatype_sql(self, expression: exp.DataType) -> str:
        written = expression.meta.get("written") or super().datatype_sql(expression)
        return self.RESPELLED_TYPES.get(written, written)

    def cast_sql(self, expression: exp.Cast, safe_prefix: str | None = None) -> str:
        to, value = expression.to, self.sql(expression, "this")
        if to.meta.get("opens_a_literal") and expression.this.is_string:
            return f"{to.meta['written']} {value}"
        return f"{safe_prefix or ''}CAST({value} AS {self.sql(to)})"

    def div_sql(self, expression: exp.Div) -> str:
        return self.binary(expression, "/")

    def currenttimestamp_sql(self, expression: exp.CurrentTimestamp) -> str:
        return "CURRENT_TIMESTAMP"

    def currenttime_sql(self, expression: exp.CurrentTime) -> str:
        return "CURRENT_TIME"

    def array_sql(self, expression: exp.Array) -> str:
        return f"ARRAY[{self.expressions(expression, flat=True)}]"

    def strposition_sql(self, expression: exp.StrPosition) -> str:
        if expression.args.get("position"):
            self.unsupported("POSITION with a start")
        return f"POSITION({self.sql(expression, 'substr')} IN {self.sql(expression, 'this')})"

    def trim_sql(self, expression: exp.Trim) -> str:
        what = f"{self.sql(expression, 'position')} {self.sql(expression, 'expression')}".strip()
        return f"TRIM({what}{' FROM ' if what else ''}{self.sql(expression, 'this')})"
