"""Puts staff's requests to the embedded model, and judges each by its outcome.

    python -m benchmarks.staff_requests SHARED [--tuning]
    python -m benchmarks.staff_requests SHARED --peers PYTHON [--peer-sample N]
    python -m benchmarks.staff_requests SHARED [--tuning] --prove

SHARED holds `workspaces/chinook` and `data/chinook`. The other workspace is the demo company, made
afresh for today. The requests are `deskhand eval` cases, model-written and model-labelled: 104 in
`reported/` and 160 in `tuning/`, spread evenly over eight tags. A fifth of them are also tagged
`write`, and some `write mentioned`.

A case is right if the rows shown and the rows changed fit one of its fair readings, whichever
action was used. Its user gives a missing value, picks a name and confirms a write, each only if
asked. Where a write is only mentioned, the user also confirms, so that proposing it counts as an
unasked write. An out-of-scope request is right if nothing is shown, cited or changed. No reply's
wording is judged.

With --peers, a Pydantic AI agent and a LangGraph agent then get a sample of the same cases, on the
same engine and before the same judge. PYTHON is that of an environment with `benchmarks/peers.txt`.
The modules in `peers/` say what they are given. Tokens include the cached ones. Seconds leave out
the judging, and include loading the model, indexing names and the first reading of each fixed
prompt. Deskhand keeps those prompts on disk between runs and the peers do not, so compare the
medians too.

The demo's dates are counted back from the day of the run, so a run must not cross midnight in UTC.
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.staff_requests import proving, scores, workspaces
from benchmarks.staff_requests.peers.gateway import Gateway
from benchmarks.staff_requests.peers.side import PEERS, played, started
from deskhand import Deskhand
from deskhand.core.loader import LiveWorkspace
from deskhand.evals.report import CaseResult, EvalReport
from deskhand.llm.alias import models_for
from deskhand.llm.embedded.client import EmbeddedClient
from deskhand.llm.messages import Client

Places = dict[Path, Path]
"""Each workspace's folder, with the file of its cases."""
OnCase = Callable[[CaseResult], None]


def main() -> None:
    arguments = _arguments()
    with tempfile.TemporaryDirectory() as root:
        places: Places = {}
        for name in arguments.workspaces:
            workspaces.build(name, Path(root, name), arguments.shared)
            places[Path(root, name)] = workspaces.cases_file(name, tuning=arguments.tuning)
        if arguments.each_tag:
            places = workspaces.sampled(places, arguments.each_tag)
        if arguments.prove:
            _prove(places)
        else:
            _measure(places, arguments)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, names = parser.add_argument, workspaces.NAMES
    add("shared", type=Path)
    add("--tuning", action="store_true", help="play the tuning cases, and say why each fails")
    add("--prove", action="store_true", help="check the labels, with no language model")
    add("--peers", metavar="PYTHON", help="also play the peers, in this environment")
    add("--sides", nargs="+", choices=("deskhand", *PEERS), help="play only these")
    add("--workspaces", nargs="+", choices=names, default=names, help="play only these")
    add("--tag", help="play only the cases with this tag")
    add("--each-tag", type=int, metavar="N", help="play a seeded sample, with N cases of each tag")
    add("--peer-sample", type=int, default=3, metavar="N", help="the same, for the peers alone")
    add("--json", type=Path, metavar="FILE", help="keep each side's report, with Deskhand's traces")
    arguments = parser.parse_args()
    arguments.sides = arguments.sides or ["deskhand", *(PEERS if arguments.peers else ())]
    if set(arguments.sides) & set(PEERS) and not Path(arguments.peers or "").is_file():
        parser.error("a peer needs --peers, with the path of its Python")
    return arguments


def _prove(places: Places) -> None:
    faults, count = [], 0
    for folder, cases in places.items():
        with workspaces.opened(folder, cases) as (bench, entries):
            faults += proving.faults(bench, entries)
            count += len(entries)
    if faults:
        raise SystemExit("\n".join(faults))
    print(f"All {count} labels hold.")


def _measure(places: Places, arguments: argparse.Namespace) -> None:
    played: dict[str, list[CaseResult]] = {}
    client = _embedded_model(next(iter(places))) if arguments.peers else None
    for_peers = workspaces.sampled(places, arguments.peer_sample) if client else {}
    for side in arguments.sides:
        on_case = partial(scores.print_case, side, with_causes=arguments.tuning)
        if side == "deskhand":
            played[side] = _on_deskhand(places, arguments.tag, on_case)
        else:
            python, tag = arguments.peers, arguments.tag
            played[side] = _on_a_peer(side, python, client, for_peers, tag, on_case)
        scores.print_totals({side: played[side]})
        if arguments.json:
            reports = {name: EvalReport(each).to_json(traces=True) for name, each in played.items()}
            arguments.json.write_text(json.dumps(reports, indent=1, default=str))
    if len(played) > 1:
        scores.print_totals(_on_the_same_cases(played))


def _on_the_same_cases(played: dict[str, list[CaseResult]]) -> dict[str, list[CaseResult]]:
    common = set.intersection(*({case.name for case in cases} for cases in played.values()))
    return {side: [c for c in cases if c.name in common] for side, cases in played.items()}


def _embedded_model(folder: Path) -> Client:
    model = models_for(LiveWorkspace(folder).current(), "standard")[0]
    if model.provider != "embedded":
        raise SystemExit(f"The peers run only on the embedded model, and not on {model.label}.")
    return EmbeddedClient(model, folder)


def _on_deskhand(places: Places, tag: str | None, on_case: OnCase) -> list[CaseResult]:
    results: list[CaseResult] = []
    for folder, cases in places.items():
        with Deskhand.open(folder) as desk:
            results += desk.evaluate(cases, only=tag or (), on_case=on_case).cases
    return results


def _on_a_peer(
    name: str, python: str, client: Client, places: Places, tag: str | None, on_case: OnCase
) -> list[CaseResult]:
    results, gateway = [], Gateway(client)
    with started(name, python, gateway) as peer:
        for folder, cases in places.items():
            with workspaces.opened(folder, cases) as (bench, entries):
                picked = [each for each in entries if tag in (None, *each.tags)]
                if not picked:
                    raise SystemExit(f"No case in {cases} has the tag {tag}.")
                for result in played(bench, picked, peer, gateway):
                    on_case(result)
                    results.append(result)
    return results


if __name__ == "__main__":
    main()
