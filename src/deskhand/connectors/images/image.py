"""The `image` kind."""

from collections.abc import Iterable
from functools import partial

from pydantic import Field

from deskhand.connectors.images.making import make
from deskhand.connectors.images.operations import OFFERS, OUTPUTS
from deskhand.connectors.images.ordering import EDITS, painter_for, ways_of
from deskhand.core.action import Action
from deskhand.core.context import Context
from deskhand.core.definition import ActionDefinition
from deskhand.core.errors import InputError
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Inputs
from deskhand.core.values import Json
from deskhand.core.workspace import Workspace
from deskhand.llm.images.families import SIZE, WAYS, family_of
from deskhand.llm.images.painter import Painter
from deskhand.llm.images.request import Operation, Quality
from deskhand.llm.images.sizes import size_in
from deskhand.llm.model import Model
from deskhand.llm.sending import Sending


class Image(ActionDefinition):
    """Makes and edits images with hosted models, and keeps them as artifacts. It offers
    `NAME.text_to_image`, `NAME.inpaint`, `NAME.outpaint`, `NAME.variation` and
    `NAME.remove_background`. `examples` and `share` are for the first that it offers."""

    model: Many[str] = Field(min_length=1)
    """One or several image models, of `openai` or `bedrock`. A call goes to the first that can do
    what it asks."""
    operations: Many[Operation] = ()
    """The operations to offer. By default, all that its models have."""
    size: str = "1024x1024"
    """The size of a new image, where a call gives none."""
    quality: Quality | None = None
    """Higher is slower and costs more. By default, the provider's choice. Stability's models have
    no such setting."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"operations"}

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        return OFFERS[next(iter(self.operations or self._possible(workspace)))].inputs

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        possible = self._possible(workspace)
        offered = [each for each in self.operations or possible if each in possible]
        return [self._action(workspace, each, is_first=each == offered[0]) for each in offered]

    def _action(self, workspace: Workspace, operation: Operation, *, is_first: bool) -> Action:
        offer, ways = OFFERS[operation], ways_of(self._painters(workspace), operation)
        lacking = set(WAYS).difference(ways) if operation in EDITS else set()
        usual = tuple(each for each in offer.worked_examples if lacking.isdisjoint(each.input))
        return self.build_action(
            workspace,
            partial(self._run, operation),
            name=f"{self.name}.{operation}",
            description=f"{offer.description} {self.description}".strip(),
            inputs={name: each for name, each in offer.inputs.items() if name not in lacking},
            outputs=OUTPUTS,
            examples=(*self.examples, *usual) if is_first else usual,
        )

    async def _run(self, operation: Operation, context: Context, given: Json) -> Json:
        said = {
            name: each.strip() if isinstance(each, str) else each for name, each in given.items()
        }
        said = {name: each for name, each in said.items() if each}
        if "prompt" not in said and operation in ("text_to_image", *EDITS):
            raise InputError("'prompt' is blank. Say what to paint.")
        usual = {SIZE: self.size} if operation == "text_to_image" else {}
        painters = self._painters(context.workspace)
        return await make(context, painters, operation, self.quality, usual | said)

    def _painters(self, workspace: Workspace) -> list[Painter]:
        models = [workspace.get(Model, name) for name in self.model]
        return [Painter(each, family_of(each)) for each in models]

    def _possible(self, workspace: Workspace) -> list[Operation]:
        families = [each.family for each in self._painters(workspace)]
        return [name for name in OFFERS if any(each.can(name, None) for each in families)]

    def sendings(self, workspace: Workspace, action: Action) -> Iterable[Sending]:
        models = [each.model for each in self._painters(workspace)]
        yield Sending("image", models, ["What to paint, and any image that is to be changed"])

    def check(self, workspace: Workspace, report: Report) -> None:
        usable = [
            _is_image_model(workspace, name, report.at("model", position))
            for position, name in enumerate(self.model)
        ]
        if all(usable):
            super().check(workspace, report)
            self._check_operations(workspace, report)
            self._check_size(workspace, report.at("size"))

    def _check_operations(self, workspace: Workspace, report: Report) -> None:
        possible = self._possible(workspace)
        labels = " and ".join(each.model.label for each in self._painters(workspace))
        if "operations" in self.model_fields_set and not self.operations:
            report.at("operations").error("'operations' is empty. Name some, or take the key out.")
        for position, name in enumerate(self.operations):
            if name not in possible:
                report.at("operations", position).error(
                    f"{labels} cannot do {name}, only {', '.join(possible)}. "
                    "Add a model that can to `model`."
                )
        if not self.operations and (lacking := [each for each in OFFERS if each not in possible]):
            report.at("model").advise(
                f"{labels} cannot do {', '.join(lacking)}. Add a model that can, or list the "
                "`operations` that you want."
            )

    def _check_size(self, workspace: Workspace, report: Report) -> None:
        with report.catching():
            size = size_in(self.size)
            if f"{self.name}.text_to_image" in workspace.actions:
                painter = painter_for(self._painters(workspace), "text_to_image", {})
                painter.family.require_size(size, painter.model.label)


def _is_image_model(workspace: Workspace, name: str, report: Report) -> bool:
    if workspace.expect(Model.namespace, name, report):
        with report.catching():
            return bool(family_of(workspace.get(Model, name)))
    return False
