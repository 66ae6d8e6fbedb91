"""Values that one action passes to later ones, with no model in between."""

import asyncio
import logging
from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import Any

from deskhand.core.action import Action
from deskhand.core.context import NOTE, Context
from deskhand.core.errors import Refused
from deskhand.core.share import SHARED
from deskhand.core.values import Json, plain
from deskhand.core.words import as_spelt_in
from deskhand.runs.shared_values import Shared, SharedValues

logger = logging.getLogger("deskhand")


async def shared_value(context: Context, name: str) -> Any:
    """What was last shared under this name, or None. It is a step, so a replay gets the same."""
    return (await _read(context, name)).value


async def with_shared(
    context: Context, action: Action, given: Json, among: Collection[str]
) -> Json:
    """`given`, with those of the inputs in `among` that read a shared value."""
    complete = dict(given)
    for name, declared in action.inputs.items():
        origin = declared.from_ or declared.default_from or ""
        if name in given or name not in among or not origin.startswith(SHARED):
            continue
        found = await _read(context, origin.removeprefix(SHARED))
        if found.value is not None:
            complete[name] = found.value
        elif declared.from_ or (declared.required and declared.default is None):
            raise _missing(context, action, origin, found, None if declared.from_ else name)
    return complete


async def share(context: Context, action: Action, output: Json) -> None:
    if not action.share:
        return
    try:
        values = values_to_share(action, output)
    except Refused as error:
        await share_nothing(context, action, error.message)
        # A failure would invite the caller to repeat a write that has been committed.
        if not await context.receipts():
            raise
        logger.warning("%s What it wrote stays.", error.message)
    else:
        masked = context.workspace.secrets().mask(plain(values))
        await _keep(context, action, {name: Shared(masked[name]) for name in values})


async def share_nothing(context: Context, action: Action, trouble: str | None = None) -> None:
    """Else a later action would go on with an older value, such as the previous customer."""
    if action.share:
        await _keep(context, action, dict.fromkeys(action.share, Shared(trouble=trouble)))


async def forget(context: Context, action: Action) -> None:
    """`share_nothing` for a call that has not begun. It is a step, so no replay does it again."""

    async def cleared(step: Context) -> Json:
        await share_nothing(step, action)
        return {}

    if action.share:
        await context.step(NOTE, "forgetting", {}, cleared)


def values_to_share(action: Action, output: Json) -> Json:
    return {name: _value(action, name, each.field, output) for name, each in action.share.items()}


def _value(action: Action, name: str, field: str, output: Json) -> Any:
    is_only_rows = output.keys() == {"rows", "truncated"}
    named = output.get("outputs") if action.kind == "agent" else None
    for holder in (named, None if is_only_rows else output):
        if isinstance(holder, Mapping) and (spelt := as_spelt_in(holder, field)):
            return holder[spelt]
    rows = output.get("rows")
    if not isinstance(rows, list):
        return None
    if len(rows) > 1 or output.get("truncated"):
        gave = "rows that were cut short" if output.get("truncated") else f"{len(rows):,} rows"
        raise Refused(
            f"{action.name} gave {gave}, and can share {field} as '{name}' only from one row.",
            code="too_many_rows",
        )
    row = rows[0] if rows and isinstance(rows[0], Mapping) else {}
    return row.get(as_spelt_in(row, field))


async def _keep(context: Context, action: Action, values: Mapping[str, Shared]) -> None:
    for name, each in values.items():
        lasts = each.value is None or action.share[name].lasts == "conversation"
        keep = SharedValues(context).keep
        await asyncio.to_thread(keep, context.path, name, each, outlasts_run=lasts)


async def _read(context: Context, name: str) -> Shared:
    async def latest(step: Context) -> Json:
        return asdict(await asyncio.to_thread(SharedValues(step).latest, name))

    return Shared(**await context.step(NOTE, SHARED + name, {}, latest))


def _missing(
    context: Context, action: Action, origin: str, found: Shared, or_give: str | None
) -> Refused:
    sharers = [
        each.name
        for each in context.workspace.actions.values()
        if origin.removeprefix(SHARED) in each.share and each.granted_to(context.principal)
    ]
    sentences = [
        f"{action.name} needs {origin}, and there is none.",
        found.trouble,
        f"It is shared by {' or '.join(sharers)}, which must run first."
        if sharers
        else f"No action that {context.principal.name} may use shares it.",
        or_give and f"Or give '{or_give}'.",
    ]
    return Refused(" ".join(filter(None, sentences)), code="missing_value")
