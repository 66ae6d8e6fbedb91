from tests.records.billing import documents, write
from tests.support.workspaces import failure_of, rows_of

SCHEMA = """
CREATE TABLE tag (
  id INTEGER PRIMARY KEY, owner TEXT, name TEXT UNIQUE ON CONFLICT REPLACE,
  code TEXT UNIQUE on /* quietly */ conflict ignore);
INSERT INTO tag VALUES (1, 'bo', 'taken', 'taken'), (2, 'ada', 'own', 'own');
CREATE TABLE visit (id INTEGER PRIMARY KEY, name TEXT DEFAULT 'on conflict', code TEXT);
CREATE TABLE latest (slot INTEGER PRIMARY KEY, name TEXT);
CREATE TRIGGER keep AFTER INSERT ON visit BEGIN
  INSERT OR REPLACE INTO latest VALUES (1, new.name);
END;
"""
VALUES = 'values: {name: "${name}", code: "${code}"}\n'
DEFINITIONS = documents(
    write("Add", "tag", "create", "name? code?", VALUES + "set: {owner: ':user_name'}"),
    write("Edit", "tag", "update", "name? code?", VALUES + "where: id = 2"),
    write("Visit", "visit", "create", "name? code?", VALUES),
    "{kind: user, name: ada, roles: owner}",
    """
    kind: role
    name: owner
    actions: ["*"]
    tables: {tag: {allow: [read, create, update], rows: "owner = :user_name"}}
    """,
)


def test_a_conflict_clause_is_overridden_only_where_a_table_has_one(sqlite_db, office):
    sqlite_db.run(SCHEMA)
    desk = office.connect(sqlite_db, "tag", "visit").write(DEFINITIONS).open()
    before = sqlite_db.rows("SELECT * FROM tag")
    for action in ("Add", "Edit"):
        for field in ("name", "code"):
            code, message = failure_of(desk.call(action, {field: "taken"}, user="ada"))
            assert (code, "UNIQUE" in message) == ("constraint", True)
    assert sqlite_db.rows("SELECT * FROM tag") == before
    for action in ("Add", "Edit"):
        assert rows_of(desk.call(action, {"name": action}, user="ada"))[0]["name"] == action
    for name in ("first", "second"):
        rows_of(desk.call("Visit", {"name": name}))
    assert sqlite_db.rows("SELECT name FROM latest") == [("second",)]
