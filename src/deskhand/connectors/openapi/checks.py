"""What `deskhand check` says about a chosen operation."""

import re

from deskhand.connectors.openapi.offer import Offer
from deskhand.connectors.openapi.spec import listing, mapping
from deskhand.connectors.templating import scope_to_check
from deskhand.core.conversion import convert_callers_part
from deskhand.core.declaration_checks import check_approval
from deskhand.core.definition import WithInputs
from deskhand.core.errors import suggestion
from deskhand.core.problems import Report
from deskhand.core.workspace import Workspace

_ABSOLUTE = re.compile(r"https?://[^/?#@\s{}]++[^#{}]*", re.IGNORECASE)


def check_offer(offer: Offer, workspace: Workspace, report: Report) -> None:
    operation, action = offer.operation, offer.action(workspace)
    scope = scope_to_check(action.inputs)
    operation.check_reading(scope, report)
    check_approval(operation.approval, workspace, report.at("approval"))
    _check_inputs(offer, workspace, report)
    if operation.paging:
        operation.paging.check(scope, report.at("paging"), offer.entry.method, writes=offer.writes)
    for position, example in enumerate(operation.examples):
        with report.at("examples", position, "input").catching():
            convert_callers_part(action.inputs, example.input)


def check_the_way_in(offers: list[Offer], report: Report) -> None:
    for offer in offers:
        if not offer.api.url and not _ABSOLUTE.fullmatch(offer.server):
            report.error(f"{offer.spec.file} gives no whole address of a server. Say the `url`.")
        schemes = _schemes_needed(offer)
        if schemes and not (offer.api.auth or offer.api.headers):
            report.advise(f"{offer.spec.file} asks for sign-in, by {schemes}. Add `auth`.")


def _schemes_needed(offer: Offer) -> str:
    """An empty requirement says that signing in is optional."""
    ways = listing(offer.entry.own.get("security", offer.spec.root.get("security")))
    return " or ".join(" and ".join(mapping(way)) for way in ways) if all(ways) else ""


def _check_inputs(offer: Offer, workspace: Workspace, report: Report) -> None:
    """Those that the workspace changes are judged like any that it declares."""
    inputs, changed = offer.inputs(), {}
    for name, own in offer.operation.inputs.items():
        if name in inputs:
            changed[name] = inputs[name].model_copy(update={"fields": own.fields})
        else:
            hint = suggestion(name, inputs)
            report.at("inputs", name).error(f"{offer.name} has no input '{name}'.{hint}")
    declaring = WithInputs.model_construct(kind=offer.api.kind, name=offer.name, inputs=changed)
    declaring.check(workspace, report)
