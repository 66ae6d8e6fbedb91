"""Whether Deskhand was installed with its console, and with the extras that the workspace needs."""

import platform
from collections.abc import Iterator
from importlib.metadata import version
from importlib.util import find_spec

from deskhand.core.errors import DeskhandError
from deskhand.core.workspace import Workspace
from deskhand.doctor.finding import Finding
from deskhand.flows.bpmn.bpmn import NO_ENGINE, Bpmn
from deskhand.ml.learner import Learner
from deskhand.ml.process import require_libraries
from deskhand.server.console.document import BUILT, NOT_BUILT

AREA = "installation"
EXTRAS = {
    "bedrock": ("boto3",),
    "bpmn": ("SpiffWorkflow",),
    "duckdb": ("duckdb",),
    "ml": ("sklearn", "lightgbm"),
    "mongodb": ("pymongo",),
    "mysql": ("pymysql",),
    "postgres": ("psycopg",),
    "snowflake": ("snowflake",),
    "trino": ("trino",),
}


def has_extra(name: str) -> bool:
    return all(map(find_spec, EXTRAS[name]))


def findings(workspace: Workspace) -> Iterator[Finding]:
    """A source, a model or the state that lacks its extra says so itself."""
    release = f"Version {version('deskhand')}, on Python {platform.python_version()}."
    yield Finding(AREA, "ok", "deskhand", release)
    installed = ", ".join(filter(has_extra, EXTRAS)) or "none"
    yield Finding(AREA, "ok", "extras", f"Installed: {installed}.")
    if workspace.all(Bpmn) and not has_extra("bpmn"):
        yield Finding(AREA, "problem", "bpmn", NO_ENGINE)
    try:
        if workspace.all(Learner):
            require_libraries()
    except DeskhandError as error:
        yield Finding(AREA, "warning", "ml", error.message)
    if (BUILT / "index.html").exists() and any(BUILT.glob("assets/*.js")):
        yield Finding(AREA, "ok", "console", "Its files are there.")
    else:
        yield Finding(AREA, "warning", "console", " ".join(NOT_BUILT.split()))
