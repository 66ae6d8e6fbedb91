"""The `openapi` kind."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import ClassVar

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from deskhand.connectors.http.connection import Connection
from deskhand.connectors.openapi.checks import check_offer, check_the_way_in
from deskhand.connectors.openapi.offer import Offer
from deskhand.connectors.openapi.operation import OperationSetting
from deskhand.connectors.openapi.spec import YAML_SUFFIXES, Spec, read_spec
from deskhand.connectors.templating import scope_to_check
from deskhand.core.action import Action
from deskhand.core.approval import ApprovalSetting
from deskhand.core.context import Caller
from deskhand.core.declaration_checks import check_approval
from deskhand.core.definition import ACTION, ActionDefinition, Definition
from deskhand.core.errors import DefinitionError
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.workspace import Workspace
from deskhand.data.condition import rehearse

_OPERATIONS_NAMED = 30


class OpenApi(Connection, Definition):
    """Chosen operations of an OpenAPI 3.0 or 3.1 spec. Each is an action, `NAME.operation`, with
    the spec's types."""

    namespace = ACTION
    name_pattern = ActionDefinition.name_pattern
    file_suffixes = (*YAML_SUFFIXES, ".openapi.json")
    file_keys: ClassVar[tuple[str, ...]] = ("openapi", "swagger")

    file: str
    """The spec, by its path from the workspace. It is YAML, or JSON under a name that ends in
    `.openapi.json`."""
    content: SkipJsonSchema[str] = Field("", repr=False)
    """The loader puts the file here, so that a run keeps the spec with which it began."""
    url: str | None = None
    """The address to which the spec's paths are added, in place of its first server. May use
    `${env:NAME}`."""
    operations: Many[OperationSetting] = ()
    """The operations that may be used. The others do not exist here."""
    approval: ApprovalSetting = None
    """The rule for the operations that change something."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"approval", "file", "url"}

    @cached_property
    def spec(self) -> Spec:
        if isinstance(found := read_spec(self.file, self.content), str):
            raise DefinitionError(found)
        return found

    @cached_property
    def _offers(self) -> list[Offer]:
        return [Offer(self, each, self.spec) for each in self.operations]

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        return [each.action(workspace) for each in self._offers]

    def source_used(self, workspace: Workspace) -> None:
        """An approval's `when` uses the source of the first table that it reads."""

    def check(self, workspace: Workspace, report: Report) -> None:
        self.check_connection(self.url, scope_to_check({}), report)
        check_approval(self.approval, workspace, report.at("approval"))
        with report.at("file").catching():
            self._check_operations(workspace, report.at("operations"))
            with suppress(DefinitionError):
                check_the_way_in(self._offers, report)

    def check_live(self, caller: Caller, report: Report) -> None:
        for position, operation in enumerate(self.operations):
            action = caller.workspace.actions.get(f"{self.name}.{operation.name}")
            at = report.at("operations", position) if operation.approval else report
            if action and action.approval and action.approval.when is not None:
                with at.at("approval", "when").catching():
                    rehearse(caller, action, action.approval.when)

    def _check_operations(self, workspace: Workspace, report: Report) -> None:
        if not self.operations:
            ids = [each.id for each in self.spec.entries]
            some = ", ".join(ids[:_OPERATIONS_NAMED]) + ", …" * (len(ids) > _OPERATIONS_NAMED)
            report.advise(f"No `openapi` definition chooses `operations` of {self.file}: {some}")
        names = [each.name for each in self.operations]
        for position, offer in enumerate(self._offers):
            if offer.operation.name in names[:position]:
                report.at(position).error(f"'{offer.operation.name}' is listed twice.")
            with report.at(position).catching():
                check_offer(offer, workspace, report.at(position))
