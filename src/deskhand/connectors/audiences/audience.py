"""The `audience` kind."""

from collections.abc import Iterable
from functools import cached_property

from deskhand.connectors.audiences.catalog import SORTS
from deskhand.connectors.audiences.checks import check_against_the_database, check_audience
from deskhand.connectors.audiences.contents import Contents
from deskhand.connectors.audiences.offering import actions_of, taught_by
from deskhand.connectors.audiences.parts import Behaviour, Folder
from deskhand.core.action import Action
from deskhand.core.context import Caller
from deskhand.core.definition import ActionDefinition
from deskhand.core.errors import DefinitionError
from deskhand.core.problems import Report
from deskhand.core.settings import Many
from deskhand.core.types import Input, Inputs
from deskhand.core.workspace import Workspace
from deskhand.data.shape import Shape
from deskhand.data.table import Table


class Audience(ActionDefinition):
    """Customers and what they did, with folders of segments and journeys. It offers ten actions:
    `NAME.list_folders`, `list_folder`, `list_attributes`, `list_behaviours`, `get_segment`,
    `get_journey`, `get_audience`, `get_segment_sql`, `query` and `query_segment`."""

    table: str
    """The table with one row for each customer."""
    key: str | None = None
    """The field that behaviours refer to; the table's key by default."""
    attributes: Many[str] = ()
    """The fields that rules and queries may use besides the key; all by default."""
    behaviours: dict[str, Behaviour] = {}
    """The tables of what customers did, by name. They are in the source of `table`."""
    folders: Many[Folder] = ()
    """The folders of segments and journeys."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"attributes"}

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.folders)

    def key_in(self, table: Table, shape: Shape) -> str:
        if self.key:
            return table.field_named(self.key, shape.columns)
        if len(shape.key) != 1:
            raise DefinitionError(
                f"{table.name} has no key of one field. Give the audience a `key`."
            )
        return shape.key[0]

    def declared_inputs(self, workspace: Workspace) -> Inputs:
        """What its examples may give."""
        return {name: Input(required=False) for name in ("sql", *SORTS)}

    def offers(self, workspace: Workspace) -> Iterable[Action]:
        return actions_of(self, workspace)

    def check(self, workspace: Workspace, report: Report) -> None:
        super().check(workspace, report)
        check_audience(self, workspace, report)
        if self.outputs:
            report.at("outputs").error("An audience's actions declare their own outputs.")
        for position, example in enumerate(self.examples):
            is_read = example.input.keys() <= self.declared_inputs(workspace).keys()
            if is_read and taught_by(example) is None:
                report.at("examples", position, "input").error(
                    "No action of an audience takes these inputs together."
                )

    def check_live(self, caller: Caller, report: Report) -> None:
        check_against_the_database(self, caller, report)
