"""Builds an agent's answer. Its tables and receipts come from actions, never from the model."""

from collections.abc import Sequence

from deskhand.agents.asking import Unread
from deskhand.agents.excerpt import is_rows
from deskhand.agents.setup import AgentSetup
from deskhand.agents.skill import laid_out
from deskhand.agents.turn import DECLINED, OUT_OF_SCOPE, RECORDS, Outcome, Turn, by_step
from deskhand.core.values import Json, plain
from deskhand.runs.artifacts import holds_only_images, images_in
from deskhand.runs.context import status_of


def bare_answer(text: str) -> Json:
    lists: Json = {key: [] for key in ("tables", "calls", "citations", "receipts", "artifacts")}
    flags = {"out_of_scope": False, "declined": False}
    return {"text": text, "scenario": None, **lists, "outputs": {}, **flags}


def answer_of(agent: AgentSetup, turn: Turn, receipts: list[Json]) -> Json:
    children = [o.output for o in turn.outcomes if o.is_delegated and not o.was_passed_back]
    scenarios = [agent.scenario, *(each["scenario"] for each in children)]
    marks = turn.messages[-1].opaque or {}
    did_nothing = all(each.was_passed_back for each in turn.outcomes)
    is_outside = did_nothing and (marks.get(DECLINED) == OUT_OF_SCOPE or bool(turn.outcomes))
    last = turn.outcomes[-1].output if turn.outcomes and turn.outcomes[-1].is_delegated else {}
    return bare_answer("\n".join([turn.messages[-1].text, *turn.remarks])) | {
        "scenario": next(filter(None, scenarios), None),
        "tables": tables_of(agent, turn),
        "calls": [call for each in turn.outcomes for call in _calls(each)],
        "citations": [citation for each in turn.outcomes for citation in _citations(each)],
        "receipts": receipts,
        "artifacts": [each for o in turn.outcomes for each in _artifacts(o)] + turn.artifacts,
        "outputs": {k: v for each in children for k, v in each["outputs"].items()} | turn.outputs,
        "out_of_scope": is_outside,
        "declined": is_outside or DECLINED in marks or bool(last.get(DECLINED)),
        **({RECORDS: records} if (records := marks.get(RECORDS) or last.get(RECORDS)) else {}),
    }


def tables_of(agent: AgentSetup, turn: Turn) -> list[Json]:
    tables: list[Json] = []
    for outcomes in by_step(turn.outcomes):
        succeeded = [each for each in outcomes if not each.error]
        for table in _tables(succeeded) if succeeded else ():
            table = table | {"truncated": True} if len(succeeded) < len(outcomes) else table
            # A revised plan may read the same again.
            if outcomes[0].step is None or _as_shown(table) not in map(_as_shown, tables):
                tables.append(table)
    return [laid_out(table, agent.layouts) for table in tables]


def _as_shown(table: Json) -> Json:
    return table | {"input": None}


def _tables(outcomes: Sequence[Outcome]) -> list[Json]:
    """The calls of a repeated step give one table."""
    action = outcomes[0].action
    if outcomes[0].is_delegated:
        return [table for each in outcomes for table in each.output["tables"]]
    if action.informs_only or action.answers_in_words or not any(o.output for o in outcomes):
        return []
    if any(holds_only_images(each.output) for each in outcomes):
        return []
    rows = [_origin(each, row) | row for each in outcomes for row in rows_in(each.output)]
    truncated = any(is_rows(each.output) and each.output.get("truncated") for each in outcomes)
    table = {"action": action.real_name, "rows": rows, "truncated": truncated}
    leads_on = len(outcomes) == 1 and (action.link or action.lists_records)
    return [table | {"input": plain(outcomes[0].with_keys)} if leads_on else table]


def rows_in(output: Json) -> list[Json]:
    return list(output["rows"]) if is_rows(output) else [output] if output else []


def _origin(outcome: Outcome, row: Json) -> Json:
    """What a row of a repeated step is about, where it does not say so itself."""
    columns, given = {name.casefold() for name in row}, outcome.as_understood
    return {name: given.get(name) for name in outcome.varying if name.casefold() not in columns}


def _calls(outcome: Outcome) -> list[Json]:
    if outcome.is_delegated:
        return list(outcome.output["calls"])
    if isinstance(outcome.error, Unread):
        return []
    call = {"action": outcome.action_name, "input": outcome.given}
    if outcome.tool and outcome.tool.writes:
        # By these an agent above knows the same write in other words.
        is_respelt = outcome.labels and outcome.with_keys
        call |= {"with_keys": outcome.with_keys} if is_respelt else {}
        call |= {"shared": outcome.shared} if outcome.shared else {}
    if outcome.error is None:
        return [call | {"status": "done"}]
    error = {"code": outcome.error.code, "message": outcome.error.message}
    return [call | {"status": status_of(outcome.error), "error": error}]


def _artifacts(outcome: Outcome) -> list[Json]:
    return list(outcome.output["artifacts"]) if outcome.is_delegated else images_in(outcome.output)


def _citations(outcome: Outcome) -> list[Json]:
    has_them = outcome.is_delegated or (not outcome.error and outcome.action.answers_in_words)
    return list(outcome.output["citations"]) if has_them else []
