"""The functions that SQL may call: none has a side effect or reads anything but its arguments."""

from sqlglot import exp


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COMMON_AGGREGATES = words("count sum avg min max string_agg")
_SQLITE_AGGREGATES = words("total group_concat json_group_array json_group_object")
_POSTGRES_AGGREGATES = words("""
    array_agg bool_and bool_or every stddev stddev_pop stddev_samp variance var_pop var_samp corr
    covar_pop covar_samp regr_slope regr_intercept percentile_cont percentile_disc mode
    json_agg jsonb_agg json_object_agg jsonb_object_agg
""")
_OTHER_AGGREGATES = words("""
    any_value arbitrary approx_count_distinct approx_distinct approx_percentile arg_max arg_min
    count_if first last json_arrayagg json_objectagg list listagg max_by min_by median quantile_cont
    quantile_disc std
""")
_AGGREGATES = _COMMON_AGGREGATES | _SQLITE_AGGREGATES | _POSTGRES_AGGREGATES | _OTHER_AGGREGATES

TABLE_FUNCTIONS = words("""
    generate_series unnest json_array_elements_text jsonb_array_elements_text
""")
"""PostgreSQL's functions that may stand in a FROM clause. Each gives one column."""

_COMMON = _COMMON_AGGREGATES | words("""
    row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value
    nth_value
    abs ceil ceiling floor round trunc sign mod power pow sqrt exp ln log log10 pi random
    sin cos tan asin acos atan atan2 degrees radians
    lower upper length octet_length trim ltrim rtrim replace substr substring concat concat_ws
    format coalesce nullif date
""")

SHARED_FUNCTIONS = words("""
    count sum avg min max stddev stddev_pop stddev_samp variance var_pop var_samp
    row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value
    nth_value
    abs ceil floor round sign mod power pow sqrt exp ln log pi sin cos tan asin acos atan atan2
    degrees radians lower upper length trim ltrim rtrim replace substr substring concat concat_ws
    lpad rpad reverse regexp_replace md5 coalesce nullif greatest least
    date year quarter month week day hour minute second last_day
""")
"""What MySQL, DuckDB, Trino and Snowflake all have."""

SQLITE_FUNCTIONS = (
    _COMMON
    | _SQLITE_AGGREGATES
    | words("""
    ifnull iif instr printf char unicode hex quote typeof like glob log2
    time datetime julianday strftime unixepoch timediff
    json json_extract json_array json_object json_array_length json_type json_valid json_quote
""")
)

POSTGRES_FUNCTIONS = (
    _COMMON
    | _POSTGRES_AGGREGATES
    | TABLE_FUNCTIONS
    | words("""
    grouping greatest least div cbrt width_bucket all some
    btrim initcap left right lpad rpad reverse split_part strpos starts_with translate ascii chr
    char_length character_length md5 encode decode regexp_replace regexp_match regexp_like
    now age date_part date_trunc date_bin to_char to_date to_timestamp to_number make_date
    make_time make_timestamp justify_days justify_interval isfinite timezone
    row array array_length cardinality array_to_string string_to_array array_position
    to_json to_jsonb json_build_object jsonb_build_object json_build_array
    jsonb_build_array json_array_length jsonb_array_length json_typeof jsonb_typeof
    json_extract_path_text jsonb_extract_path_text
""")
)

SQLITE_MOMENT = "deskhand_moment"
"""The gate's own function, which no caller may use."""

SQLITE_FUNCTIONS_THAT_CANNOT_FAIL = words(SQLITE_MOMENT) | words("""
    count min max avg total lower upper length trim ltrim rtrim substr substring instr coalesce
    ifnull nullif iif round typeof date time datetime julianday strftime unixepoch
""")

POSTGRES_FUNCTIONS_THAT_CANNOT_FAIL = words("count min max lower upper coalesce")


def is_aggregate(node: exp.Expr) -> bool:
    """Whether this is a call that sums up a group of rows."""
    if not isinstance(node, exp.Anonymous) or node.name.lower() not in _AGGREGATES:
        return False
    # With several arguments, SQLite's min and max work on one row.
    one_row = node.name.lower() in ("min", "max") and len(node.expressions) > 1
    call = node.parent if isinstance(node.parent, exp.Filter) else node
    return not one_row and not isinstance(call.parent, exp.Window)
