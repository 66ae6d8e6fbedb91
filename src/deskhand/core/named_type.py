"""The `type` kind."""

from deskhand.core.declaration_checks import check_fields
from deskhand.core.definition import Definition
from deskhand.core.problems import Report
from deskhand.core.types import OBJECT, SINGLE_TYPES, Input
from deskhand.core.workspace import Workspace


class NamedType(Definition):
    """A named object, for inputs that have several parts, such as the lines of an order."""

    namespace = "type"
    name_pattern = (r"[^\W\d]\w{0,63}", "letters, digits and '_', starting with a letter")

    fields: dict[str, Input]
    """Its fields, each declared like an input."""

    def check(self, workspace: Workspace, report: Report) -> None:
        if self.name in (*SINGLE_TYPES, OBJECT):
            report.at("name").error(f"'{self.name}' is a built-in type. Choose another name.")
        check_fields(self.fields, workspace, report.at("fields"))
        named = {each.name: each for each in workspace.all(NamedType)}
        for name, declared in self.fields.items():
            if self.name in _types_within(declared, named):
                report.at("fields", name).error(f"The type '{self.name}' contains itself.")


def _types_within(declared: Input, named: dict[str, NamedType]) -> set[str]:
    found: set[str] = set()
    waiting = [declared]
    while waiting:
        current = waiting.pop()
        waiting += (current.fields or {}).values()
        if (name := current.base_type) in named.keys() - {*found, *SINGLE_TYPES, OBJECT}:
            found.add(name)
            waiting += named[name].fields.values()
    return found
