"""Checks what every action declares: its inputs, outputs, `before`, `share` and approval."""

import re
from typing import TYPE_CHECKING, Any

from deskhand.core.approval import Approval
from deskhand.core.conversion import convert, convert_callers_part
from deskhand.core.declarations import expanded
from deskhand.core.errors import suggestion
from deskhand.core.files import FILE
from deskhand.core.problems import Report
from deskhand.core.scalars import SCALARS
from deskhand.core.scope import CLOCK_NAMES, USER_PREFIX
from deskhand.core.share import SHARED
from deskhand.core.types import OBJECT, SINGLE_TYPES, Input, Inputs, in_words

if TYPE_CHECKING:
    from deskhand.core.definition import ActionDefinition
    from deskhand.core.workspace import Workspace

_ORIGIN = re.compile(r"(user|before|shared)\.\S.*")


def check_action(definition: "ActionDefinition", workspace: "Workspace", report: Report) -> None:
    for name, output in definition.outputs.items():
        _check_declaration(name, output, workspace, report.at("outputs", name))
        _check_shared_origins(output, workspace, report.at("outputs", name))
    check_approval(definition.approval, workspace, report.at("approval"))
    _check_share(definition, report.at("share"))
    inputs = definition.declared_inputs(workspace)
    _check_before(definition, inputs, workspace, report.at("before"))
    if definition.link:
        named = None if definition.has_live_inputs else inputs
        definition.link.check(named, workspace, report.at("link"))
    mistakes_before = len(report.problems)
    for name, declared in inputs.items():
        at = report.at("inputs", name)
        _check_input_name(name, at)
        _check_declaration(name, declared, workspace, at)
        _check_origins(declared, definition.before, at)
        _check_shared_origins(declared, workspace, at)
    if len(report.problems) > mistakes_before or definition.has_live_inputs:
        return  # Examples cannot be judged against declarations that are wrong.
    for position, example in enumerate(definition.examples):
        with report.at("examples", position, "input").catching():
            convert_callers_part(_files_by_name(expanded(inputs, workspace)), example.input)


def _files_by_name(inputs: Inputs) -> Inputs:
    """An example has no upload to refer to, so it names a file as a model does."""
    return {**inputs, **in_words({n: each for n, each in inputs.items() if each.base_type == FILE})}


def check_fields(fields: Inputs, workspace: "Workspace", report: Report) -> None:
    for name, declared in fields.items():
        _check_declaration(name, declared, workspace, report.at(name))
        if declared.from_ or declared.default_from:
            report.at(name).error("`from` and `default_from` belong on an action's own inputs.")


def _check_input_name(name: str, report: Report) -> None:
    if name.startswith(USER_PREFIX):
        report.error(f"An input's name cannot start with '{USER_PREFIX}': the user's values do.")
    elif name in CLOCK_NAMES:
        report.error(f"'{name}' is the clock's. Choose another name.")
    elif not name.isidentifier():
        report.error(f"'{name}' cannot name an input. Use letters, digits and '_'.")


def _check_declaration(name: str, declared: Input, workspace: "Workspace", report: Report) -> None:
    known = [*SINGLE_TYPES, OBJECT, *workspace.names("type")]
    base = declared.base_type
    if base not in known or not re.fullmatch(r"\w+(\[\]){0,8}", declared.type):
        report.at("type").error(f"There is no type '{declared.type}'.{suggestion(base, known)}")
        return
    if declared.fields is not None and base != OBJECT:
        report.at("fields").error("Only `type: object` has `fields`.")
    check_fields(declared.fields or {}, workspace, report.at("fields"))
    _check_references(declared, workspace, report)
    with report.at("type").catching():
        _check_limits(name, expanded({name: declared}, workspace)[name], report)


def _check_references(declared: Input, workspace: "Workspace", report: Report) -> None:
    if declared.table is not None:
        workspace.expect("table", declared.table, report.at("table"))
        if declared.base_type != FILE:
            report.at("table").error("Only `type: file` has `table`.")
    if declared.lookup is None:
        return
    at = report.at("lookup")
    if declared.base_type not in SINGLE_TYPES:
        at.error("`lookup` gives one key. Put it on a field of the type.")
    elif declared.base_type == FILE and declared.table is None:
        at.error("A file with `lookup` needs `table`: the table whose record is looked up.")
    is_known = workspace.expect_action(declared.lookup, at)
    search = workspace.actions.get(declared.lookup)
    if is_known and workspace.named("action", declared.lookup.partition(".")[0]).kind != "search":
        at.error(f"`lookup` takes a search, and {declared.lookup} is not one.")
    elif search and declared.table not in (None, search.table):
        at.error(f"{search.name} finds records of {search.table}, not of {declared.table}.")


