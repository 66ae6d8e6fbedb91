"""What the connectors' templates can name."""

from datetime import UTC, datetime
from typing import Any

from deskhand.core.context import Caller
from deskhand.core.problems import Report
from deskhand.core.scope import CLOCK_NAMES, Scope
from deskhand.core.templates import placeholders
from deskhand.core.types import Inputs
from deskhand.core.values import Json
from deskhand.data.clock import local_now

ENV = "env:"


def scope_of(caller: Caller, given: Json, inputs: Inputs) -> Scope:
    return Scope.of(caller.principal, local_now(caller)).plus(given, inputs)


def scope_to_check(inputs: Inputs) -> Scope:
    return Scope(dict.fromkeys(CLOCK_NAMES, datetime.now(UTC)), inputs)


def check_template(template: Any, scope: Scope, report: Report, *, reads_env: bool = False) -> None:
    for path in placeholders(template):
        if not (reads_env and path.startswith(ENV)):
            with report.catching():
                scope.get(path)
