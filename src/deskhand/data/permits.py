"""Which of a principal's grants allow one particular change."""

from collections.abc import Collection

from deskhand.core.errors import Refused
from deskhand.core.principal import Grant, Operation, Principal
from deskhand.data.sight import View, broken_rule, hidden_fields
from deskhand.data.sql.names import exact, spelling


def permitting(
    principal: Principal, view: View, operation: Operation, fields: Collection[str], action: str
) -> tuple[Grant, ...]:
    """One role must allow all of it: the operation, the action that asks, and every field."""
    who, what = principal.name, f"{operation} rows of {view.name}"
    grants = principal.grants_on(view.name, operation)
    if not grants or (operation != "create" and not view.fields):
        raise Refused(f"{who} may not {what}.")
    grants = tuple(grant for grant in grants if grant.via is None or action in grant.via)
    if not grants:
        raise Refused(f"{who} may not {what} through {action}.")
    able = tuple(grant for grant in grants if set(fields) <= _writable(view, grant))
    if not able:
        blocked = set(fields) - _writable(view, grants[0])
        named = sorted(blocked) if blocked <= set(view.fields) else ["these fields"]
        raise Refused(f"{who} may not write {', '.join(named)} in {view.name}.")
    return able


def _writable(view: View, grant: Grant) -> set[str]:
    columns = view.shape.columns
    listed = [spelling(exact(name), columns) for name in grant.writable or ()]
    if None in listed:
        raise broken_rule(view.name)
    allowed = columns if grant.writable is None else filter(None, listed)
    return set(allowed) - hidden_fields(view.table, view.shape, grant)
