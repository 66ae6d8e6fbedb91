"""The retail domain of Sierra's tau2-bench, as a Deskhand workspace.

    python -m benchmarks.retail replay DATA
    python -m benchmarks.retail run DATA --agent PROVIDER:ID --customer PROVIDER:ID --trials 4

DATA holds the folder `tau2_retail`, with db.json, policy.md, tasks.json and split_tasks.json.
"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.retail.replay import replay
from benchmarks.retail.scoring import RULES, pass_hat, trial
from benchmarks.retail.shop import Shop
from deskhand import Deskhand, DeskhandError


def main() -> None:
    arguments = _arguments()
    data, customer = arguments.data / "tau2_retail", arguments.customer or arguments.agent
    models = {"agent": arguments.agent, "customer": customer, "judge": arguments.judge or customer}
    with tempfile.TemporaryDirectory() as scratch:
        shop = Shop(data, arguments.keep or Path(scratch))
        tasks = _chosen(shop.tasks, arguments.only or _split(data, arguments.split))
        shop.build(models)
        if arguments.command == "replay":
            _report_replay(replay(shop, tasks))
        else:
            log = arguments.log or Path(scratch, "trials.jsonl")
            _report(_run(shop, tasks, arguments.trials, models, log), arguments.trials)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=["replay", "run"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--agent", default="embedded", help="the model under test")
    parser.add_argument("--customer", help="the model that plays the user; else the agent's")
    parser.add_argument("--judge", help="the model that reads the chats; else the customer's")
    parser.add_argument("--trials", type=int, default=1, help="how often each task is tried")
    parser.add_argument("--split", choices=["base", "train", "test"], default="base")
    parser.add_argument("--only", nargs="+", help="the ids of the tasks, in place of a split")
    parser.add_argument("--log", type=Path, help="a file of trials, which a later run carries on")
    parser.add_argument("--keep", type=Path, help="a new folder for the workspace and its traces")
    arguments = parser.parse_args()
    if not (arguments.data / "tau2_retail").is_dir():
        parser.error(f"{arguments.data} has no folder tau2_retail.")
    if arguments.keep and arguments.keep.exists():
        parser.error(f"{arguments.keep} exists already.")
    if arguments.trials < 1:
        parser.error("--trials must be at least 1.")
    return arguments


def _split(data: Path, name: str) -> list[str]:
    return json.loads((data / "split_tasks.json").read_bytes())[name]


def _chosen(tasks: list[dict], ids: list[str]) -> list[dict]:
    if unknown := set(ids) - {task["id"] for task in tasks}:
        raise SystemExit(f"There is no task {min(unknown)}.")
    return [task for task in tasks if task["id"] in ids]


def _report_replay(faults: dict[str, list[str]]) -> None:
    wrong = {task: found for task, found in faults.items() if found}
    for task, found in wrong.items():
        print(f"Task {task}: {'; '.join(found)}")
    print(f"{len(faults) - len(wrong)} of {len(faults)} tasks reach the expected state.")
    raise SystemExit(bool(wrong))


def _run(shop: Shop, tasks: list[dict], repeats: int, models: dict, log: Path) -> list[dict]:
    logged = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
    if any(each["models"] != models for each in logged):
        raise SystemExit(f"{log} holds the trials of other models.")
    done = {(each["task"], each["trial"]): each for each in logged}
    wanted = {(task["id"], number): task for number in range(repeats) for task in tasks}
    with Deskhand.open(shop.folder) as desk, log.open("a") as file:
        for key in (each for each in wanted if each not in done):
            done[key] = made = {"models": models, "trial": key[1], **trial(desk, shop, wanted[key])}
            print(json.dumps(made), file=file, flush=True)
            failed = made["cut_off"] or ", ".join(c for c, found in made["faults"].items() if found)
            print(f"Task {key[0]}: {'passed' if made['passed'] else f'FAILED ({failed})'}")
    return [done[key] for key in wanted]


def _report(trials: list[dict], repeats: int) -> None:
    for rule, title in RULES.items():
        scores = (f"pass^{k} {pass_hat(trials, rule, k):.1%}" for k in range(1, repeats + 1))
        print(f"{title + ':':29}{'  '.join(scores)}")
    tokens = mean(sum(each["tokens"].values()) for each in trials)
    print(f"{len(trials)} trials, in which the agent used a mean of {tokens:,.0f} tokens.")


if __name__ == "__main__":
    try:
        main()
    except DeskhandError as error:
        raise SystemExit(error.message) from None
