"""On PostgreSQL, each user's SQL runs as their own role."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from deskhand.data.past_rows import seen_then
from deskhand.data.scan import Scan
from tests.data.small_company import empty_site
from tests.support.workspaces import failure_of, rows_of

TABLES = """
CREATE USER {0}_desk PASSWORD 'unguessable' NOINHERIT;
CREATE ROLE {0}_ann; CREATE ROLE {0}_bo; CREATE ROLE {0}_stranger;
GRANT {0}_ann, {0}_bo TO {0}_desk;
GRANT CREATE ON SCHEMA public TO {0}_desk;
CREATE TABLE deal (id int PRIMARY KEY, owner text DEFAULT current_user, total int);
INSERT INTO deal VALUES (1, '{0}_ann', 10), (2, '{0}_bo', 80);
CREATE TABLE wage (id int);
ALTER TABLE deal OWNER TO {0}_desk;
ALTER TABLE deal ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON deal USING (owner = current_user);
GRANT ALL ON deal TO {0}_ann, {0}_bo, {0}_stranger
"""
DEFINITIONS = """
{kind: explore, name: Any, source: db}
---
kind: role
name: seller
actions: "*"
tables: {deal: {allow: [read, create, update]}, wage: {allow: read}}
---
kind: write
name: Add
table: deal
operation: create
inputs: {id: {type: integer}, total: {type: integer}, owner: {required: false}}
require: {that: (SELECT sum(total) FROM deal) + :total <= 100, else: Over the company's limit.}
values: {id: "${id}", total: "${total}", owner: "${owner}"}
---
kind: write
name: Clear
table: deal
operation: update
inputs: {id: {type: integer}}
where: id = :id
values: {total: 0}
"""
WITHOUT_A_ROLE = {
    "unset": "null",
    "empty": "''",
    "reset": "none",
    "listed": "[a, b]",
    "unknown": "PREFIX_missing",
    "stranger": "PREFIX_stranger",
    "quoting": "'PREFIX_ann\"; RESET ROLE'",
}


@pytest.fixture(scope="module")
def site(request):
    prefix = f"r{uuid.uuid4().hex[:8]}"
    with empty_site(request, "postgres") as made:
        made.db.run(TABLES.format(prefix))
        url = sa.make_url(made.db.url).set(username=f"{prefix}_desk", password="unguessable")
        # The driver takes any text for true.
        url = url.update_query_dict({"autocommit": "false"})
        login = type("Login", (), {"url": url.render_as_string(hide_password=False)})
        made.office.connect(login, "deal", "wage", database_role="'${user_db_role}'")
        users = [
            f"{{kind: user, name: {name}, roles: seller, attributes: {{db_role: {role}}}}}"
            for name, role in ({"ann": "PREFIX_ann", "bo": "PREFIX_bo"} | WITHOUT_A_ROLE).items()
        ]
        made.office.write("\n---\n".join([DEFINITIONS, *users]).replace("PREFIX", prefix))
        made.prefix = prefix
        yield made.open()
        roles = ", ".join(f"{prefix}_{name}" for name in ("desk", "ann", "bo", "stranger"))
        made.db.run(f"DROP OWNED BY {roles}; DROP ROLE {roles}")


def test_row_security_applies_and_no_pooled_connection_keeps_a_role(site):
    def seen(user):
        assert site.failure("SELECT 1 / 0", user)[0] == "invalid_query"
        return site.values("SELECT id FROM deal WHERE id < 3 ORDER BY id", user)

    expected = {"ann": [(1,)], "bo": [(2,)], "admin": [(1,), (2,)]}
    assert {user: seen(user) for user in expected} == expected
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(seen, [*expected] * 3)) == [*expected.values()] * 3
    assert site.failure("SELECT * FROM wage", "ann") == (
        "forbidden",
        "The database 'db' does not allow that to ann's role.",
    )


def test_a_trigger_is_shown_no_changed_row_that_row_security_hides(site):
    changed = [{"id": key, "owner": "earlier", "total": 1} for key in (1, 2)]
    scan = Scan(site.desk._runner.caller("ann"), "deal")
    assert seen_then(scan, "total > 0", changed) == [changed[0], None]


def test_a_user_without_a_usable_role_is_refused(site):
    for user in WITHOUT_A_ROLE:
        assert site.failure("SELECT id FROM deal", user)[0] == "forbidden", user
    assert failure_of(site.call("Clear", {"id": 1}, "unset"))[0] == "forbidden"


def test_a_write_is_the_roles_own_but_its_ledger_and_require_are_not(site):
    def refusal(action, **given):
        return failure_of(site.call(action, given, "ann"))[0]

    [row] = rows_of(site.call("Add", {"id": 3, "total": 5}, "ann"))
    assert row["owner"] == f"{site.prefix}_ann"
    assert refusal("Add", id=4, total=20) == "requirement_failed"
    assert refusal("Add", id=4, total=1, owner=f"{site.prefix}_bo") == "forbidden"
    assert refusal("Clear", id=2) == "no_match"
    owner = "SELECT tableowner FROM pg_tables WHERE tablename = 'deskhand_ledger'"
    assert site.db.rows(owner) == [(f"{site.prefix}_desk",)]
    site.db.run("ALTER TABLE deal FORCE ROW LEVEL SECURITY")
    assert refusal("Add", id=4, total=20) == "source_denied"
    site.db.run("ALTER TABLE deal NO FORCE ROW LEVEL SECURITY")


def test_no_other_product_passes_over_the_key(office, sqlite_db):
    office.connect(sqlite_db, database_role="'${team}'", token="written")
    problems = "\n".join(office.problems())
    for expected in ("is SQLite, which has no `database_role`", "not 'team'", "out of the file"):
        assert expected in problems
