"""A workspace in which visits are booked for people who are named in words."""

from tests.support.directory import Directory

ACTIONS = """
kind: write
name: Book
table: visit
operation: create
inputs: {person: {type: integer, lookup: Find}}
values: {person: "${person}"}
---
kind: write
name: BookAll
inputs: {people: {type: "integer[]", lookup: Find}}
steps: [{each: "${people}", table: visit, operation: create, values: {person: "${item}"}}]
---
kind: retrieve
name: Show
table: person
inputs: {person: {type: integer, lookup: Find}}
where: ["id = :person"]
show: [id, name]
---
{kind: python, name: BookInTurn, function: "tools:book_in_turn"}
---
{kind: python, name: BookOrElse, function: "tools:book_or_else"}
---
{kind: agent, name: Reception, parents: Assistant, persona: You book visits., tools: [Book, Show]}
"""
RIGHTS = """
kind: role
name: rep
actions: [Book, BookAll, Show, BookInTurn, BookOrElse, Reception]
tables:
  person: {allow: read, rows: "rep = :user_name"}
  visit: {allow: [read, create]}
---
{kind: user, name: rita, roles: rep}
---
{kind: user, name: sam, roles: rep}
"""
TOOLS = """
from deskhand import Handle


def book_in_turn(desk: Handle, names: list[str]):
    for name in names:
        desk.call("Book", {"person": name})


def book_or_else(desk: Handle, name: str):
    try:
        desk.call("Book", {"person": name})
    except BaseException:
        desk.call("Book", {"person": 1})
"""


class Visits:
    def __init__(self, office, db):
        self.office, self.db = office, db
        Directory(office, db).define(search="exact: [email], show: [city]")
        db.run(f"CREATE TABLE visit (id {db.serial_key}, person integer)")
        office.connect(db, "person", "visit").write(ACTIONS, "actions.yaml")
        office.write(RIGHTS, "rights.yaml").write(TOOLS, "tools.py")

    def booked(self):
        return [person for (person,) in self.db.rows("SELECT person FROM visit ORDER BY id")]


def offered(result):
    """The keys that a run offers, which must be waiting."""
    assert result.status == "waiting", result.error or result.output
    return [option["key"] for option in result.waiting["options"]]
