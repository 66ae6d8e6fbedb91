"""A form as one person gets it: with the fields and the buttons that their rights allow."""

from collections.abc import Iterator
from functools import cached_property

from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.conversion import convert_all, convert_callers_part
from deskhand.core.errors import InputError, shortened
from deskhand.core.files import ATTACHED_FILE
from deskhand.core.types import Inputs
from deskhand.core.values import Json, plain
from deskhand.forms.form import Button, Form
from deskhand.forms.values import fields_in, filled_in


class Offer:
    def __init__(self, caller: Caller, form: Form, *, is_designed: bool) -> None:
        self.caller, self.form, self.is_designed = caller, form, is_designed
        self.action = self._offered(form.action) if form.action else None

    @classmethod
    def of_action(cls, caller: Caller, name: str) -> "Offer":
        form = Form.model_construct(kind="form", name=name, action=name)
        return cls(caller, form, is_designed=False)

    @property
    def is_usable(self) -> bool:
        return self.action is not None if self.form.action else bool(self.buttons)

    @cached_property
    def fields(self) -> Inputs:
        every = self.form.every_field(self._inputs, self.caller.workspace)
        placed = [name for section in self.form.sections for name in section.fields]
        return {name: every[name] for name in placed or every if name in every}

    @cached_property
    def buttons(self) -> dict[str, tuple[Button, Action]]:
        written = self.form.buttons.items()
        return {name: (it, action) for name, it in written if (action := self._offered(it.call))}

    def button(self, name: str) -> tuple[Button, Action]:
        if name not in self.buttons:
            raise InputError(f"{self.form.name} has no button {shortened(name)}.", code="not_found")
        return self.buttons[name]

    def submission(self, values: Json) -> tuple[str, Json]:
        """The action to call, and its input."""
        if self.action is None:
            raise InputError(f"{self.form.name} has no action to be sent to.")
        if not self.is_designed:
            return self.action.name, values
        typed = convert_callers_part(self.fields, values)
        same = {name: typed[name] for name in self.form.inherited(self._inputs) if name in typed}
        return self.action.name, plain(same) | self._input(self.action, self.form.with_, typed)

    def press(self, name: str, values: Json) -> tuple[str, Json]:
        """Like `submission`. Only the fields that the button reads are looked at."""
        button, action = self.button(name)
        read = {
            field: self.fields[field].model_copy(update={"required": False})
            for field in self.read_by(button)
        }
        typed = convert_all(read, {field: values[field] for field in read if field in values})
        takes = {name: it for name, it in button.templates.items() if name in action.inputs}
        return action.name, self._input(action, takes, typed)

    def read_by(self, button: Button) -> list[str]:
        return [name for name in fields_in(button.templates) if name in self.fields]

    def filled_by(self, button: Button) -> dict[str, str]:
        return {name: path for name, path in button.fill.items() if name in self.fields}

    @property
    def _inputs(self) -> Inputs:
        return self.action.inputs if self.action else {}

    def _input(self, action: Action, templates: Json, typed: Json) -> Json:
        given = filled_in(templates, typed, self.fields)
        for name, template in templates.items():
            if name not in given and name in action.inputs and action.inputs[name].must_be_given:
                labels = (f"'{self._label(field)}'" for field in fields_in(template))
                raise InputError(f"Fill in {' or '.join(labels)} first.")
        return given

    def _label(self, name: str) -> str:
        written = self.form.fields.get(name)
        return (written and written.label) or name.replace("_", " ").capitalize()

    def _offered(self, name: str) -> Action | None:
        action = self.caller.workspace.actions.get(name)
        return action.offered_to(self.caller) if action else None


def offer_named(caller: Caller, name: str, *, plain_action: bool = False) -> Offer:
    """A form that the caller may not use looks like one that does not exist."""
    if not plain_action and name in caller.workspace.names(Form.namespace):
        offer = Offer(caller, caller.workspace.get(Form, name), is_designed=True)
    else:
        offer = Offer.of_action(caller, name)
    if not offer.is_usable:
        raise InputError(f"There is no form {shortened(name)} that you may use.", code="not_found")
    return offer


def offers_to(caller: Caller) -> Iterator[Offer]:
    workspace = caller.workspace
    forms = {form.name: Offer(caller, form, is_designed=True) for form in workspace.all(Form)}
    actions = (
        Offer.of_action(caller, name)
        for name, action in workspace.actions.items()
        if name not in forms and action.owner != ATTACHED_FILE and not action.informs_only
    )
    return (offer for offer in (*forms.values(), *actions) if offer.is_usable)
