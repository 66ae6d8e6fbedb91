"""The ten actions of an audience, as callers are told of them."""

from collections.abc import Callable
from dataclasses import dataclass

from deskhand.connectors.audiences import operations
from deskhand.connectors.audiences.guiding import segment_guide, whole_guide
from deskhand.connectors.audiences.seen import Seen
from deskhand.core.action import Guide
from deskhand.core.types import Input, Inputs
from deskhand.core.values import Json

SORTS = ("segment", "journey", "folder")
MAX_NAME = 400


@dataclass(frozen=True)
class Operation:
    work: Callable[[Seen, Json], Json]
    description: str
    takes: tuple[str, ...]
    outputs: Inputs
    asks: tuple[str, ...] = ()
    """Requests that teach it to a model. `{segment}` and the like stand for a real name."""
    may_leave_out: bool = False
    guide: Callable[[Seen, str], Guide] | None = None

    @property
    def name(self) -> str:
        return self.work.__name__


def inputs_of(audience: str) -> dict[str, Input]:
    named = {
        sort: Input(description=f"The {sort}'s name.", lookup=f"{audience}.find_{sort}")
        for sort in SORTS
    }
    return {"sql": Input(description="One SELECT statement."), **named}


def _rows(**fields: Input) -> Inputs:
    return {
        "rows": Input(type="object[]", fields=fields or None),
        "truncated": Input(type="boolean"),
    }


def _text(description: str = "", *, required: bool = True) -> Input:
    return Input(description=description, required=required)


def _number(description: str) -> Input:
    return Input(type="integer", description=description)


# An example that a workspace gives goes to the first of these that takes just its inputs.
OPERATIONS = (
    Operation(
        operations.get_segment,
        "Gives one segment's size, which is how many customers are in it, and its rules.",
        ("segment",),
        _rows(
            segment=_text(),
            customers=_number("How many are in it now."),
            folder=_text(),
            description=_text(),
            rules=_text("Its rules, in words."),
        ),
        ("How big is the {segment} segment?", "How many customers are in {segment}?"),
    ),
    Operation(
        operations.get_journey,
        "Gives one journey's stages, and how many customers stand at each.",
        ("journey",),
        _rows(
            stage=_number("From 1. The row with 0 is the whole journey."),
            name=_text(),
            customers=_number("How many are there now."),
            description=_text(),
            rules=_text("Its rules, in words."),
        ),
        ("Show the {journey} journey",),
    ),
    Operation(
        operations.get_audience,
        "Describes the whole audience, and gives its size.",
        (),
        _rows(
            audience=_text(),
            customers=_number("How many it holds."),
            description=_text(),
            table=_text("The table of customers."),
            key=_text("The field that behaviours refer to.", required=False),
            behaviours=_text("Their tables."),
            segments=_number("How many there are."),
            journeys=_number("How many there are."),
        ),
        ("Describe the audience",),
    ),
    Operation(
        operations.list_folders,
        "Lists the folders.",
        (),
        _rows(
            folder=_text(),
            parent=_text("The folder that holds it.", required=False),
            segments=_number("How many it holds itself."),
            journeys=_number("How many it holds itself."),
            description=_text(),
        ),
        ("Which folders are there?",),
    ),
    Operation(
        operations.list_folder,
        "Lists the segments and journeys: those in one folder, or all of them.",
        ("folder",),
        _rows(
            name=_text(),
            type=Input(options=SORTS),
            folder=_text(),
            description=_text(),
        ),
        ("Which segments are there?", "What is in the {folder} folder?"),
        may_leave_out=True,
    ),
    Operation(
        operations.list_attributes,
        "Lists the attributes that customers have.",
        (),
        _rows(attribute=_text(), type=_text(), description=_text()),
        ("Which attributes are there?",),
    ),
    Operation(
        operations.list_behaviours,
        "Lists the behaviours: the tables of what customers did.",
        (),
        _rows(
            behaviour=_text("Its table."),
            description=_text(),
            customer=_text("The field that holds the customer's key."),
            time=_text("The field that says when it happened.", required=False),
            fields=_text("Each with its type."),
        ),
        ("Which behaviours are there?",),
    ),
    Operation(
        operations.get_segment_sql,
        "Shows the SQL text behind a segment.",
        ("segment",),
        {"text": _text("The SQL that counts it."), **_rows(segment=_text(), sql=_text())},
        ("Show the SQL of {segment}",),
    ),
    Operation(
        operations.query,
        "Answers any other question about the whole audience, in SQL.",
        ("sql",),
        _rows(),
        guide=whole_guide,
    ),
    Operation(
        operations.query_segment,
        "Answers any other question about one segment, in SQL. The tables then hold only its "
        "customers, and what they did.",
        ("sql", "segment"),
        _rows(),
        guide=segment_guide,
    ),
)

FIND = {
    "text": Input(max=MAX_NAME),
    "only_exact": Input(type="boolean", required=False),
    "limit": Input(type="integer", required=False),
}
"""What a lookup gives to a search."""
