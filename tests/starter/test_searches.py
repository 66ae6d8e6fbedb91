import re

from deskhand.llm.embedded.embedder import LocalEmbedder
from deskhand.starter.existing import database_draft
from tests.starter.test_existing import defined, init, text_of
from tests.support.workspaces import failure_of, rows_of

SHOP = """
CREATE TABLE customers (
    id INTEGER PRIMARY KEY, "LastName" TEXT, "FirstName" TEXT, title TEXT, company TEXT,
    country TEXT, password TEXT);
INSERT INTO customers VALUES
    (1, 'Quillfeather', 'Robert', 'Dr', 'Hilltop Dairy', 'Norway', 'hunter2'),
    (2, 'Oddsocks', 'Ines', 'Ms', NULL, 'Chile', 'swordfish'),
    (3, 'Oddsocks', 'Wanda', 'Ms', 'Harbor Freight', 'Norway', 'swordfish');
CREATE TABLE books (isbn TEXT PRIMARY KEY, title TEXT, file_name TEXT);
INSERT INTO books VALUES ('b-1', 'Knots for Sailors', 'a.pdf'), ('b-2', 'Bread', 'b.pdf');
CREATE TABLE suppliers (id INTEGER PRIMARY KEY, company_name TEXT, contact_title TEXT, title TEXT);
CREATE TABLE dim_product (id INTEGER PRIMARY KEY, product_name TEXT, supplier_name TEXT);
CREATE TABLE colours (name TEXT PRIMARY KEY);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers (id));
CREATE TABLE keyless (name TEXT);
CREATE TABLE pairs (a INTEGER, b INTEGER, name TEXT, PRIMARY KEY (a, b));
CREATE TABLE access_tokens (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE sessions (token TEXT PRIMARY KEY, name TEXT);
"""


def test_name_like_columns_get_searches_and_nothing_is_embedded(db, office, monkeypatch):
    db.run(SHOP)
    monkeypatch.delattr(LocalEmbedder, "embed")
    draft = database_draft(db.url, None, office.folder)
    embeddings = defined(draft, "embedding")
    searched = {
        name: embeddings[search["embedding"]]["fields"]
        for name, search in defined(draft, "search").items()
    }
    assert searched == {
        "FindCustomer": ["FirstName", "LastName"],
        "FindCustomerByCompany": ["company"],
        "FindBook": ["title"],
        "FindSupplier": ["company_name"],
        "FindDimProduct": ["product_name"],
        "FindColour": ["name"],
    }
    assert re.findall("Quillfeather|Oddsocks|Robert|hunter2", text_of(draft)) == []


def test_the_written_roles_search_what_they_may_read(db, office):
    db.run(SHOP)
    init(db, office)
    people = office.folder / "people.yaml"
    before, rule, example = people.read_text().partition("# ---")
    people.write_text(before + re.sub(r"(?m)^# ", "", rule + example))
    desk = office.write("{kind: user, name: rita, roles: [reader]}").open()

    def labels(search, text, user):
        return [row["label"] for row in rows_of(desk.call(search, {"text": text}, user=user))]

    assert labels("FindCustomer", "Bob Quilfether", "rita")[0] == "Robert Quillfeather (Norway)"
    assert labels("FindCustomerByCompany", "harbour", "rita")[0] == "Harbor Freight (Norway)"
    assert labels("FindBook", "sailor knots", "rita")[0] == "Knots for Sailors"
    assert labels("FindCustomer", "Ines Oddsocks", "sam") == [
        "Wanda Oddsocks (Norway)",
        "Robert Quillfeather (Norway)",
    ]
    assert failure_of(desk.call("FindBook", {"text": "Bread"}, user="sam"))[0] == "forbidden"


def test_odd_table_names_give_searches_that_work(db, office):
    tables = ["顧客", "2024", "order details", "order_details", "find", "a" * 60, "a" * 61]
    for table in tables:
        db.run(f"""
            CREATE TABLE "{table}" (id INTEGER PRIMARY KEY, "Full Name" TEXT, company TEXT);
            INSERT INTO "{table}" VALUES (7, 'Ada Moss', 'Ada Moss')
        """)
    searches = defined(init(db, office), "search")
    desk = office.open()
    found = [rows_of(desk.call(name, {"text": "ada mos"}))[0]["key"] for name in searches]
    assert found == [7] * 2 * len(tables)


def test_a_database_without_names_gets_no_searches(sqlite_db, office):
    sqlite_db.run("CREATE TABLE readings (id INTEGER PRIMARY KEY, name INTEGER)")
    assert "searches.yaml" not in init(sqlite_db, office).files
