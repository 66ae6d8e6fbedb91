"""A small workspace for evals to run on."""

from textwrap import dedent

SCHEMA = """
    CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(40), shelf VARCHAR(9),
                        stock INTEGER, cost DECIMAL(8, 3), counted DATE);
    INSERT INTO items VALUES (1, 'Tea', 'north', 10, 1.005, NULL), (2, 'Jam', 'north', 0, 2, NULL),
                             (3, 'Salt', 'south', 7, 3, NULL);
    CREATE TABLE sales (id {key}, item INTEGER, note VARCHAR(40));
"""
DEFINITIONS = """
    {kind: source, name: db, url: "URL"}
    ---
    {kind: table, name: items, source: db, on_update: {counted: "${today}"}}
    ---
    {kind: table, name: sales, source: db}
    ---
    kind: role
    name: clerk
    actions: ["*"]
    tables:
      items: {allow: [read, update], rows: shelf = 'north', hide: [cost]}
      sales: {allow: [read, create, update]}
    ---
    {kind: user, name: cleo, roles: [clerk]}
    ---
    kind: retrieve
    name: Items
    table: items
    inputs: {shelf: {required: false}}
    where: shelf = :shelf
    order: id
    ---
    kind: write
    name: Sell
    approval: {when: ":count > 5"}
    inputs: {item: {type: integer}, count: {type: integer}}
    require: {that: "(SELECT stock FROM items WHERE id = :item) >= :count", else: Too few.}
    steps:
      - {table: items, operation: update, where: id = :item, set: {stock: "stock - :count"}}
      - {id: sale, table: sales, operation: create, values: {item: "${item}"}}
      - {table: sales, operation: update, where: id = :sale.id, values: {note: sold}}
    ---
    {kind: agent, name: Clerk, parents: [Assistant], tools: [Items, Sell]}
"""
SOLD_TWO = """[
    {table: sales, operation: create, values: {item: 1, note: sold}},
    {table: items, operation: update, where: {name: Tea}, values: {stock: 8}}]"""


class Shop:
    def __init__(self, office, db):
        self.office, self.db = office, db
        db.run(SCHEMA.format(key=db.serial_key))
        office.write(DEFINITIONS.replace("URL", db.url))

    def evaluate(self, cases, model=None, **options):
        self.office.write(cases, "evals/cases.yaml")
        return self.office.open(model).evaluate(**options)

    def verdicts(self, *cases, above="", **options):
        """For each case, which is written on one line, what it failed for."""
        listed = "".join(f"- {{{' '.join(each.split())}}}\n" for each in cases)
        return failures_in(self.evaluate(f"{dedent(above)}\ncases:\n{listed}", **options))

    def stock(self):
        return [count for (count,) in self.db.rows("SELECT stock FROM items ORDER BY id")]


def failures_in(report):
    return ["\n".join(failure.message for failure in each.failures) for each in report.cases]


def selling(count, expect, more=""):
    return f"call: Sell, input: {{item: 1, count: {count}}}, {more} expect: {{{expect}}}"
