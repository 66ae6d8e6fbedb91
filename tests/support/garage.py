"""A small workspace for tests of agents: a garage with two mechanics."""

SCHEMA = """
    CREATE TABLE owners (id INTEGER PRIMARY KEY, name TEXT, town TEXT, phone TEXT, mechanic TEXT);
    CREATE TABLE repairs (
        id INTEGER PRIMARY KEY, owner_id INTEGER REFERENCES owners (id), make TEXT,
        done_on DATE, price NUMERIC(8, 2));
    INSERT INTO owners VALUES
        (1, 'Ada Quill', 'Bergen', '555-0101', 'mia'), (2, 'Bo Lind', 'Oslo', '555-0102', 'mia'),
        (3, 'Cy Marsh', 'Tromsø', '555-0103', 'leo');
    INSERT INTO repairs VALUES
        (11, 1, 'Volvo', '2023-02-10', 120), (12, 1, 'Saab', '2024-03-05', 80.5),
        (13, 2, 'Volvo', '2024-03-31', 300), (14, 3, 'Volvo', '2024-07-01', 45);
"""

DEFINITIONS = """
kind: role
name: mechanic
actions: ["*"]
tables:
  owners: {allow: [read, update], rows: "mechanic = :user_name", hide: [phone]}
  repairs:
    allow: [read]
    rows: owner_id IN (SELECT id FROM owners WHERE mechanic = :user_name)
---
kind: role
name: visitor
actions: [Workshop, ListRepairs]
tables:
  repairs: {allow: [read]}
---
{kind: user, name: mia, roles: [mechanic]}
---
{kind: user, name: leo, roles: [mechanic]}
---
{kind: user, name: vic, roles: [visitor]}
---
{kind: user, name: nobody}
---
kind: retrieve
name: ListRepairs
description: List repairs, by make, date or price.
table: repairs
inputs:
  make: {required: false, description: The make of car.}
  since: {type: date, required: false}
  until: {type: date, required: false}
  min_price: {type: decimal, required: false}
where: ["make = :make", "done_on >= :since", "done_on <= :until", "price >= :min_price"]
show: [id, make, price]
order: id
examples:
  - ask: Repairs on a Skoda in 2019
    input: {make: Skoda, since: "2019-01-01", until: "2019-12-31"}
  - {ask: "Which repairs cost 500 or more?", input: {min_price: 500}}
---
kind: write
name: SetTown
description: Change the town of the owner with a given number.
table: owners
operation: update
inputs:
  owner: {type: integer}
  town: {description: The new town.}
values: {town: "${town}"}
where: id = :owner
examples:
  - {ask: Owner 9 has moved to Molde, input: {owner: 9, town: Molde}}
---
kind: sql
name: CountOwners
description: Says how many owners there are.
source: db
query: SELECT count(*) AS owners FROM owners
---
kind: explore
name: Books
description: Any other question about the garage.
source: db
---
kind: agent
name: Workshop
description: Answers questions about repairs and owners.
persona: You help the mechanics of a garage.
parents: [Assistant]
tools: [ListRepairs, SetTown, CountOwners, Books]
max_steps: 6
memory: 2
"""


def set_up_garage(office, db):
    db.run(SCHEMA)
    return office.connect(db, "owners", "repairs").write(DEFINITIONS)


def ids_in(result):
    """The keys in an answer's only table."""
    assert result.status == "done", result.error
    (table,) = result.output["tables"]
    return [row["id"] for row in table["rows"]]
