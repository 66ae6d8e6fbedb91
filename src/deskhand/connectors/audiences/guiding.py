"""What a model is told before it writes SQL for an audience."""

from collections.abc import Iterable
from dataclasses import replace

from deskhand.connectors.audiences.naming import mentions, names_of
from deskhand.connectors.audiences.seen import Seen
from deskhand.core.action import Guide
from deskhand.core.words import as_spelt_in, stems
from deskhand.data.glossary import touched
from deskhand.data.guide.sql_guide import sql_guide


def whole_guide(seen: Seen, request: str) -> Guide:
    guide = sql_guide(seen.gate, request, touched(seen.caller, request))
    return replace(
        guide,
        instructions="\n".join([guide.instructions, *_joins(seen)]),
        vocabulary=guide.vocabulary | words_of_names(seen, ["segment", "journey"]),
    )


def segment_guide(seen: Seen, request: str) -> Guide:
    """The model does not read the segment's name, or it would look for a column that holds it."""
    said = mentions(request, seen.segments)
    if not said:
        # It has no claim on a request that names no segment, whatever its tables know.
        return replace(whole_guide(seen, request), vocabulary=frozenset(), stored={})
    question = request
    for start, end in reversed(said):
        question = f"{question[:start]}{seen.customers.name}{question[end:]}"
    # Several names match no segment exactly, so the user is asked which one is meant.
    named = " or ".join(dict.fromkeys(request[start:end] for start, end in said))
    return replace(whole_guide(seen, question), given={"segment": named}, question=question)


def words_of_names(seen: Seen, sorts: Iterable[str]) -> frozenset[str]:
    items = [each.item for sort in sorts for each in seen.all_of(sort)]
    return frozenset(stems(" ".join(name for item in items for name in names_of(item))))


def _joins(seen: Seen) -> list[str]:
    """Those that the schema does not tell, as in a warehouse without foreign keys."""
    lines = []
    for name, view in seen.behaviours.items():
        field = as_spelt_in(view.fields, seen.audience.behaviours[name].customer)
        if not any(key.columns == (field,) for key in view.shape.foreign_keys):
            lines.append(f"-- {name}.{field} refers to {seen.customers.name}.{seen.key}")
    return lines
