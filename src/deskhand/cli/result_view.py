"""Prints a result for people: its output, its receipts and what it waits for."""

from collections.abc import Sequence

from rich.text import Text

from deskhand.cli.display import (
    LONGEST_CELL_SHOWN,
    brief,
    counted,
    local_time,
    out,
    printable,
    show_error,
    show_note,
    show_rows,
)
from deskhand.core.values import Json, to_text
from deskhand.runs.artifacts import holds_only_images
from deskhand.runs.result import Result, receipt_in_words

_MOST_RECEIPTS_SHOWN = 10


def show_result(result: Result, *, text_was_shown: bool = False) -> None:
    _show_output(result.output, text_was_shown)
    for receipt in _merged_if_many(result.receipts):
        out.print(Text(printable(receipt_in_words(receipt)), style="green"), soft_wrap=True)
    _show_ending(result)


def _show_output(output: Json, text_was_shown: bool) -> None:
    if {"text", "tables", "calls"} <= output.keys():
        _show_answer(output, text_was_shown)
    elif output.keys() == {"text", "found", "citations"}:
        out.print(printable(output["text"]), soft_wrap=True)
        _show_citations(output["citations"])
    elif output.keys() == {"rows", "truncated"}:
        _show_table(output)
    elif output.keys() == {"text", "rows", "truncated"}:
        out.print(printable(str(output["text"])), soft_wrap=True)
    elif output.keys() == {"reply", "rows", "truncated"}:
        out.print(printable(f"{output['reply']}\n"), soft_wrap=True)
        _show_table(output)
        out.print(Text(counted(len(output["rows"]), "record"), style="dim"))
    elif holds_only_images(output):
        if "note" in output:
            show_note(str(output["note"]))
    elif output:
        out.print(printable(to_text(output)), soft_wrap=True)


def _show_answer(output: Json, text_was_shown: bool) -> None:
    if output["text"] and not text_was_shown:
        out.print(printable(output["text"]), soft_wrap=True)
    for table in output["tables"]:
        _show_table(table)
    _show_citations(output.get("citations", ()))
    for name, value in output.get("outputs", {}).items():
        out.print(printable(f"{name}: {to_text(value)}"), soft_wrap=True)


def _merged_if_many(receipts: Sequence[Json]) -> Sequence[Json]:
    """A batch has a receipt for each page."""
    if len(receipts) <= _MOST_RECEIPTS_SHOWN:
        return receipts
    merged: dict[tuple[str, str], Json] = {}
    for each in receipts:
        total = merged.setdefault((each["table"], each["operation"]), each | {"count": 0})
        total["count"] += each["count"]
        total["keys"] = total["keys"] if total["count"] == each["count"] else []
    return list(merged.values())


def _show_ending(result: Result) -> None:
    if result.waiting:
        show_waiting(result.waiting)
    elif result.status == "waiting":
        out.print(f"The run {result.run} now waits for someone else.")
    elif result.status == "running":
        out.print(f"The run {result.run} is left for a worker.")
    elif result.status != "done":
        show_error(result.error["message"] if result.error else f"The run is {result.status}.")
    elif not result.output and not result.receipts:
        show_note(f"The run {result.run} is done.")


def show_waiting(waiting: Json) -> None:
    out.print(printable(waiting["text"]), soft_wrap=True)
    if options := waiting["options"]:
        show_rows([each | {"key": "none"} if each["key"] is None else each for each in options])
    if form := waiting.get("form"):
        show_rows([_field_in_words(name, declared) for name, declared in form.items()])
    if "wake_at" in waiting and waiting["type"] != "time":
        out.print(f"Its time is up at {local_time(waiting['wake_at'])}.")
    if "expires_at" in waiting:
        out.print(f"This expires at {local_time(waiting['expires_at'])}.")


def _field_in_words(name: str, declared: Json) -> Json:
    takes = ", ".join(map(str, declared.get("options", ()))) or declared["type"]
    is_needed = declared["required"] and "default" not in declared
    takes += "" if is_needed else " (optional)"
    return {"Field": name, "Takes": takes, "Meaning": declared["description"]}


def _show_citations(citations: Sequence[Json]) -> None:
    for each in citations:
        place = [each["file"], each["page"] and f"page {each['page']}", each["section"]]
        out.print(printable(f"Source: {', '.join(filter(None, place))}"), soft_wrap=True)
        passage = brief({"message": each["passage"]}, LONGEST_CELL_SHOWN)
        out.print(Text(printable(f"  {passage}"), style="dim"), soft_wrap=True)


def _show_table(table: Json) -> None:
    show_rows(table["rows"])
    if table["truncated"]:
        out.print(Text("The result is truncated: there is more than this.", style="yellow"))
