"""Fills a call's inputs from a workflow's data, by name, so that no model retypes them."""

from collections.abc import Mapping

from deskhand.agents.excerpt import is_rows
from deskhand.agents.referring import is_named_for
from deskhand.agents.request import Request
from deskhand.core.action import Action
from deskhand.core.types import open_to_callers
from deskhand.core.values import Json
from deskhand.core.words import name_words, stems

_ITEM = "item"


def single_values(data: Json | None) -> Json:
    """Of objects, and of tables with one row. A later step's win, and the item's over all."""
    values: Json = {}
    for name, output in sorted((data or {}).items(), key=lambda each: each[0] == _ITEM):
        if not isinstance(output, Mapping):
            values[name] = output
        elif not is_rows(dict(output)):
            values |= output
        elif len(output["rows"]) == 1 and not output.get("truncated"):
            values |= output["rows"][0]
    return values


def filled_from(values: Json, tool: Action, given: Json, pointing: Request | None) -> Json:
    """An optional input is filled only where the request points to it, as "this item" does."""
    filled = dict(given)
    for name, declared in open_to_callers(tool.inputs).items():
        is_meant = pointing and (declared.lookup or stems(name) <= pointing.subject)
        if name not in given and (declared.must_be_given or is_meant):
            alike = [each for each in values if name_words(each) == name_words(name)]
            if declared.lookup and not alike:
                alike = [each for each in values if is_named_for(each, name)]
            filled |= {name: values[alike[-1]]} if alike and values[alike[-1]] is not None else {}
    return filled
