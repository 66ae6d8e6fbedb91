"""A scripted model makes each task's reference calls through the agent, one for each message."""

from benchmarks.retail import expected
from benchmarks.retail.shop import Shop
from deskhand import Deskhand
from deskhand.testing import ScriptedModel, call, say


def replay(shop: Shop, tasks: list[dict]) -> dict[str, list[str]]:
    """For each task's id, what did not go as expected."""
    turns = [
        turn
        for task in tasks
        for action in _actions(task)
        for turn in (call(action["name"], _input(action)), say("Done."))
    ]
    with ScriptedModel(*turns) as model, Deskhand.open(shop.folder, model=model) as desk:
        return {task["id"]: _faults(desk, shop, _actions(task)) for task in tasks}


def _actions(task: dict) -> list[dict]:
    return task["evaluation_criteria"]["actions"]


def _input(action: dict) -> dict:
    """Deskhand keeps the names that begin with `user_` for the caller's own values."""
    given = action["arguments"].items()
    return {"customer_id" if name == "user_id" else name: value for name, value in given}


def _faults(desk: Deskhand, shop: Shop, actions: list[dict]) -> list[str]:
    shop.reset()
    records, accepted = expected.after(shop.records_at_first(), actions)
    faults = []
    for position, action in enumerate(actions):
        [made] = desk.ask("Go on.", agent="Support").output["calls"]
        is_done = made["status"] == "done"
        if is_done != accepted.get(position, is_done):
            faults.append(f"{action['name']} ended as {made['status']}")
    return faults + [f"{key} differs" for key in expected.differences(records, shop.records_now())]
