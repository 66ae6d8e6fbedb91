"""Keeps a caller's query to one segment: to its customers, and to what they did."""

from sqlglot import exp

from deskhand.connectors.audiences.compiling import field_of, members_query
from deskhand.connectors.audiences.parts import Segment
from deskhand.connectors.audiences.seen import Seen
from deskhand.core.errors import QueryError
from deskhand.core.values import Json
from deskhand.data.results import label_unnamed_columns
from deskhand.data.rewriting import select_from
from deskhand.data.sql.binding import bind
from deskhand.data.sql.fence import can_fail
from deskhand.data.sql.names import exact

_MEMBERS = "deskhand_members"


def query_within(seen: Seen, segment: Segment, sql: str) -> Json:
    gate = seen.gate
    query = gate.language.query(sql)
    bind(query, gate.scope)
    members = members_query(seen, segment.rules)
    with gate.session() as session:
        try:
            label_unnamed_columns(query, gate.language)
            # This renames the caller's CTEs, so none can stand in for a table that a rule reads.
            tables = session.rewriter.resolve(query).tables
        except RecursionError:
            raise QueryError("The SQL is nested too deeply.") from None
        is_fenced = can_fail(query, gate.language)
        for relation in tables:
            assert relation.node is not None
            rows = _rows_within(seen, str(relation.table))
            if is_fenced:
                # Else the caller's filter might run first, and its error tell of another's row.
                session.backend.fence(rows)
            kept = {part: relation.node.args.get(part) for part in ("alias", "joins")}
            relation.node.replace(exp.Subquery(this=rows, **kept))
        _define_first(query, members)
        return session.read(query)


def _rows_within(seen: Seen, table: str) -> exp.Select:
    if table == seen.customers.name:
        return select_from(_MEMBERS)
    if table not in seen.behaviours:
        # The caller cannot see whose rows they are, so none is known to be the segment's.
        raise QueryError(f"There is no table '{table}' within a segment.", code="unknown_name")
    customer = seen.column(table, seen.audience.behaviours[table].customer).name
    keys = exp.Subquery(this=select_from(_MEMBERS, [field_of(_MEMBERS, seen.key)]))
    return select_from(table).where(exp.In(this=field_of(table, customer), query=keys), copy=False)


def _define_first(query: exp.Query, members: exp.Select) -> None:
    clause = query.args.get("with_") or exp.With()
    defined = exp.CTE(this=members, alias=exp.TableAlias(this=exact(_MEMBERS)))
    clause.set("expressions", [defined, *clause.expressions])
    query.set("with_", clause)
