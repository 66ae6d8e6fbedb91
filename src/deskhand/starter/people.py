"""The read-only role, and a commented example of a row rule."""

from deskhand.core.values import Json
from deskhand.starter import columns
from deskhand.starter.subject import Subject
from deskhand.starter.yaml_text import Inline, commented, documents

_HOW_TO_GO_ON = """
To give someone only their own rows, take the # off the lines below, and ask with `--as sam`.
The rule holds for every action, and for any SQL that a model writes.
"""


def people(tables: list[Subject], main: list[Subject]) -> str:
    reader = {
        "kind": "role",
        "name": "reader",
        "description": "Reads every table, and changes nothing.",
        "actions": ["*"],
        "tables": {table.name: Inline(_reading(table)) for table in tables},
    }
    example = f"{_HOW_TO_GO_ON.lstrip()}---\n{documents(_row_rule_example(main))}"
    return f"{documents([reader])}\n{commented(example)}"


def _reading(table: Subject) -> Json:
    return {"allow": ["read"]} | ({"hide": table.secrets} if table.secrets else {})


def _row_rule_example(main: list[Subject]) -> list[Json]:
    candidates = [(table, column) for table in main for column in columns.groups_of(table)]
    table, column = candidates[0] if candidates else (main[0], main[0].shown[0])
    values = [
        each for each in table.values(column) if columns.is_sayable(each) or type(each) is int
    ]
    rule = {"rows": f"{table.sql(column.name)} = :user_scope"}
    return [
        {
            "kind": "role",
            "name": "limited",
            "actions": ["*"],
            "tables": {table.name: _reading(table) | rule},
        },
        {
            "kind": "user",
            "name": "sam",
            "roles": ["limited"],
            "attributes": Inline(scope=values[0] if values else None),
        },
    ]
