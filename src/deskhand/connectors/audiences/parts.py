"""How the parts of an audience are written."""

from pydantic import field_validator

from deskhand.connectors.audiences.rules import Rule, Rules
from deskhand.core.definition import Definition
from deskhand.core.settings import Many, Settings


class Behaviour(Settings):
    """A table with a row for each thing that a customer did."""

    customer: str
    """The field that holds the customer's key."""
    time: str | None = None
    """The field that says when it happened. Rules with a window need it."""
    description: str = ""
    """What a row stands for; the table's description by default."""
    fields: Many[str] = ()
    """The fields that rules and queries may use besides those two; all by default."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"fields"}


class Named(Settings):
    name: str
    """What people call it."""
    description: str = ""
    """What it is for."""

    @field_validator("name")
    @classmethod
    def _well_formed(cls, name: str) -> str:
        return Definition.checked_name(name)


class Findable(Named):
    also: Many[str] = ()
    """Other names that people use for it."""


class Segment(Findable):
    """The customers who pass some rules, at the moment of asking."""

    rules: Many[Rule]
    """Rules that must all hold."""

    @field_validator("rules")
    @classmethod
    def _has_a_rule(cls, rules: Rules) -> Rules:
        if not rules:
            raise ValueError("A segment needs at least one rule.")
        return rules


class JourneyStage(Named):
    """One stage of a journey."""

    rules: Many[Rule] = ()
    """Rules that must all hold. Without any, a first stage holds those who got no further."""


class Journey(Findable):
    """Stages that customers go through. Each customer stands at the last one that they pass."""

    entry: Many[Rule] = ()
    """Rules that say who is on the journey; everyone by default."""
    stages: Many[JourneyStage]
    """The stages, in order."""

    @classmethod
    def keys_that_need_a_value(cls) -> set[str]:
        return {"entry"}

    @property
    def rules(self) -> Rules:
        return (*self.entry, *(rule for stage in self.stages for rule in stage.rules))


class Folder(Findable):
    """Segments and journeys that belong together."""

    segments: Many[Segment] = ()
    """Its segments."""
    journeys: Many[Journey] = ()
    """Its journeys."""
    folders: Many["Folder"] = ()
    """The folders inside it."""
