"""The syntax that the gate lets through. Whatever is not listed here is refused."""

import re
from collections.abc import Sized
from typing import TYPE_CHECKING

from sqlglot import exp

from deskhand.core.errors import QueryError, shortened, suggestion
from deskhand.data.sql.dialects import MARK
from deskhand.data.sql.functions import TABLE_FUNCTIONS

if TYPE_CHECKING:
    from deskhand.data.sql.language import Language

MAX_SELECTED = 2_000

_STRUCTURE = """
    Select Union Intersect Except Subquery With CTE From Join Lateral Table TableAlias Values
    Where Group Having Order Ordered Limit Offset Fetch LimitOptions Distinct Rollup Cube
    GroupingSets Window WindowSpec Filter WithinGroup Alias Column Star Identifier Var
"""
_EXPRESSIONS = """
    Literal Null Boolean Placeholder HexString ByteString RawString Interval Tuple Array Bracket
    Paren And Or Not EQ NEQ GT GTE LT LTE NullSafeEQ NullSafeNEQ Is In Between Exists Any All
    Like ILike Glob SimilarTo RegexpLike RegexpILike Escape Collate Case If
    Add Sub Mul Div Mod Pow Neg Pos DPipe BitwiseAnd BitwiseOr BitwiseNot BitwiseLeftShift
    BitwiseRightShift Cast DataType DataTypeParam Anonymous Extract Substring Trim StrPosition
    AtTimeZone CurrentDate CurrentTime CurrentTimestamp Localtime Localtimestamp Overlaps
    JSONExtract JSONExtractScalar JSONBExtract JSONBExtractScalar JSONBContainsTopKey
    ArrayContainsAll ArrayOverlaps
    ArrayContainedBy Slice BitwiseXor JSONBContainsAnyTopKeys JSONBContainsAllTopKeys
"""


def nodes(names: str) -> frozenset[type[exp.Expr]]:
    return frozenset(getattr(exp, name) for name in names.split())


NODES = nodes(_STRUCTURE + _EXPRESSIONS)

_ENDINGS = {"with_", "order", "limit", "offset"}
_SET_PARTS = {"this", "expression", "distinct", *_ENDINGS}
_PARTS: dict[type[exp.Expr], set[str]] = {
    exp.Select: {"expressions", "distinct", "from_", "joins", "where", "group", "having", "windows"}
    | {"qualify", *_ENDINGS},
    exp.Union: _SET_PARTS,
    exp.Intersect: _SET_PARTS,
    exp.Except: _SET_PARTS,
    exp.Subquery: {"this", "alias", "joins", *_ENDINGS},
    exp.With: {"expressions", "recursive"},
    exp.Table: {"this", "db", "alias", "joins"},
    exp.Join: {"this", "on", "using", "side", "kind", "method"},
    exp.Lateral: {"this", "alias"},
    exp.Column: {"this", "table", "db"},
    exp.In: {"this", "expressions", "query"},
    exp.Star: set(),
}
_TYPES = frozenset(
    exp.DType[name]
    for name in """
        BOOLEAN SMALLINT INT BIGINT DECIMAL FLOAT DOUBLE MONEY TEXT VARCHAR CHAR BPCHAR UUID DATE
        TIME TIMETZ TIMESTAMP TIMESTAMPTZ INTERVAL JSON JSONB VARBINARY ARRAY INET
    """.split()
)
_WORD = re.compile(r"[A-Za-z][\w ]*|\"[\w.@-]+\"", re.ASCII)


def check_syntax(tree: exp.Expr, language: "Language") -> None:
    for node in tree.walk():
        if type(node) not in language.nodes or (isinstance(node.this, str) and MARK in node.this):
            raise _not_allowed(node)
        allowed_parts = _PARTS.get(type(node))
        for part, value in node.args.items():
            if value and allowed_parts is not None and part not in allowed_parts:
                raise read_only() if part in ("into", "locks") else _not_allowed(node)
        if isinstance(node, exp.Select):
            check_width(node.expressions)
        if isinstance(node, exp.Anonymous):
            _check_function(node, language.functions)
        elif isinstance(node, exp.DataType) and language.type_words:
            _check_type(node, language.type_words)
        elif not _is_plain(node):
            raise _not_allowed(node)


def check_width(columns: Sized) -> None:
    if len(columns) > MAX_SELECTED:
        raise QueryError(f"A SELECT may have at most {MAX_SELECTED:,} columns.")


def _check_function(call: exp.Anonymous, functions: frozenset[str]) -> None:
    if not isinstance(call.this, str) or call.name.lower() not in functions:
        raise QueryError(
            f"The function {shortened(call.name)} is not available."
            + suggestion(call.name, sorted(functions)),
            code="sql_refused",
        )


def _check_type(node: exp.DataType, words: frozenset[str]) -> None:
    written = node.meta.get("written", "")
    is_known = written and words.issuperset(re.findall(r"[^\d\s(),\[\]][^\s(),\[\]]*", written))
    if not is_known and not isinstance(node.parent, exp.DataType):
        raise QueryError(
            f"The type {shortened(written or node.sql())} is not available.", code="sql_refused"
        )


def _is_plain(node: exp.Expr) -> bool:
    if isinstance(node, exp.Var):
        return bool(_WORD.fullmatch(node.name))
    if isinstance(node, exp.DataType):
        # The SQLite parser keeps a type's name as a plain word; a catalog's type is an identifier.
        kind = node.args.get("kind")
        return node.this in _TYPES or (isinstance(kind, str) and bool(_WORD.fullmatch(kind)))
    if isinstance(node, exp.Table | exp.Lateral) and isinstance(node.this, exp.Anonymous):
        return node.this.name.lower() in TABLE_FUNCTIONS and not node.args.get("db")
    if isinstance(node, exp.Table):
        return isinstance(node.this, exp.Identifier)
    if isinstance(node, exp.Select):
        return bool(node.expressions)
    if isinstance(node, exp.Join):
        return node.kind in ("", "INNER", "OUTER", "CROSS") and node.method in ("", "NATURAL")
    if isinstance(node, exp.Identifier) and isinstance(node.parent, exp.Alias | exp.TableAlias):
        # SQLite would read the TRUE or FALSE in a row rule as a caller's column of that name.
        return node.name.lower() not in ("true", "false")
    return True


def _not_allowed(node: exp.Expr) -> QueryError:
    if isinstance(node, exp.DML | exp.DDL | exp.Command):
        return read_only()
    return QueryError(f"This SQL is not allowed: {shortened(node.sql(), 80)}.", code="sql_refused")


def read_only() -> QueryError:
    return QueryError(
        "Only one plain SELECT is allowed here. Data changes through a write action.",
        code="sql_refused",
    )
