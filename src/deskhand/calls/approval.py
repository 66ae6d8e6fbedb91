"""Holds an action back until a person approves what it will do.

Both ways are one loop: work out the proposal, go ahead if it is the one that was approved, and
else ask. Each proposal is journalled, so a replay asks what was asked at first.
"""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from deskhand.calls.before import refreshed
from deskhand.calls.proposal import Proposal, digest_of
from deskhand.calls.sharing import values_to_share
from deskhand.core.action import Action
from deskhand.core.approval import Approval
from deskhand.core.context import REHEARSAL, Context
from deskhand.core.errors import DefinitionError, DeskhandError, QueryError, Rejected
from deskhand.core.pause import Approvers, Waiting
from deskhand.core.scope import CLOCK_NAMES, is_attribute
from deskhand.core.values import Json
from deskhand.data.changes import Changes
from deskhand.data.commit import Held, commit_once, commit_unless_held
from deskhand.data.condition import inputs_for, may_hold, session_on, source_for
from deskhand.data.draft import Draft
from deskhand.data.record_names import RecordNames
from deskhand.data.session import Session
from deskhand.data.table import Table
from deskhand.runs.inbox import Inbox
from deskhand.runs.state import State

Write = Callable[[Json, Changes], Json]

SECONDS_A_TRY_WAITS = 3_600
_OF_THE_BUILDER = Approval(expires=SECONDS_A_TRY_WAITS)
_IS_REAL = "This is a try, but approving does it for real."


async def get_approval(context: Context, action: Action, given: Json) -> Json:
    """The input with which the action may start."""
    is_asked_anyway = action.approval is not None and _is_the_askers_own(action.approval)
    if context.principal.tried_by and _acts_itself(action) and not is_asked_anyway:
        given = await _approved_input(_Request(context, action, _OF_THE_BUILDER, given))
    if action.approval is None:
        return given
    return await _approved_input(_Request(context, action, action.approval, given))


async def confirm_in_a_try(context: Context, name: str, what: str) -> None:
    """Before an effect that is no action's, such as a notification."""
    if builder := context.principal.tried_by:
        text = f"{_IS_REAL}\n{what}"
        asked = {"action": name, "requester": builder, "input": {}, "trying": True}
        waiting = Waiting("approval", text, details=asked, expires=_OF_THE_BUILDER.expires)
        _insist_on_a_yes(await context.pause(replace(waiting, approvers=Approvers())), name)


def _acts_itself(action: Action) -> bool:
    """An action that calls others leaves its changes to them, and a workflow to its steps."""
    return action.writes and not action.uses and action.kind not in ("agent", "workflow")


def _insist_on_a_yes(answer: Json, what: str) -> None:
    if answer["approve"] is not True:
        reason = f" The reason: {answer['text']}" if answer["text"] else ""
        raise Rejected(f"{answer['by']} rejected {what}, so it was not done.{reason}")


async def _approved_input(request: "_Request") -> Json:
    context, action, approved = request.context, request.action, None
    while True:
        found = await context.step(REHEARSAL, action.name, {}, partial(request.look, approved))
        if "held" not in found:
            break
        approved, request = await request.ask(found["held"], None), await request.renewed()
    if found["input"] != digest_of(request.given):
        raise DeskhandError(
            f"The run cannot be carried on: the input of {action.name} has changed since it was "
            "allowed to start.",
            code="run_diverged",
        )
    return request.given


async def write(context: Context, action: Action, given: Json, table: str, work: Write) -> Json:
    """Commit `work` on the source of `table`, once, and with the approval that it needs."""
    source = context.workspace.get(Table, table).source
    work = partial(_unless_it_cannot_be_shared, action, work)
    rule = action.approval or (_OF_THE_BUILDER if context.principal.tried_by else None)
    if rule is None:
        return dict(await commit_once(context, source, action.name, partial(work, given)))
    if context.principal.tried_by and not _is_the_askers_own(rule):
        await _Request(context, action, _OF_THE_BUILDER, given).preview(work, table)
    request, approved = _Request(context, action, rule, given), None
    while True:
        guarded = partial(request.write, work, approved)
        must_ask = approved is None and rule.when is None
        done = await commit_unless_held(context, source, action.name, guarded, always_held=must_ask)
        if "held" not in done:
            return dict(done["value"])
        approved, request = await request.ask(done["held"], table), await request.renewed()


