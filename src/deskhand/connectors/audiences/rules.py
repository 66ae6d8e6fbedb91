"""How a rule is written."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from deskhand.connectors.audiences.windows import Window
from deskhand.core.problems import KeyPath
from deskhand.core.settings import Many, Settings

BOUNDS = ("above", "at_least", "below", "at_most")
PATTERNS = ("contains", "starts_with", "ends_with")
WINDOWS = ("within", "older_than")
OF_AN_AMOUNT = ("is", "is_not", *BOUNDS)
OF_A_VALUE = (*OF_AN_AMOUNT, *PATTERNS, "is_empty", *WINDOWS)

_KEYS_OF = {
    "attribute": OF_A_VALUE,
    "field": OF_A_VALUE,
    "behaviour": ("where", "sum", *WINDOWS, *OF_AN_AMOUNT),
    "segment": (),
    "and": (),
    "or": (),
    "not": (),
}


class Rule(Settings):
    """A test that a customer passes or fails. It has one of `attribute`, `behaviour`, `segment`,
    `and`, `or` and `not`. Where it makes several comparisons, all must hold."""

    attribute: str | None = None
    """The customer's field to compare."""
    behaviour: str | None = None
    """The behaviour whose rows are counted, or summed. With no comparison, one row is enough."""
    segment: str | None = None
    """Another segment, which the customer must be in."""
    and_: Many["Rule"] = Field((), alias="and")
    """Rules that must all hold."""
    or_: Many["Rule"] = Field((), alias="or")
    """Rules of which one must hold."""
    not_: "Rule | None" = Field(None, alias="not")
    """A rule that must not hold. It passes everyone else, also where a value is missing."""
    where: Many["Rule"] = ()
    """For a behaviour: rules that a row must pass to be counted. They test a `field`."""
    field: str | None = None
    """Inside `where`: the behaviour's field to compare."""
    sum: str | None = None
    """For a behaviour: the field to add up, in place of counting rows. Without rows it is 0."""
    is_: Many[Any] = Field((), alias="is")
    """It equals this value, or one of these. Text is compared in any case."""
    is_not: Many[Any] = ()
    """It equals none of these, or is missing."""
    above: Any = None
    """It is greater, or later, than this."""
    at_least: Any = None
    """It is this, or greater or later."""
    below: Any = None
    """It is less, or earlier, than this."""
    at_most: Any = None
    """It is this, or less or earlier."""
    contains: Many[str] = ()
    """The text holds this, or one of these."""
    starts_with: Many[str] = ()
    """The text begins with this, or one of these."""
    ends_with: Many[str] = ()
    """The text ends with this, or one of these."""
    is_empty: bool | None = None
    """Whether it is NULL or empty text."""
    within: str | None = None
    """The date, or the behaviour's `time`, lies in the last so many hours, days, weeks, months or
    years, as in `90 days`."""
    older_than: str | None = None
    """The date, or the behaviour's `time`, lies before such a window."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {field.alias or name for name, field in cls.model_fields.items()}

    @field_validator(*WINDOWS)
    @classmethod
    def _a_length_of_time(cls, text: str) -> str:
        return str(Window.read(text))

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        forms = [key for key in self.written if key in _KEYS_OF]
        if len(forms) != 1:
            choices = ", ".join(f"`{each}`" for each in forms or _KEYS_OF)
            raise ValueError(f"A rule takes exactly one of {choices}. List several one by one.")
        for key, value in self.written.items():
            if key not in (self.form, *_KEYS_OF[self.form]):
                raise ValueError(f"`{key}` does not go with `{self.form}`.")
            if value == ():
                raise ValueError(f"'{key}' is empty. Give it a value, or take the key out.")
        if self.tested and not self.comparisons(OF_A_VALUE):
            raise ValueError(f"Say what {self.tested} is compared with, as in `is` or `at_least`.")
        if self.sum and not self.comparisons(OF_AN_AMOUNT):
            raise ValueError("Say what the sum is compared with, as in `at_least`.")
        return self

    @property
    def written(self) -> dict[str, Any]:
        fields, given = type(self).model_fields, self.model_fields_set
        return {f.alias or name: getattr(self, name) for name, f in fields.items() if name in given}

    @property
    def form(self) -> str:
        return next(key for key in self.written if key in _KEYS_OF)

    @property
    def tested(self) -> str | None:
        return self.attribute or self.field

    def comparisons(self, keys: tuple[str, ...]) -> dict[str, Any]:
        return {key: value for key, value in self.written.items() if key in keys}

    def parts(self) -> Iterator[tuple[KeyPath, "Rule"]]:
        """The rules that it joins or negates, each with its place."""
        yield from ((("and", position), each) for position, each in enumerate(self.and_))
        yield from ((("or", position), each) for position, each in enumerate(self.or_))
        if self.not_:
            yield ("not",), self.not_


Rules = tuple[Rule, ...]


def tests_in(rules: Rules, at: KeyPath = ()) -> Iterator[tuple[KeyPath, Rule]]:
    """What is left without `and`, `or` and `not`, each with its place."""
    for position, rule in enumerate(rules):
        yield from _tests_of(rule, (*at, position))


def _tests_of(rule: Rule, at: KeyPath) -> Iterator[tuple[KeyPath, Rule]]:
    if not (parts := list(rule.parts())):
        yield at, rule
    for place, part in parts:
        yield from _tests_of(part, (*at, *place))
