"""Whether each source answers, and takes the writes that the workspace has for it."""

from collections.abc import Iterator
from contextlib import suppress

from deskhand.calls.on_records.definition import OnRecords
from deskhand.core.context import Caller
from deskhand.core.errors import DeskhandError, SourceError
from deskhand.core.workspace import Workspace
from deskhand.data.backends.settings import why_read_only
from deskhand.data.gate import Gate
from deskhand.data.mongo.address import PRODUCT as MONGODB
from deskhand.data.role import Role
from deskhand.data.source import Source
from deskhand.data.table import Table
from deskhand.doctor.finding import Finding, Level, guarded
from deskhand.records.write import Write

AREA = "sources"


def findings(admin: Caller) -> Iterator[Finding]:
    written_to = _written_to(admin.workspace)
    for source in admin.workspace.all(Source):
        if not source.holds_files:
            writing = source.name in written_to and not why_read_only(source)
            yield from guarded(AREA, source.name, _of_source(admin, source, writing=writing))


def _of_source(admin: Caller, source: Source, *, writing: bool) -> Iterator[Finding]:
    gate = Gate(admin, source.name)
    gate.database.require_usable()
    try:
        if writing:
            _rehearse_a_write(gate)
    except SourceError as error:
        level: Level = "warning" if error.code == "source_locked" else "problem"
        yield Finding(AREA, level, source.name, error.message)
    else:
        said = "answers, and takes writes" if writing else "answers"
        yield Finding(AREA, "ok", source.name, f"{gate.language.title} {said}.")


def _rehearse_a_write(gate: Gate) -> None:
    gate.database.require_writable()
    # Even to begin a write on MongoDB may end the transaction of another process.
    if gate.database.source.resolved_url().get_backend_name() != MONGODB:
        with gate.session(writing=True) as session:
            session.ledger().rehearse()


def _written_to(workspace: Workspace) -> set[str]:
    tables = {each.table for each in workspace.all(OnRecords) if each.save}
    for role in workspace.all(Role):
        tables |= {name for name, grant in role.tables.items() if set(grant.allow) - {"read"}}
    names = {table.source for table in workspace.all(Table) if table.name in tables}
    for write, _ in workspace.written():
        if isinstance(write, Write):
            with suppress(DeskhandError):  # Its own check names a table that is not there.
                names.add(write.source_used(workspace))
    return names
