"""Makes an audience's actions, and fits them to each caller."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from deskhand.connectors.audiences.catalog import FIND, OPERATIONS, SORTS, Operation, inputs_of
from deskhand.connectors.audiences.guiding import words_of_names
from deskhand.connectors.audiences.naming import matches
from deskhand.connectors.audiences.operations import find
from deskhand.connectors.audiences.seen import Seen
from deskhand.core.action import Action, Columns, Example, Guide
from deskhand.core.context import Caller, Context
from deskhand.core.errors import DefinitionError, Refused
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.data.guide.result_columns import query_columns

if TYPE_CHECKING:
    from deskhand.connectors.audiences.audience import Audience


def actions_of(audience: "Audience", workspace: Workspace) -> Iterator[Action]:
    inputs = inputs_of(audience.name)
    for operation in OPERATIONS:
        needed = {"required": not operation.may_leave_out}
        yield audience.build_action(
            workspace,
            partial(_run, audience, operation.work),
            name=f"{audience.name}.{operation.name}",
            description=operation.description,
            inputs={name: inputs[name].model_copy(update=needed) for name in operation.takes},
            outputs=operation.outputs,
            examples=tuple(each for each in audience.examples if taught_by(each) is operation),
            tailor=partial(_tailored, audience, operation),
            guide=operation.guide and partial(_guide, audience, operation.guide),
            columns=partial(_columns, audience) if operation.guide else None,
        )
    for sort in SORTS:
        yield _search(audience, sort)


def taught_by(example: Example) -> Operation | None:
    return next((each for each in OPERATIONS if {*each.takes} == example.input.keys()), None)


def _search(audience: "Audience", sort: str) -> Action:
    """It serves the lookups of the other actions, and is offered to nobody."""
    return Action(
        name=f"{audience.name}.find_{sort}",
        kind=audience.kind,
        description=f"Finds a {sort} by name.",
        inputs=FIND,
        run=partial(_run, audience, partial(find, sort)),
        administrative=True,
        tailor=lambda _caller, _action: None,
    )


async def _run(
    audience: "Audience", work: Callable[[Seen, Json], Json], context: Context, given: Json
) -> Json:
    return await asyncio.to_thread(lambda: work(Seen(audience, context), given))


def _guide(
    audience: "Audience", guide: Callable[[Seen, str], Guide], caller: Caller, request: str
) -> Guide:
    return guide(Seen(audience, caller), request)


def _columns(audience: "Audience", caller: Caller, given: Json) -> Columns | None:
    return query_columns(Seen(audience, caller).gate, str(given["sql"]))


def _tailored(
    audience: "Audience", operation: Operation, caller: Caller, action: Action
) -> Action | None:
    """Examples name only what this caller may see."""
    try:
        seen = Seen(audience, caller)
        needed = [name for name, each in action.inputs.items() if name in SORTS and each.required]
        if not all(map(seen.all_of, needed)):
            return None
        own = [each for each in action.examples if _is_usable(seen, each)]
        examples = (*own, *_built_in_examples(seen, operation))
        return replace(action, examples=examples, topics=words_of_names(seen, needed))
    except (Refused, DefinitionError):
        return None


def _is_usable(seen: Seen, example: Example) -> bool:
    def is_known(name: str, value: str) -> bool:
        if name not in SORTS:
            return seen.gate.knows_every_name(value)
        return any(
            each["exact"] for each in matches(value, seen.all_of(name), name, seen.audience.table)
        )

    return all(is_known(name, str(value)) for name, value in example.input.items())


def _built_in_examples(seen: Seen, operation: Operation) -> Iterator[Example]:
    for position, ask in enumerate(operation.asks):
        entries = {sort: seen.all_of(sort) for sort in SORTS if f"{{{sort}}}" in ask}
        if all(entries.values()):
            given = {sort: each[position % len(each)].item.name for sort, each in entries.items()}
            yield Example(ask=ask.format(**given), input=given)
