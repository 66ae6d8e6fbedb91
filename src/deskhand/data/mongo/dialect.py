"""The SQL that is read for a MongoDB source: PostgreSQL's grammar, with paths to nested fields."""

from sqlglot import exp
from sqlglot.dialects.postgres import Postgres

from deskhand.data.mongo.translation.functions import FUNCTIONS
from deskhand.data.mongo.translation.grouping import AGGREGATES
from deskhand.data.sql.dialects import GatePostgres, _PostgresParser
from deskhand.data.sql.language import Language


class _Parser(_PostgresParser):
    def _parse_column(self) -> exp.Expr | None:
        """Of `a.b.c`, only resolving can tell whether `a` is a table or a field. `c` is nested."""
        column = super()._parse_column()
        holder = column
        while isinstance(holder, exp.Dot | exp.Cast):
            holder = holder.this
        if column is None or not isinstance(holder, exp.Column) or not holder.args.get("db"):
            return column
        return column.transform(_as_a_path)


def _as_a_path(node: exp.Expr) -> exp.Expr:
    if not isinstance(node, exp.Column | exp.Dot) or len(parts := node.parts) < 3:
        return node
    path: exp.Expr = exp.Column(this=parts[1], table=parts[0])
    for part in parts[2:]:
        path = exp.JSONExtract(this=path, expression=exp.Literal.string(part.name))
    return path


class GateMongo(Postgres):
    NULL_ORDERING = "nulls_are_small"
    Parser = _Parser
    Generator = GatePostgres.Generator


LANGUAGE = Language(
    "MongoDB",
    GateMongo(),
    frozenset(FUNCTIONS) | AGGREGATES,
    AGGREGATES | {"lower", "upper", "coalesce"},
    loosely_typed=False,
    nested_fields=True,
)
