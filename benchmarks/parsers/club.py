"""The small workspace in which fuzzed definitions are checked and run."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from deskhand import Deskhand, DeskhandError, Result
from deskhand.app import visitor_of
from deskhand.core.context import Visitor
from deskhand.core.problems import InvalidWorkspace
from tests.connectors.audiences import club
from tests.support.databases import SQLiteDatabase
from tests.support.workspaces import Office

_ACTIONS = """
kind: retrieve
name: Members
table: member
inputs: {city: {required: false}}
where: city = :city
---
kind: sql
name: Spent
source: db
inputs: {members: {type: "integer[]"}, note: {required: false}}
query: SELECT sum(amount) AS amount FROM purchase WHERE member_id IN :members
---
{kind: explore, name: Data, source: db}
---
{kind: event, name: Paid}
"""


class Club:
    def __init__(self, office: Office) -> None:
        self.folder = office.folder
        database = SQLiteDatabase(self.folder / "club.db")
        members, purchases = club.some_rows(1)
        club.fill(database, members, purchases)
        self.members = len(members)
        self.desk = office.connect(database, "member", "purchase").write(_ACTIONS).open()

    @cached_property
    def admin(self) -> Visitor:
        self._remove_the_fuzzed()
        return self.admin_now()

    def admin_now(self) -> Visitor:
        return visitor_of(self.desk, "admin")

    def check(self, definition: Any, diagram: str = "") -> None:
        """Saves a definition, with the diagram that it names, and raises its mistakes."""
        self._remove_the_fuzzed()
        (self.folder / "fuzzed.yaml").write_text(json.dumps(definition))
        if diagram:
            (self.folder / definition["file"]).write_text(diagram, "utf-8", "surrogatepass")
        if mistakes := [each for each in Deskhand.check(self.folder) if not each.advice]:
            raise InvalidWorkspace(mistakes)

    def call(self, action: str, given: dict[str, Any]) -> Result:
        result = self.desk.call(action, given)
        if result.error and result.error["code"] == "internal_error":
            raise DeskhandError(result.error["message"], code="internal_error")
        return result

    def file(self, name: str, content: str | bytes) -> Path:
        """One that is no part of the workspace."""
        path = self.folder / ".files" / name
        path.parent.mkdir(exist_ok=True)
        is_text = isinstance(content, str)
        path.write_bytes(content.encode(errors="surrogatepass") if is_text else content)
        return path

    def _remove_the_fuzzed(self) -> None:
        for each in self.folder.glob("fuzzed.*"):
            each.unlink()
