"""An agent's steps count against its own `max_steps`, and against those of every agent above."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from deskhand.core.errors import DeskhandError


@dataclass
class _Allowance:
    agent: str
    most: int
    spent: int = 0


_allowances: ContextVar[tuple[_Allowance, ...]] = ContextVar("allowances", default=())


@contextmanager
def budget_of(agent: str, most: int) -> Iterator[None]:
    token = _allowances.set((*_allowances.get(), _Allowance(agent, most)))
    try:
        yield
    finally:
        _allowances.reset(token)


def spend(steps: int) -> None:
    for each in reversed(_allowances.get()):
        if each.spent + steps > each.most:
            raise DeskhandError(
                f"{each.agent} took {each.most} steps without reaching an answer. Ask for less at "
                "once, or raise its max_steps.",
                code="step_limit",
            )
    for each in _allowances.get():
        each.spent += steps


def steps_left() -> int:
    return min(each.most - each.spent for each in _allowances.get())


def steps_spent() -> list[int]:
    return [each.spent for each in _allowances.get()]


def restore(spent: Sequence[int]) -> None:
    """A replay skips the agents that had finished, and would not count their steps."""
    for each, steps in zip(_allowances.get(), spent, strict=True):
        each.spent = steps
