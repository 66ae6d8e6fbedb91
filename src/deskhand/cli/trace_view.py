"""Prints a trace as a tree."""

import json
from collections.abc import Sequence

from rich.padding import Padding
from rich.text import Text
from rich.tree import Tree

from deskhand.cli.display import brief, counted, local_time, out, printable
from deskhand.core.context import COMMIT, MODEL, PAUSE, REHEARSAL, STAGE
from deskhand.core.values import Json
from deskhand.flows.outputs import is_text
from deskhand.flows.steps.asking import READING

_BRIEF = 200
_LONGEST_REPLY = 2_000
_RECORDS_SHOWN = 20


def show_trace(trace: Json, *, full: bool = False) -> None:
    usage = trace["usage"]
    heading = (
        f"Run {trace['run']} by {trace['user']} at {local_time(trace['started_at'])}: "
        f"{trace['status']}, {counted(usage['model_calls'], 'model call')}, "
        f"{usage['input_tokens']:,} tokens in and {usage['output_tokens']:,} out"
    )
    tree = Tree(Text(printable(heading), style="bold"))
    _add_steps(tree, trace["steps"], full)
    if trace["error"] and not any(step["error"] for step in trace["steps"]):
        tree.add(Text(printable(f"error: {trace['error']['message']}"), style="red"))
    out.print(tree)


def show_steps(steps: Sequence[Json]) -> None:
    tree = Tree("", hide_root=True)
    _add_steps(tree, list(steps), False)
    out.print(Padding.indent(tree, 6))


def _add_steps(tree: Tree, steps: list[Json], full: bool) -> None:
    for step in steps:
        _add_steps(tree.add(_label(step, full)), step["steps"], full)


def _label(step: Json, full: bool) -> Text:
    output = step["output"] or {}
    name = output.get("model") if step["kind"] == MODEL and output.get("model") else step["name"]
    label = Text(printable(f"{step['kind']} {name}"), style="cyan")
    label.append(f"  {_measures(step)}", style="dim")
    for title, text in (_whole if full or "values_withheld" in step else _in_brief)(step).items():
        label.append(printable(f"\n{title}: {text}"), style="default")
    if step["error"]:
        label.append(printable(f"\nerror: {step['error']['message']}"), style="red")
    return label


def _measures(step: Json) -> str:
    is_open = step["seconds"] is None or step["status"] == "waiting"
    measures = [step["status"] if is_open else f"{step['seconds']:.2f} s"]
    if step["input_tokens"] is not None:
        cached = (step["output"] or {}).get("cached_tokens", 0)
        measures.append(f"{step['input_tokens']:,} tokens in ({cached:,} cached)")
        measures.append(f"{step['output_tokens']:,} out")
    elif (usage := step.get("usage")) and usage["model_calls"]:
        measures.append(f"{usage['input_tokens']:,} tokens in and {usage['output_tokens']:,} out")
    return ", ".join(measures)


def _whole(step: Json) -> dict[str, str]:
    parts = {"in": step["input"], "out": step["output"]}
    return {
        title: json.dumps(value, indent=1, ensure_ascii=False)
        for title, value in parts.items()
        if value
    }


def _answer(output: Json) -> str:
    said = {key: value for key, value in output.items() if key not in ("by", "at")}
    when = f" at {local_time(output['at'])}" if "at" in output else ""
    return f"{output['by'] or 'woken'}{when}: {brief(said, _BRIEF)}"


def _reading(step: Json) -> dict[str, str]:
    """The reply is the step's input, so it is there when no record came of it."""
    reply, output = step["input"]["reply"], step["output"] or {"rows": []}
    shown = {"reply": reply if len(reply) <= _LONGEST_REPLY else f"{reply[:_LONGEST_REPLY]}…"}
    rows = [brief(row, 2 * _BRIEF) for row in output["rows"][:_RECORDS_SHOWN]]
    count = counted(len(output["rows"]), "record") + ", truncated" * bool(output.get("truncated"))
    more = ["… and more, which --full shows"] if len(rows) < len(output["rows"]) else []
    return shown | {"out": "\n".join([count, *rows, *more, *output.get("left_out", ())])}


def _model_reply(output: Json) -> dict[str, str]:
    calls = [f"{each['name']} {each['arguments']}" for each in output.get("calls", ())]
    said = {"reasoning": output.get("reasoning"), "out": " ".join([output["text"], *calls])}
    return {title: brief({"message": text}, 2 * _BRIEF) for title, text in said.items() if text}


def _in_brief(step: Json) -> dict[str, str]:
    output = step["output"]
    if step["kind"] == READING and step["input"]:
        return _reading(step)
    if step["kind"] == PAUSE:
        asked = {"in": brief({"message": step["input"]["text"]}, 2 * _BRIEF)}
        return asked | ({"out": _answer(output)} if output else {})
    if step["kind"] in (COMMIT, REHEARSAL) and output and "held" in output:
        return {"out": "held for approval, and nothing was changed"}
    if step["kind"] == REHEARSAL:
        return {"out": "it may start"} if output else {}
    if step["kind"] == COMMIT:
        return {"out": brief(output["receipts"], _BRIEF)} if output else {}
    if step["kind"] == MODEL:
        return _model_reply(output) if output else {}
    shown = {} if step["kind"] == STAGE else {"in": brief(step["input"], 2 * _BRIEF)}
    if is_text(output):
        shown["out"] = brief({"message": output["text"]}, _LONGEST_REPLY)
    elif output and isinstance(output.get("rows"), list):
        truncated = ", truncated" if output.get("truncated") else ""
        noun = "record" if "reply" in output else "row"
        shown["out"] = counted(len(output["rows"]), noun) + truncated
    elif output:
        shown["out"] = brief(
            {"message": output["text"]} if "calls" in output and "text" in output else output,
            _BRIEF,
        )
    return shown
