import uuid
from contextlib import closing

import pytest
import sqlalchemy as sa

from tests.records.billing import TABLES, billing_fixture
from tests.support.workspaces import rows_of

DEFINITIONS = """
kind: write
name: Receive
steps:
  - {table: note, operation: create, values: {body: received}}
  - {table: stock, operation: update, where: sku = 'nut', set: {on_hand: on_hand + 1}}
"""

opened = billing_fixture(DEFINITIONS, lock_timeout=0.05)


@pytest.fixture
def billing(opened):
    url = opened.db.url
    yield opened.reset()
    connect(opened, url)


def connect(billing, url):
    billing.office.connect(type("Elsewhere", (), {"url": url}), *TABLES, lock_timeout=0.05)


def test_a_lock_is_named_and_the_write_works_once_it_is_gone(billing):
    locks = {
        "sqlite": ["BEGIN IMMEDIATE", "BEGIN; SELECT * FROM stock"],
        "postgres": ["BEGIN; SELECT * FROM stock FOR UPDATE"],
    }
    for lock in locks[billing.db.product]:
        with closing(billing.db.connect()) as holder:
            for statement in lock.split(";"):
                holder.execute(statement)
            code, message = billing.refused("Receive")
        assert code == "source_locked"
        assert "locked by another program" in message
    assert rows_of(billing.call("Receive")) == [{"sku": "nut", "on_hand": 11}]


def test_a_read_only_database_is_named(billing):
    option = {"sqlite": "mode=ro", "postgres": "options=-c%20default_transaction_read_only%3Don"}
    connect(billing, f"{billing.db.url}?{option[billing.db.product]}")
    code, message = billing.refused("Receive")
    assert code == "source_read_only"
    assert "nothing was written" in message


@pytest.mark.parametrize("opened", ["postgres"], indirect=True)
def test_a_refusal_is_not_taken_for_a_database_that_is_down(billing):
    """The trigger runs at the commit, where a lost connection would put the write in doubt."""
    raising = (
        "CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql "
        "AS $$ BEGIN RAISE '{}' USING ERRCODE = '{}'; END $$"
    )
    billing.db.run(raising.format("", "P0001"))
    billing.db.run(
        "CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON note INITIALLY DEFERRED "
        "FOR EACH ROW EXECUTE FUNCTION refuse()"
    )
    try:
        for state, said, code in [
            ("U0001", "the books are closed", "constraint"),
            ("44000", "new row violates check option", "constraint"),
            ("55000", "cannot insert into view", "invalid_query"),
            ("0A000", "cannot use serializable mode in a hot standby", "source_read_only"),
        ]:
            billing.db.run(raising.format(said, state))
            assert billing.refused("Receive")[0] == code
    finally:
        billing.db.run("DROP FUNCTION refuse CASCADE")


def test_a_database_that_is_gone_is_named(billing):
    connect(billing, billing.db.url + "_gone")
    code, message = billing.refused("Receive")
    assert code == "source_unavailable"
    assert message.startswith("The database 'db' cannot be used")


@pytest.mark.parametrize("opened", ["postgres"], indirect=True)
def test_a_user_who_may_not_create_the_ledger_is_told_how_to_get_one(billing):
    user = f"clerk_{uuid.uuid4().hex[:8]}"
    billing.db.run(
        f"DROP TABLE IF EXISTS deskhand_ledger; CREATE USER {user} PASSWORD '{user}_pass';"
        f"REVOKE CREATE ON SCHEMA public FROM PUBLIC; GRANT ALL ON note, stock TO {user}"
    )
    url = sa.make_url(billing.db.url).set(username=user, password=f"{user}_pass")
    connect(billing, url.render_as_string(hide_password=False))
    try:
        code, message = billing.refused("Receive")
        assert code == "source_denied"
        billing.db.run(message[message.index("CREATE TABLE") :])
        assert "deskhand_ledger" in billing.refused("Receive")[1]
        billing.db.run(f"GRANT SELECT, INSERT ON deskhand_ledger TO {user}")
        assert rows_of(billing.call("Receive")) == [{"sku": "nut", "on_hand": 11}]
    finally:
        billing.db.run(f"DROP OWNED BY {user}; DROP USER {user}")
