"""What the routes for tables take and send."""

from typing import Any, Literal

from pydantic import Field

from deskhand.core.values import Json
from deskhand.server.api.shapes import Shape
from deskhand.server.bodies import Body

MOST_TABLE_ROWS = 5_000
MAX_SEARCH_CHARACTERS = 200


class TableFilter(Body):
    field: str
    test: Literal[
        "equals",
        "not_equals",
        "less_than",
        "at_most",
        "greater_than",
        "at_least",
        "contains",
        "starts_with",
        "is_null",
        "is_not_null",
    ]
    value: str | None = None


class TableOrder(Body):
    field: str
    descending: bool = False


class TableQuery(Body):
    table: str
    where: list[TableFilter] = Field(default_factory=list)
    order: list[TableOrder] = Field(default_factory=list)
    search: str = Field("", max_length=MAX_SEARCH_CHARACTERS)
    """Each word must be in some text field, or equal some whole number."""
    action: str | None = None
    """Only the records that this action lists, for this `input`."""
    input: Json = Field(default_factory=dict)
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(200, ge=1, le=MOST_TABLE_ROWS)


class TableCall(Body):
    run: str
    action: str
    input: Json | None = None
    """The `input` of an answer's table, where the run may have called the action twice."""


class ListedTable(Shape):
    name: str
    description: str
    source: str


class TableField(Shape):
    name: str
    type: str
    description: str
    options: list[str]
    filled_by_a_model: bool
    """Whether a prompt, a predictor or a detector saves to it. Others may write it too."""


class TableModel(Shape):
    name: str
    kind: str
    description: str
    operations: list[Literal["record", "save"]]
    """Those that you may call, as `NAME.record` and `NAME.save`, with a record's `key`."""
    fills: list[str]
    needs_more: bool
    """Whether they have a required input besides the `key`."""


class TableLayout(Shape):
    name: str
    description: str
    key: list[str]
    """Empty where you cannot name a record."""
    fields: list[TableField]
    create: Json | None
    """The JSON Schema of the `values` of `TableEditor.create`, where you may use it here."""
    update: Json | None
    delete: bool
    models: list[TableModel]
    """The prompts, predictors and detectors that you may run on its records."""


class TableInput(Shape):
    name: str
    value: str


class TablePage(Shape):
    rows: list[Json]
    more: bool
    total: int | None
    """On the first page and the last."""
    given: list[TableInput]
    """The action's input, with a record's name for its key."""


class TableRecord(Shape):
    values: Json
    name: str | None
    names: dict[str, str]
    """By field, what the records are called that it refers to."""
    version: str
    """Send it with an update or a delete, which is refused if the record has changed since."""


class TableFieldChange(Shape):
    field: str
    before: Any
    after: Any


class TableChange(Shape):
    id: int
    operation: Literal["create", "update", "delete"]
    user: str
    action: str
    """The action or agent that the user had called."""
    at: str
    run: str | None
    """Null where it is another's."""
    fields: list[TableFieldChange]


class TableOwnLink(Shape):
    address: str
    """Each `${row.FIELD}` in it is yours to fill, escaped."""
    label: str | None
    form: str | None


class TableLinks(Shape):
    table: str | None
    """The table whose records the rows are. Ask for its rows with the action and this `input`."""
    input: Json
    own: TableOwnLink | None
    """The action's `link`."""
