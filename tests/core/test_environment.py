import pytest

from deskhand.testing import ScriptedModel, say
from tests.support.workspaces import rows_of


@pytest.fixture
def shop(office, sqlite_db, monkeypatch):
    sqlite_db.run("CREATE TABLE item (name TEXT); INSERT INTO item VALUES ('bolt')")
    monkeypatch.setenv("SHOP_FILE", str(sqlite_db.file))
    monkeypatch.setenv("SHOP_EMPTY", "")
    monkeypatch.delenv("SHOP_UNSET", raising=False)
    return office.write(
        "{kind: table, name: item, source: db}\n---\n{kind: retrieve, name: Items, table: item}"
    )


def connect(shop, url):
    return shop.write(f"kind: source\nname: db\nurl: {url}", "source.yaml")


@pytest.mark.parametrize(
    "url",
    [
        "sqlite:///${env:SHOP_FILE}",
        "sqlite:///${env:SHOP_FILE:-other.db}",
        "${env:SHOP_UNSET:-sqlite:///../company.db}",
        "${env:SHOP_EMPTY:-sqlite:///../company.db}",
        "sqlite:///../company${env:SHOP_UNSET:-}.db",
    ],
)
def test_a_connection_setting_reads_the_environment_or_its_default(shop, url):
    assert connect(shop, url).problems() == []


def test_a_variable_that_is_not_set_is_named_once(shop):
    [problem] = connect(shop, "${env:SHOP_UNSET}").problems()
    assert problem.startswith("source.yaml:3: The environment variable SHOP_UNSET is not set.")


@pytest.mark.parametrize("url", ["${env:NONE:-${env:SHOP_FILE}}", "${env:SHOP FILE}", "${env:SHOP"])
def test_a_variable_that_is_misspelt_or_nested_is_not_taken_for_text(shop, url):
    [problem] = connect(shop, f"sqlite:///{url}").problems()
    assert "Write a variable as ${env:NAME}" in problem


def test_nothing_else_reads_the_environment(shop, monkeypatch):
    monkeypatch.setenv("WORD", "out")
    connect(shop, "sqlite:///${env:SHOP_FILE}").write(
        """
        kind: sql
        name: Echo
        source: db
        inputs:
          given: {}
          usual: {default: "${env:WORD}"}
          mine: {from: user.word}
        query: SELECT :given AS a, :usual AS b, :mine AS c, '${env:WORD}' AS d
        ---
        {kind: user, name: admin, attributes: {word: "${env:WORD}"}}
        ---
        {kind: agent, name: Assistant, persona: "Say ${env:WORD}."}
        ---
        {kind: write, name: Add, table: item, operation: create, values: {name: "${env:WORD}"}}
        """,
        "more.yaml",
    )
    with ScriptedModel(say("No.").expecting("Say ${env:WORD}.")) as model:
        desk = shop.open(model)
        desk.ask("Hello")
    [row] = rows_of(desk.call("Echo", {"given": "${env:WORD}"}))
    assert set(row.values()) == {"${env:WORD}"}
    assert desk.call("Add").status == "failed"
    assert rows_of(desk.call("Items")) == [{"name": "bolt"}]
    assert shop.problems() == [
        "more.yaml:14: ${env:NAME} is read only in connection settings, such as `url`."
    ]
