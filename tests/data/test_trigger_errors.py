"""A database's own trigger words its error itself, and may quote what a role hides."""

from contextlib import closing

import pytest

from tests.support.databases import new_database
from tests.support.workspaces import failure_of

DEFINITIONS = """
{kind: write, name: Rename, table: client, operation: update, where: id = 1, values: {name: Bo}}
---
{kind: role, name: rep, actions: Rename, tables: {client: {allow: [read, update], hide: memo}}}
---
{kind: user, name: rita, roles: rep}
"""
TRIGGER = "TRIGGER guard AFTER UPDATE ON client {} FOR EACH ROW"
FUNCTION = (
    "CREATE FUNCTION object() RETURNS trigger LANGUAGE plpgsql AS "
    "$$BEGIN RAISE 'No, %', OLD.memo USING ERRCODE = '{}'; END$$; "
)
CALLING = " EXECUTE FUNCTION object()"
OBJECTIONS = {
    "sqlite": f"CREATE {TRIGGER.format('')} BEGIN SELECT RAISE(ABORT, 'No, bankrupt'); END",
    "mariadb": f"CREATE {TRIGGER.format('')} SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'bankrupt'",
    "postgres": f"{FUNCTION.format('check_violation')} CREATE {TRIGGER.format('')} {CALLING}",
    "postgres at the commit": f"{FUNCTION.format('ZZ001')} CREATE CONSTRAINT "
    f"{TRIGGER.format('INITIALLY DEFERRED')} {CALLING}",
}


@pytest.mark.parametrize("place", OBJECTIONS)
def test_only_admin_is_told_what_a_trigger_said(request, office, place):
    with new_database(request, place.split()[0]) as db, closing(office):
        db.run("CREATE TABLE client (id int PRIMARY KEY, name text, memo text)")
        db.run("INSERT INTO client VALUES (1, 'Al', 'bankrupt')")
        db.run(OBJECTIONS[place])
        desk = office.connect(db, "client").write(DEFINITIONS).open()
        code, message = failure_of(refused := desk.call("Rename", user="rita"))
        assert code == "constraint"
        assert "triggers or functions objected" in message
        assert "bankrupt" not in repr(desk.trace(refused.run, user="rita"))
        assert "bankrupt" in failure_of(desk.call("Rename"))[1]
