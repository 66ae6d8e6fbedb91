"""Prints a field analysis, a training's candidates and a list of models, for people."""

import json
from collections.abc import Sequence

from deskhand.cli.display import local_time, out, printable, show_rows
from deskhand.cli.options import Options
from deskhand.cli.result_view import show_result
from deskhand.core.values import Json
from deskhand.runs.result import Result

_HEADLINES = ("state", "accuracy", "brier_score", "mean_absolute_error", "r2", "trained_at")
_FIELDS_NAMED = 3


def show_outcome(options: Options, name: str, result: Result) -> None:
    output = result.output
    if "candidates" in output:
        _show_training(options, name, output)
    elif isinstance(output.get("models"), list):
        show_rows([_headlines(each) | {"stale": each["stale"]} for each in output["models"]])
    elif "task" in output:
        _say(f"{output['task'].capitalize()}, on {output['rows']:,} rows.")
        show_rows(output["fields"], most=None)
    else:
        show_result(result)


def _show_training(options: Options, name: str, report: Json) -> None:
    _say(f"{report['task'].capitalize()}, on {report['rows']:,} rows.")
    show_rows(list(map(_headlines, report["candidates"])))
    _show_quality(report["quality"], report["warnings"])
    if report["activated"]:
        _say(f"{name} now uses the candidate `{report['activated']}`.")
        return
    chosen = json.dumps({"candidate": report["best"]})
    _say(f"The best is `{report['best']}`. To use it:")
    _say(f"  {options.command('call', f'{name}.activate', '--input', chosen)}")


def _show_quality(quality: Json, warnings: Sequence[str]) -> None:
    _say(f"The training data is rated {quality['rating']}.")
    for sentence in dict.fromkeys([*quality["reasons"], *warnings]):
        _say(f"  {'Warning: ' * (sentence in warnings)}{sentence}")


def _headlines(model: Json) -> Json:
    weighty = [each["field"] for each in model["importance"] if each["importance"] > 0]
    shown = {key: model[key] for key in _HEADLINES if key in model}
    shown |= {"trained_at": local_time(shown["trained_at"])} if "trained_at" in shown else {}
    return {"name": model["name"], **shown, "rests most on": ", ".join(weighty[:_FIELDS_NAMED])}


def _say(text: str) -> None:
    out.print(printable(text), soft_wrap=True)
