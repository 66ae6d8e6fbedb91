"""The SQL of DuckDB. No function here reads a file, a URL, a setting or the catalog."""

from sqlglot import exp
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.parser import Parser
from sqlglot.parsers.duckdb import DuckDBParser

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
    string_agg group_concat array_agg list bool_and bool_or any_value first last arg_max arg_min
    max_by min_by count_if median mode quantile_cont quantile_disc percentile_cont percentile_disc
    approx_count_distinct corr covar_pop covar_samp regr_slope regr_intercept grouping
    if ifnull ceiling trunc cbrt log2 log10 random typeof
    char_length octet_length left right instr strpos split_part starts_with ends_with contains
    translate ascii
    chr strip_accents format printf regexp_matches regexp_full_match regexp_extract string_split
    now today age date_part date_trunc date_diff datediff date_add date_sub strftime strptime
    try_strptime make_date make_time make_timestamp dayname monthname dayofweek dayofyear weekday
    yearweek epoch epoch_ms to_timestamp time_bucket timezone to_days to_months to_years
    len array_length array_to_string list_contains list_sort unnest generate_series
    to_json json_extract json_extract_string json_object json_array json_array_length json_type
    json_valid json_keys
""")


class _Parser(AsWrittenParser, DuckDBParser):
    def _parse_expression(self) -> exp.Expr | None:
        """DuckDB's own `alias: value` would swallow a `:name`."""
        return Parser._parse_expression(self)


class _Generator(AsWrittenGenerator):
    def intdiv_sql(self, expression: exp.IntDiv) -> str:
        return self.binary(expression, "//")

    def pow_sql(self, expression: exp.Pow) -> str:
        return self.binary(expression, "**")


class GateDuckDB(DuckDB):
    Parser = _Parser
    Generator = _Generator  # type: ignore[assignment]

    def to_json_path(self, path: exp.Expr | None) -> exp.Expr | None:
        return path


LANGUAGE = Language(
    "DuckDB",
    GateDuckDB(),
    _FUNCTIONS,
    frozenset(),
    loosely_typed=False,
    names_results_by_text=True,
    converts_to_compare=True,
    nodes=SHARED_NODES
    | nodes("""
        TryCast Qualify IntDiv SimilarTo RawString Slice JSONExtract JSONExtractScalar
    """),
    type_words=SHARED_TYPES
    | words("""
        BOOLEAN BOOL TINYINT SMALLINT BIGINT HUGEINT UBIGINT NUMERIC PRECISION STRING BLOB UUID JSON
        DATETIME TIMESTAMPTZ INTERVAL WITH WITHOUT ZONE
    """),
)
