"""What the routes for learning send."""

from typing import Any, Literal

from pydantic import Field

from deskhand.core.values import Json
from deskhand.server.api.shapes import Shape

Task = Literal["classification", "regression"]


class LearnerEntry(Shape):
    name: str
    kind: Literal["predictor", "anomaly"]
    description: str
    seconds: float
    """The budget of a training that names none."""
    operations: list[str]
    """Those that you may call, such as `train`."""
    stage: Literal["untrained", "choosing", "in_use"] | None
    """Null unless you may list its models."""


class Learners(Shape):
    items: list[LearnerEntry]
    cannot_train: str | None
    """What this server lacks for a training."""


class AnalysedField(Shape):
    field: str
    type: str
    empty: float | None
    """The share of rows without a value."""
    distinct: int | None
    used: bool
    warning: str | None


class FieldAnalysis(Shape):
    table: str
    target: str
    task: Task
    rows: int
    read_all: bool
    without: list[str]
    """What the last training was told to leave out."""
    fields: list[AnalysedField]


class DataQuality(Shape):
    rating: Literal["good", "fair", "poor"]
    reasons: list[str]


class ClassFigures(Shape):
    name: str = Field(alias="class")
    precision: float
    recall: float
    count: int


class ResidualBar(Shape):
    low: float
    high: float
    count: int


class Residuals(Shape):
    quantiles: dict[str, float]
    histogram: list[ResidualBar]


class FieldImportance(Shape):
    field: str
    importance: float


class PredictorModel(Shape):
    """It has the figures for classes, or those for a number."""

    name: str
    state: Literal["candidate", "active", "previous"]
    best: bool
    stale: bool
    trained_at: str
    trained_by: str
    run: str
    task: Task
    rows: int
    quality: DataQuality
    warnings: list[str]
    accuracy: float | None = None
    brier_score: float | None = None
    classes: list[ClassFigures] | None = None
    confusion: list[list[int]] | None = None
    mean_absolute_error: float | None = None
    r2: float | None = None
    residuals: Residuals | None = None
    importance: list[FieldImportance] | None = None


class GroupModel(Shape):
    group: Any
    rows: int
    state: Literal["ready", "pooled", "untrained", "stale"]
    trained_at: str
    trained_by: str


class LabelledModel(GroupModel):
    accuracy: float | None = None
    quality: Literal["good", "fair", "poor"] | None = None


class DetectorModels(Shape):
    group_by: str | None
    pooled: GroupModel | None
    """The model of all rows. Null before the first training."""
    labelled: LabelledModel | None
    groups: list[GroupModel]


class FlaggedRow(Shape):
    record: Json
    """Its key, and the fields that were checked."""
    score: float
    reason: str


class FlaggedRows(Shape):
    table: str
    key: list[str]
    checked: int
    read_all: bool
    flagged: int
    """It may be more than `rows` holds."""
    rows: list[FlaggedRow]