def _is_the_askers_own(rule: Approval) -> bool:
    return rule.when is None and not rule.by and rule.self_


def _unless_it_cannot_be_shared(action: Action, work: Write, given: Json, changes: Changes) -> Json:
    """Inside the transaction, where the error still undoes the write."""
    output = work(given, changes)
    values_to_share(action, output)
    return output


def _unreserved(by_input: Mapping[str, Any]) -> Json:
    """Another system names its inputs as it likes, and none may pass for the user or the clock."""
    return {n: v for n, v in by_input.items() if not is_attribute(n) and n not in CLOCK_NAMES}


@dataclass(frozen=True)
class _Request:
    context: Context
    action: Action
    rule: Approval
    given: Json

    @property
    def _approvers(self) -> Approvers:
        return Approvers(self.rule.by, self.rule.self_)

    async def ask(self, proposal: Json, table: str | None) -> str:
        """The digest of the proposal, once it is approved."""
        waiting = Waiting(
            "approval",
            proposal["text"],
            table=table,
            details=proposal["details"],
            approvers=self._approvers,
            expires=self.rule.expires,
        )
        if self.context.principal.tried_by and _is_the_askers_own(self.rule):
            details = waiting.details | {"trying": True}
            waiting = replace(waiting, text=f"{_IS_REAL}\n{waiting.text}", details=details)
        _insist_on_a_yes(await self.context.pause(waiting), self.action.name)
        return str(proposal["digest"])

    async def preview(self, work: Write, table: str) -> None:
        """Asks about the changes, and commits nothing."""
        source, held = (
            self.context.workspace.get(Table, table).source,
            partial(self.write, work, None),
        )
        done = await commit_unless_held(
            self.context, source, self.action.name, held, always_held=True
        )
        await self.ask(done["held"], table)

    async def renewed(self) -> "_Request":
        return replace(self, given=await refreshed(self.context, self.action, self.given))

    async def look(self, approved: str | None, step: Context) -> Json:
        try:
            await asyncio.to_thread(self._look, approved)
        except Held as held:
            return {"held": held.proposal}
        return {"input": digest_of(self.given)}

    def write(self, work: Write, approved: str | None, changes: Changes) -> Json:
        """`when` is tested in the write's own transaction, so nothing can change in between."""
        if approved is None and not self._is_needed(changes.session):
            return work(self.given, changes)
        changes.draft = Draft(changes.session)
        output = work(self.given, changes)
        self._hold_unless(approved, RecordNames(self.context, changes.session), changes.draft)
        return output

    def _look(self, approved: str | None) -> None:
        if approved is None and self.rule.when is not None:
            source = source_for(self.context.workspace, self.action, self.rule.when)
            with session_on(self.context, source) as session:
                if not self._is_needed(session):
                    return
        self._hold_unless(approved, RecordNames(self.context), None)

    def _hold_unless(self, approved: str | None, names: RecordNames, draft: Draft | None) -> None:
        proposal = Proposal(self.context, self.action, self.given, names, draft)
        if approved is None or proposal.digest != approved:
            again, alike = approved is not None, self._alike_runs()
            raise Held(proposal.to_json(self._approvers, again=again, alike=alike))

    def _alike_runs(self) -> list[str]:
        """A corrected request leaves the first one waiting, and both could be approved."""
        context = self.context
        if context.conversation is None:
            return []
        others = Inbox(context.services[State], context.principal).waiting_in(context.conversation)
        return [each["run"] for each in others if each["waiting"].get("action") == self.action.name]

    def _is_needed(self, session: Session) -> bool:
        if self.rule.when is None:
            return True
        declared = _unreserved(inputs_for(self.context.workspace, self.action))
        try:
            return may_hold(session, self.rule.when, _unreserved(self.given), declared)
        except QueryError as error:
            # The condition sees whole tables, so its error may name what the caller cannot see.
            is_admin = self.context.principal.is_admin
            cause = error.message if is_admin else "`deskhand check` may say why."
            raise DefinitionError(
                f"The approval's `when` of {self.action.name} failed, so nothing was done. {cause}",
                code="invalid_rule",
            ) from None
