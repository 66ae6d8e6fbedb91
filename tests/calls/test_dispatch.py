import pytest

from tests.support.databases import SQLiteDatabase
from tests.support.workspaces import Office, failure_of, rows_of

DEFINITIONS = """
kind: sql
name: Mine
source: db
inputs:
  rep: {type: integer, from: user.rep}
  who: {from: user.name}
  region: {default_from: user.region, default: anywhere}
query: SELECT :rep AS rep, :who AS who, :region AS region
---
kind: retrieve
name: Accounts
table: account
inputs:
  rep: {type: integer}
  name: {required: false}
where: [rep = :rep, name = :name]
show: [id]
---
kind: sql
name: OneAccount
source: db
before: Accounts
inputs:
  rep: {type: integer, from: user.rep}
  name: {required: false}
  account: {type: integer, from: before.id}
query: SELECT :account AS account
---
kind: sql
name: AllAccounts
source: db
before: Accounts
inputs:
  rep: {type: integer}
  accounts: {type: "integer[]", default_from: before.id}
query: SELECT count(*) AS n FROM account WHERE id IN :accounts
---
{kind: explore, name: Any, source: db}
---
{kind: python, name: Through, function: "tools:through"}
---
{kind: role, name: reader, tables: {account: {allow: read}}}
---
{kind: role, name: named, actions: [Mine, OneAccount, AllAccounts, Through]}
---
{kind: role, name: all, actions: "*"}
---
{kind: role, name: explorer, actions: Any}
---
{kind: role, name: browser, actions: Any.list_columns}
---
{kind: user, name: ann, roles: [named, reader], attributes: {rep: 1, region: north}}
---
{kind: user, name: bob, roles: [named], attributes: {rep: 0}}
---
{kind: user, name: star, roles: [all, reader]}
---
{kind: user, name: eve, roles: [explorer, reader]}
---
{kind: user, name: lee, roles: [browser, reader]}
---
{kind: user, name: nobody}
"""
TOOLS = """
from deskhand import Handle


def through(desk: Handle, action: str):
    return desk.call(action, {"action": action} if action == "Through" else {"rep": 1})
"""


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dispatch")
    db = SQLiteDatabase(folder / "company.db")
    db.run(
        "CREATE TABLE account (id INTEGER PRIMARY KEY, rep INTEGER, name TEXT);"
        "INSERT INTO account VALUES (10, 1, 'Acme'), (11, 1, 'Bolt'), (12, 2, 'Cog')"
    )
    with Office(folder) as office:
        yield office.connect(db, "account").write(DEFINITIONS).write(TOOLS, "tools.py").open()


@pytest.mark.parametrize(
    ("user", "given", "row"),
    [
        ("ann", {}, {"rep": 1, "who": "ann", "region": "north"}),
        ("ann", {"region": None}, {"rep": 1, "who": "ann", "region": "north"}),
        ("ann", {"region": "south"}, {"rep": 1, "who": "ann", "region": "south"}),
        ("bob", {}, {"rep": 0, "who": "bob", "region": "anywhere"}),
    ],
)
def test_the_runtime_fills_inputs_from_the_user(desk, user, given, row):
    assert rows_of(desk.call("Mine", given, user=user)) == [row]


@pytest.mark.parametrize("value", [2, None])
def test_no_caller_sets_an_input_that_says_from(desk, value):
    assert "A caller cannot set it" in failure_of(desk.call("Mine", {"rep": value}, user="ann"))[1]


def test_such_an_input_is_not_on_offer(desk):
    [schema] = [each["input"] for each in desk.actions(user="ann") if each["name"] == "Mine"]
    assert (list(schema["properties"]), schema["required"]) == (["region"], [])


@pytest.mark.parametrize(
    ("user", "action", "given", "code"),
    [
        ("star", "Mine", {}, "missing_value"),
        ("admin", "Mine", {}, "missing_value"),
        ("ann", "OneAccount", {"name": "Cog"}, "missing_value"),
        ("ann", "OneAccount", {}, "too_many_rows"),
    ],
)
def test_an_action_is_refused_without_one_value_to_fill_in(desk, user, action, given, code):
    assert failure_of(desk.call(action, given, user=user))[0] == code


def test_before_gets_the_shared_inputs_and_needs_no_grant(desk):
    assert rows_of(desk.call("OneAccount", {"name": "Bolt"}, user="ann")) == [{"account": 11}]
    assert failure_of(desk.call("Accounts", {"rep": 1}, user="ann"))[0] == "forbidden"


def test_the_tables_of_before_do_need_a_grant(desk):
    assert failure_of(desk.call("OneAccount", user="bob"))[0] == "forbidden"


@pytest.mark.parametrize(
    ("given", "count"), [({"rep": 1}, 2), ({"rep": 9}, 0), ({"rep": 1, "accounts": [12]}, 1)]
)
def test_a_list_takes_a_column_of_befores_rows(desk, given, count):
    assert rows_of(desk.call("AllAccounts", given, user="ann")) == [{"n": count}]


def test_a_wrong_call_does_not_start_before(desk):
    result = desk.call("AllAccounts", {"rep": 1, "accounts": "x"})
    assert failure_of(result)[0] == "invalid_input"
    assert desk.trace(result.run)["steps"][0]["steps"] == []


@pytest.mark.parametrize(
    ("user", "allowed"),
    [
        ("admin", {"Accounts", "Any.query", "Any.list_columns"}),
        ("star", {"Accounts", "Any.query", "Any.list_columns"}),
        ("eve", {"Any.query", "Any.list_columns"}),
        ("lee", {"Any.list_columns"}),
        ("nobody", set()),
    ],
)
def test_a_role_grants_actions_by_name_by_owner_or_all(desk, user, allowed):
    calls = {"Accounts": {"rep": 1}, "Any.query": {"sql": "SELECT 1"}, "Any.list_columns": {}}
    results = {name: desk.call(name, given, user=user) for name, given in calls.items()}
    assert {name for name, each in results.items() if each.status == "done"} == allowed
    assert {each.error["code"] for each in results.values() if each.error} <= {"forbidden"}
    assert {each["name"] for each in desk.actions(user=user)} & calls.keys() == allowed


def test_a_call_from_another_action_is_checked_too(desk):
    assert len(rows_of(desk.call("Through", {"action": "Accounts"}, user="star"))) == 2
    assert failure_of(desk.call("Through", {"action": "Accounts"}, user="ann"))[0] == "forbidden"


def test_calls_that_nest_without_end_are_stopped(desk):
    assert failure_of(desk.call("Through", {"action": "Through"}))[0] == "too_deep"


def test_an_unknown_action_suggests_only_what_the_user_may_call(desk):
    assert failure_of(desk.call("Acounts"))[1].endswith("Did you mean 'Accounts'?")
    assert "Accounts" not in failure_of(desk.call("Acounts", user="eve"))[1]
    assert "Any.query" in failure_of(desk.call("Any"))[1]
    assert failure_of(desk.call("Mine", user="anne"))[0] == "unknown_user"