def _check_limits(name: str, declared: Input, report: Report) -> None:
    mistakes_before = len(report.problems)
    for key in ("min", "max", "options"):
        if getattr(declared, key) is not None and declared.base_type not in SCALARS:
            report.at(key).error(f"`{key}` is for single values. Put it on a field of the type.")
    if declared.base_type in SCALARS:
        _check_bounds(declared, report)
        _check_options(declared, report.at("options"))
    if declared.default is not None and len(report.problems) == mistakes_before:
        with report.at("default").catching():
            convert(declared, declared.default, name)


def _check_bounds(declared: Input, report: Report) -> None:
    bound = Input(type="integer" if declared.base_type == "string" else declared.base_type)
    if declared.min is not None:
        with report.at("min").catching():
            convert(bound, declared.min, "min")
            bound = bound.model_copy(update={"min": declared.min})
    if declared.max is not None:
        with report.at("max").catching():
            convert(bound, declared.max, "max")


def _check_options(declared: Input, report: Report) -> None:
    if declared.options == ():
        report.error("`options` is empty, so no value would pass.")
    for position, option in enumerate(declared.options or ()):
        with report.at(position).catching():
            convert(Input(type=declared.base_type), option, "options")


def _check_origins(declared: Input, before: str | None, report: Report) -> None:
    for key, origin in (("from", declared.from_), ("default_from", declared.default_from)):
        if origin is not None and not _ORIGIN.fullmatch(origin):
            report.at(key).error(
                f"`{key}` takes user.ATTRIBUTE, before.NAME or shared.NAME, not '{origin}'."
            )
        elif origin is not None and origin.startswith("before.") and before is None:
            report.at(key).error(f"'{origin}' needs a `before:` action to read from.")
    if declared.from_ and (declared.default_from or declared.default is not None):
        report.at("from").error("An input with `from` has no default: it is filled or refused.")


def _check_shared_origins(declared: Input, workspace: "Workspace", report: Report) -> None:
    for key, origin in (("from", declared.from_), ("default_from", declared.default_from)):
        name = origin.removeprefix(SHARED) if origin and origin.startswith(SHARED) else None
        known = _shared_names(workspace) if name else None
        if name and known is not None and name not in known:
            advice = suggestion(name, known) or f" Give one `share: {{{name}: FIELD}}`."
            report.at(key).error(f"No action shares '{name}'.{advice}")


def _shared_names(workspace: "Workspace") -> list[str] | None:
    """None where an action failed to load, since that one may share any name."""
    loaded: list[Any] = [each for each in workspace if each.namespace == "action"]
    if len(loaded) < len(workspace.names("action")):
        return None
    return [name for each in loaded for name in getattr(each, "share", ())]


def _check_share(definition: "ActionDefinition", report: Report) -> None:
    for name in definition.share:
        if not name.isidentifier():
            report.at(name).error(f"'{name}' cannot name a value. Use letters, digits and '_'.")


def check_approval(approval: Approval | None, workspace: "Workspace", report: Report) -> None:
    if approval is None:
        return
    for position, role in enumerate(approval.by):
        workspace.expect("role", role, report.at("by", position))
    if not approval.self_ and not approval.by:
        report.at("self").advise("With `self: false` and no `by`, only admin can approve.")


def _check_before(
    definition: "ActionDefinition", inputs: Inputs, workspace: "Workspace", report: Report
) -> None:
    if definition.before is None or not workspace.expect_action(definition.before, report):
        return
    before = workspace.actions.get(definition.before)
    offered = [each.name for each in workspace.actions.values() if each.owner == definition.before]
    if before is None and offered:
        report.error(f"`before` takes one action. Choose from: {', '.join(offered)}.")
    elif before is None and list(
        workspace.named("action", definition.before).actions_within(workspace)
    ):
        report.error(f"`before` takes one action, and {definition.before} is a set of them.")
    for name, declared in (
        before.inputs.items() if before and not definition.has_live_inputs else ()
    ):
        if declared.must_be_given and name not in inputs:
            report.error(
                f"{definition.before} needs '{name}', which is not an input of this action."
            )
    _check_for_a_circle(definition, workspace, report)


def _check_for_a_circle(
    definition: "ActionDefinition", workspace: "Workspace", report: Report
) -> None:
    chain, following = [definition.name], workspace.actions.get(definition.before or "")
    while following and following.name not in chain:
        chain.append(following.name)
        following = workspace.actions.get(following.before or "")
    if following and following.name == definition.name:
        report.error(f"`before` goes round in a circle: {' > '.join([*chain, definition.name])}.")
