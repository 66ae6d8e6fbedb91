"""Whether a trial passed, and pass^k over all of them."""

from collections import defaultdict
from dataclasses import asdict
from math import comb
from statistics import mean

from benchmarks.retail import expected
from benchmarks.retail.conversation import Conversation, converse, output_of
from benchmarks.retail.shop import Shop
from deskhand import Deskhand

RULES = {"passed": "By each task's reward_basis", "passed_unjudged": "By DB and COMMUNICATE"}


def trial(desk: Deskhand, shop: Shop, task: dict) -> dict:
    shop.reset()
    talk, criteria = converse(desk, task), task["evaluation_criteria"]
    records, _ = expected.after(shop.records_at_first(), criteria["actions"])
    to_judge = [] if talk.cut_off else criteria.get("nl_assertions") or []
    faults = {
        "DB": expected.differences(records, shop.records_now()),
        "COMMUNICATE": [e for e in criteria.get("communicate_info") or [] if not _told(talk, e)],
        "NL_ASSERTION": [each for each in to_judge if not _is_met(desk, talk, each)],
    }
    bases = {"passed": criteria["reward_basis"], "passed_unjudged": ["DB", "COMMUNICATE"]}
    verdicts = {
        rule: not talk.cut_off and not any(faults[check] for check in basis)
        for rule, basis in bases.items()
    }
    return {"task": task["id"], **verdicts, "faults": faults, **asdict(talk)}


def pass_hat(trials: list[dict], rule: str, k: int) -> float:
    """The chance that k trials of a task all pass, as a mean over the tasks."""
    by_task = defaultdict(list)
    for each in trials:
        by_task[each["task"]].append(each[rule])
    return mean(comb(sum(passes), k) / comb(len(passes), k) for passes in by_task.values())


def _told(talk: Conversation, words: str) -> bool:
    replies = (text for speaker, text in talk.said if speaker == "agent")
    return any(words.lower() in reply.lower().replace(",", "") for reply in replies)


def _is_met(desk: Deskhand, talk: Conversation, expectation: str) -> bool:
    chat = "\n".join(f"{speaker}: {text}" for speaker, text in talk.said)
    return output_of(desk.call("Judge", {"chat": chat, "expectation": expectation}))["met"]
