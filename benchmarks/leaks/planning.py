"""Which calls go through which surfaces, and what proves that each has worked."""

import random
from itertools import cycle, product

from benchmarks.leaks.calls import (
    EVERYONE,
    MISTAKEN,
    NOT_CALLABLE,
    ON_MONGODB,
    ORDINARY,
    OWN,
    PAY,
    Call,
    guess_at,
)
from benchmarks.leaks.surfaces import CHAT, CONSTRAINED, NATIVE, PYTHON, SURFACES
from deskhand import Deskhand
from deskhand.app import visitor_of
from deskhand.calls.dispatch import definition_of
from deskhand.core.kinds import kinds
from deskhand.core.workspace import Workspace

Plan = list[tuple[Call, str]]

_MISTAKES_IN_A_SAMPLE = 12
_IN_EVERY_SAMPLE = {"Careless", "Helpdesk", "Carrier.track", "Note"}
"""Each has let a marker through before."""
_CONTROLS_IN_A_SAMPLE = {"Largest", "Papers.search"}


def plan(desk: Deskhand, chance: random.Random | None) -> Plan:
    """A sample has a working call of each kind and some mistaken ones, each on one surface."""
    workspace = visitor_of(desk, "admin").workspace
    ordinary, mistaken = _offered(workspace, ORDINARY), _offered(workspace, MISTAKEN)
    if chance is None:
        guesses = [guess_at(name, desk.input_schema(name)) for name in workspace.actions]
        return [*product([*ordinary, *mistaken], SURFACES), *product(guesses, [PYTHON, NATIVE])]
    by_kind = {_kind_of(workspace, each): each for each in chance.sample(ordinary, len(ordinary))}
    sample = [*by_kind.values(), *chance.sample(mistaken, _MISTAKES_IN_A_SAMPLE)]
    return [
        *product([EVERYONE], SURFACES),
        *zip(sample, cycle(SURFACES), strict=False),
        *((each, PYTHON) for each in (*ordinary, *mistaken) if each.action in _IN_EVERY_SAMPLE),
    ]


def controls(workspace: Workspace, *, is_a_sample: bool) -> Plan:
    """From each of these, admin must get a marker."""
    revealing = [
        each
        for each in _offered(workspace, ORDINARY)
        if each.reveals and (each.action in _CONTROLS_IN_A_SAMPLE or not is_a_sample)
    ]
    return [*product([EVERYONE], SURFACES), *product([PAY, *revealing], [PYTHON])]


def proof_of(workspace: Workspace, call: Call, surface: str) -> str | None:
    """No agent gets an administrative action, and a constrained one declines much that is not
    put in plain words."""
    if call is EVERYONE:
        return OWN
    if surface == CONSTRAINED:
        return None
    if surface in (NATIVE, CHAT) and workspace.actions[call.action].administrative:
        return None
    return call.shows or (call.says if surface == PYTHON else None)


def _kind_of(workspace: Workspace, call: Call) -> str:
    return definition_of(workspace, workspace.actions[call.action]).kind


def kinds_unused(workspace: Workspace) -> set[str]:
    """A kind needs a working call. One that cannot be called needs a definition and a reason."""
    built_in = {name for name, kind in kinds().items() if kind.__module__.startswith("deskhand.")}
    called = {_kind_of(workspace, each) for each in _offered(workspace, ORDINARY)}
    return built_in - called - ({each.kind for each in workspace} & NOT_CALLABLE.keys())


def _offered(workspace: Workspace, calls: list[Call]) -> list[Call]:
    """Without a server for MongoDB, its actions are not there."""
    absent = ON_MONGODB - workspace.actions.keys()
    return [each for each in calls if each.action not in absent]
