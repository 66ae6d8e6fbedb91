"""Sets up a builder's try of definitions that may be unsaved."""

from collections.abc import Collection
from dataclasses import replace

from deskhand.calls.submitting import Submission
from deskhand.core.action import Action
from deskhand.core.context import Visitor
from deskhand.core.errors import DeskhandError
from deskhand.core.loader import restore_workspace
from deskhand.core.types import object_schema
from deskhand.core.values import Json, plain
from deskhand.runs.log import RunLog
from deskhand.runs.runner import Runner
from deskhand.runs.trial import Trial


class Bench:
    """Rights and credentials are the saved ones, as for any run on a snapshot."""

    def __init__(
        self, builder: Visitor, snapshot: list[Json], user: str | None, lent: Collection[str] = ()
    ) -> None:
        """The actions in `lent` are for any user. The other unsaved ones are the builder's."""
        self._runner, saved, by = (
            builder.services[Runner],
            builder.workspace,
            builder.principal.name,
        )
        self.workspace = restore_workspace(snapshot, saved)
        self.workspace.snapshot = snapshot
        unsaved = self.workspace.actions.keys() - saved.actions.keys()
        granted = sorted(unsaved if user in (None, by) else lent)
        self._trial = Trial(by, by if user is None else user, self.workspace.hash, granted)
        principal = self._trial.principal(lambda name: self._runner.caller(name).principal)
        self.caller = replace(builder, workspace=self.workspace, principal=principal)

    def submission(self, key: str | None, *, in_background: bool) -> Submission:
        self.caller.services[RunLog].keep_snapshot(self.workspace)
        return Submission(self.caller, self._runner, key, None, in_background, True, self._trial)

    def described(self, action: Action) -> Json:
        """With the inputs that the tried user has, or with why they cannot call it."""
        refusal, user = None, self.caller.principal.name
        try:
            if not action.granted_to(self.caller.principal):
                refusal = f"No saved role of {user} lists {action.name}."
            elif offered := (action := action.described_for(self.caller)).offered_to(self.caller):
                action = offered
            else:
                refusal = f"{action.name} needs tables or fields that {user} may not use."
        except DeskhandError as error:
            refusal = self.workspace.secrets().mask_message(error.message)
        return {
            "name": action.name,
            "kind": action.kind,
            "writes": action.writes,
            "input": object_schema(action.inputs),
            "examples": plain(action.examples),
            "refusal": refusal,
        }
