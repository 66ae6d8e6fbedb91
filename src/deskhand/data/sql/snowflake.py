"""The SQL of Snowflake. Nothing here reaches a stage, an earlier result or a table's past."""

from sqlglot import exp
from sqlglot.dialects.snowflake import Snowflake
from sqlglot.parsers.snowflake import SnowflakeParser

from deskhand.data.sql.as_written import (
    SHARED_NODES,
    SHARED_TYPES,
    AsWrittenGenerator,
    AsWrittenParser,
)
from deskhand.data.sql.dialects import only
from deskhand.data.sql.functions import SHARED_FUNCTIONS, words
from deskhand.data.sql.language import Language
from deskhand.data.sql.syntax import nodes

_TAKE_A_UNIT_FIRST = words("dateadd datediff date_trunc date_part timestampadd timestampdiff")
_FUNCTIONS = (
    SHARED_FUNCTIONS
    | _TAKE_A_UNIT_FIRST
    | words("""
    listagg array_agg any_value max_by min_by count_if median mode percentile_cont percentile_disc
    approx_count_distinct approx_percentile corr covar_pop covar_samp regr_slope regr_intercept
    ratio_to_report grouping
    iff ifnull nvl nvl2 decode zeroifnull nullifzero div0 trunc cbrt random width_bucket typeof
    len left right charindex split split_part startswith endswith contains translate initcap ascii
    chr regexp_like regexp_substr regexp_count
    to_char to_varchar to_date to_time to_timestamp to_number to_decimal to_double try_to_date
    try_to_timestamp try_to_number try_to_decimal try_to_double date_from_parts add_months
    months_between dayname monthname dayofmonth dayofweek dayofyear weekofyear convert_timezone
    parse_json try_parse_json to_json get get_path object_construct array_construct array_size
    array_contains array_to_string
""")
)


class _Parser(AsWrittenParser, SnowflakeParser):
    FUNCTION_PARSERS = only(
        AsWrittenParser.FUNCTION_PARSERS, "CAST", "TRY_CAST", "EXTRACT", "POSITION"
    )
    TAKE_A_UNIT_FIRST = _TAKE_A_UNIT_FIRST


class _Generator(AsWrittenGenerator):
    ESCAPES = str.maketrans({"'": "''", "\\": "\\\\"})

    def array_sql(self, expression: exp.Array) -> str:
        return f"[{self.expressions(expression, flat=True)}]"

    def regexplike_sql(self, expression: exp.RegexpLike) -> str:
        return self.binary(expression, "REGEXP")


class GateSnowflake(Snowflake):
    Parser = _Parser
    Generator = _Generator  # type: ignore[assignment]


LANGUAGE = Language(
    "Snowflake",
    GateSnowflake(),
    _FUNCTIONS,
    frozenset(),
    loosely_typed=False,
    names_results_by_text=True,
    converts_to_compare=True,
    nodes=(SHARED_NODES - nodes("Pow AtTimeZone")) | nodes("TryCast Qualify RawString RegexpLike"),
    type_words=SHARED_TYPES
    | words("""
        BOOLEAN SMALLINT BIGINT NUMBER NUMERIC PRECISION STRING BINARY DATETIME TIMESTAMP_NTZ
        TIMESTAMP_LTZ TIMESTAMP_TZ VARIANT OBJECT ARRAY
    """),
)
