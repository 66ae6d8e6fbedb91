"""The `role` kind."""

from deskhand.core.action import Action
from deskhand.core.context import Caller, Visitor
from deskhand.core.definition import Definition
from deskhand.core.errors import DeskhandError, suggestion
from deskhand.core.principal import Grant, Principal, Right
from deskhand.core.problems import Report
from deskhand.core.scope import USER_PREFIX, is_attribute
from deskhand.core.settings import Many
from deskhand.core.workspace import Workspace
from deskhand.data.gate import Gate
from deskhand.data.permits import lets_through
from deskhand.data.rewriting import select_from
from deskhand.data.sql.language import bound_names
from deskhand.data.table import Table

MOST_WRITES_NAMED = 10


class Role(Definition):
    """What a group of users may call, and which rows and fields they may reach."""

    namespace = "role"
    read_afresh = True

    actions: Many[str] = ()
    """The actions and agents that it may call: names, or `*` for all."""
    tables: dict[str, Grant] = {}
    """What it may do with each table. A table that is not listed does not exist for it."""
    rights: Many[Right] = ()
    """What `*` never gives. `read_traces`: everyone's runs and their steps, without values.
    `read_trace_data`: with their values, whatever this role's own tables. `edit_definitions`: the
    workspace's YAML files. `try_as_others`: with that, trying a definition as any user. `monitor`:
    metrics, and everyone's usage."""

    def granted(self, workspace: Workspace) -> set[str]:
        """Its `actions`, and those of the toolsets among them."""
        named = [each for each in workspace if each.name in self.actions]
        return set(self.actions).union(*(each.actions_within(workspace) for each in named))

    def check(self, workspace: Workspace, report: Report) -> None:
        for position, name in enumerate(self.actions):
            if name != "*":
                workspace.expect_action(name, report.at("actions", position))
        for table, grant in self.tables.items():
            at = report.at("tables", table)
            is_there = workspace.expect(Table.namespace, table, at)
            writes = set(grant.allow) - {"read"}
            if (
                is_there
                and writes
                and (why := workspace.get(Table, table).why_read_only(workspace))
            ):
                at.at("allow").error(why)
            for position, name in enumerate(grant.via or ()):
                workspace.expect_action(name, at.at("via", position))
            if "read" not in grant.allow and {"update", "delete"} & set(grant.allow):
                at.at("allow").advise("An update or delete reaches only rows that a role can read.")

    def check_live(self, caller: Caller, report: Report) -> None:
        for name, grant in self.tables.items():
            with report.at("tables", name).catching():
                _check_grant(
                    caller, caller.workspace.get(Table, name), grant, report.at("tables", name)
                )
        if "*" in self.actions and (writes := _writes_through_the_star(self, caller)):
            more = len(writes) - MOST_WRITES_NAMED
            named = ", ".join(writes[:MOST_WRITES_NAMED]) + f" and {more} more" * (more > 0)
            report.at("actions", self.actions.index("*")).advise(
                f"`*` lets the role {self.name} change data with {named}. It will grant any "
                "such action that is added later, too. List the actions that it needs."
            )


def _writes_through_the_star(role: Role, caller: Caller) -> list[str]:
    """The writing actions that it could run, and does not name."""
    grants: dict[str, tuple[Grant, ...]] = {name: (each,) for name, each in role.tables.items()}
    holder = Principal(f"role {role.name}", actions=frozenset({"*"}), grants=grants)
    visitor = Visitor(caller.workspace, holder, caller.now, caller.services)
    named = role.granted(caller.workspace)
    return [
        action.name
        for action in caller.workspace.actions.values()
        if named.isdisjoint({action.name, action.owner}) and _can_write(role, action, visitor)
    ]


def _can_write(role: Role, action: Action, visitor: Caller) -> bool:
    """An agent writes only through other actions. Which tables a function writes is not known."""
    if not action.writes or action.may_answer or action.kind == "agent":
        return False
    writing = [each for each in role.tables.values() if set(each.allow) - {"read"}]
    if not any(lets_through(each, action.name) for each in writing):
        return False
    try:
        return action.offered_to(visitor) is not None
    except DeskhandError:
        return False


def _check_grant(caller: Caller, table: Table, grant: Grant, report: Report) -> None:
    gate = Gate(caller, table.source)
    gate.database.require_usable()
    if grant.rows is not None:
        with report.at("rows").catching():
            rule = gate.language.expression(grant.rows)
            gate.rehearse(select_from(table.name).where(rule.copy(), copy=False), gate.scope)
            _check_attributes(caller.workspace, bound_names(rule), report.at("rows"))
    shape = table.shape(gate.database)
    for position, field in enumerate(grant.hide):
        with report.at("hide", position).catching():
            shape.hidden_by([field], table.field_named)
    for position, field in enumerate(grant.writable or ()):
        with report.at("writable", position).catching():
            table.field_named(field, shape.columns)


def _check_attributes(workspace: Workspace, bound: list[str], report: Report) -> None:
    users = [each for each in workspace if each.namespace == "user"]
    names = {"name", *(name for user in users for name in getattr(user, "attributes", ()))}
    known = sorted(USER_PREFIX + name for name in names)
    for root in dict.fromkeys(path.partition(".")[0] for path in bound):
        if is_attribute(root) and root not in known:
            report.advise(f"No user has :{root}, so it matches nothing.{suggestion(root, known)}")
