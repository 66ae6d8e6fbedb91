"""The SQL of Trino."""

from sqlglot import exp
from sqlglot.dialects.trino import Trino
from sqlglot.parsers.trino import TrinoParser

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
    array_agg listagg bool_and bool_or every arbitrary any_value max_by min_by count_if
    approx_distinct approx_percentile corr covar_pop covar_samp regr_slope regr_intercept grouping
    if try ceiling truncate cbrt log2 log10 random width_bucket typeof
    strpos split split_part starts_with translate chr codepoint format to_utf8 to_hex
    regexp_like regexp_extract
    now date_trunc date_add date_diff date_format date_parse format_datetime parse_datetime
    from_unixtime to_unixtime from_iso8601_date from_iso8601_timestamp to_iso8601 at_timezone
    with_timezone day_of_month day_of_week day_of_year week_of_year last_day_of_month
    row cardinality contains element_at array_join array_sort array_distinct map_keys map_values
    unnest json_parse json_format json_extract json_extract_scalar json_array_length json_size
""")


class _Parser(AsWrittenParser, TrinoParser):
    pass


class _Generator(AsWrittenGenerator):
    def offset_limit_modifiers(
        self, expression: exp.Expr, fetch: bool, limit: exp.Fetch | exp.Limit | None
    ) -> list[str]:
        return [self.sql(expression, "offset"), self.sql(limit)]


class GateTrino(Trino):
    Parser = _Parser
    Generator = _Generator  # type: ignore[assignment]


LANGUAGE = Language(
    "Trino",
    GateTrino(),
    _FUNCTIONS - {"last_day"},
    words("count min max lower upper coalesce"),
    loosely_typed=False,
    names_results_by_text=True,
    nodes=(SHARED_NODES - nodes("Pow ILike")) | nodes("TryCast"),
    type_words=SHARED_TYPES
    | words("""
        BOOLEAN TINYINT SMALLINT BIGINT PRECISION VARBINARY UUID JSON ARRAY WITH WITHOUT ZONE
    """),
)
