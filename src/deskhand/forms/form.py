"""The `form` kind."""

from typing import Any

from pydantic import Field

from deskhand.core.context import Caller
from deskhand.core.declarations import expanded
from deskhand.core.definition import ActionDefinition, Definition
from deskhand.core.problems import Report
from deskhand.core.settings import Many, Settings
from deskhand.core.types import Input, Inputs, open_to_callers
from deskhand.core.workspace import Workspace

MAX_LINES = 40
LOOKS = frozenset({"label", "description", "lines", "default"})
"""What a form may change in an input of its action."""


class FormField(Input):
    """A field of the form's own, or how it shows an input of its action."""

    required: bool = False
    """Whether a field of the form's own must be filled in before the form is sent."""
    label: str | None = None
    """What people see in place of its name."""
    lines: int | None = Field(None, ge=2, le=MAX_LINES)
    """For text of several lines: the height of its box."""


class Section(Settings):
    """Fields that belong together."""

    title: str = ""
    """Its heading."""
    description: str = ""
    """A sentence beneath the heading."""
    fields: Many[str]
    """The names of its fields, in order."""
    across: bool = False
    """Whether they stand side by side, as far as there is room."""


class Button(Settings):
    """Sends some fields to an agent, a prompt or a prediction, and fills others from its result."""

    label: str | None = None
    """What people see in place of its name."""
    call: str
    """An `agent`, `external_agent`, `prompt`, `documents`, `predictor` or `anomaly`."""
    send: Many[str] = ()
    """Fields that go to the inputs of the same names."""
    with_: dict[str, Any] = Field({}, alias="with")
    """Its other inputs, as templates over the fields."""
    fill: dict[str, str] = Field(min_length=1)
    """By field, the output that fills it, such as `text` or `probabilities.late`."""

    @property
    def templates(self) -> dict[str, Any]:
        return {name: f"${{{name}}}" for name in self.send} | self.with_


class Form(Definition):
    """Lays out fields and AI buttons. It grants nothing: people get the form where they may call
    its action, and each button where they may call that button's."""

    namespace = "form"
    name_pattern = ActionDefinition.name_pattern

    title: str | None = None
    """What people see in place of its name."""
    action: str | None = None
    """The action that it is sent to, whose inputs are fields of the form."""
    with_: dict[str, Any] = Field({}, alias="with")
    """Inputs of the action that are no fields, as templates over the fields."""
    submit: str | None = None
    """The words on the button that sends it."""
    fields: dict[str, FormField] = {}
    """Its own fields, declared like inputs but optional by default. For an input of the action:
    another `label`, `description`, `lines` or `default`."""
    sections: Many[Section] = ()
    """The fields to show, in groups. Without them it shows all."""
    buttons: dict[str, Button] = {}
    """Its AI buttons, by name. Each stands beneath the last section that it reads."""

    def inherited(self, inputs: Inputs) -> Inputs:
        """Those of its action's inputs that people fill in themselves."""
        return {n: each for n, each in open_to_callers(inputs).items() if n not in self.with_}

    def every_field(self, inputs: Inputs, workspace: Workspace) -> Inputs:
        inherited = self.inherited(inputs)
        own = {name: each for name, each in self.fields.items() if name not in inherited}
        restyled = {name: self._restyled(name, each) for name, each in inherited.items()}
        return {**expanded(own, workspace), **restyled}

    def _restyled(self, name: str, declared: Input) -> Input:
        if (written := self.fields.get(name)) is None:
            return declared
        changed = written.model_fields_set & {"description", "default"}
        return declared.model_copy(update={key: getattr(written, key) for key in changed})

    def check(self, workspace: Workspace, report: Report) -> None:
        from deskhand.forms.checks import check_form  # It imports this module.

        check_form(self, workspace, report)

    def check_live(self, caller: Caller, report: Report) -> None:
        from deskhand.forms.checks import check_against_live_inputs

        check_against_live_inputs(self, caller, report)
