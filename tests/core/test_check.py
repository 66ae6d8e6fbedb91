import pytest

from deskhand import Deskhand, DeskhandError

SQL = "kind: sql\nname: Count\nsource: db\nquery: SELECT count(*) FROM item\n"
WRITE = "kind: write\nname: Drop\ntable: item\noperation: delete\nwhere: id = 1\n"


@pytest.fixture
def shop(office, sqlite_db):
    sqlite_db.run("CREATE TABLE item (id INTEGER PRIMARY KEY, name TEXT)")
    return office.connect(sqlite_db, "item")


def with_input(declaration):
    return f"{SQL}inputs:\n  n: {declaration}\n"


ONE_MISTAKE = [
    (SQL + "descripton: x", 5, "Unknown key 'descripton'. Did you mean 'description'?"),
    (SQL + "colour: red", 5, "Unknown key 'colour'. Choose from: kind, name,"),
    (SQL.replace("query", "qeury"), 4, "Did you mean 'query'?"),
    (SQL.replace("name", "nmae"), 2, "Did you mean 'name'?"),
    (SQL.replace("kind: sql", "kind: SQL"), 1, "There is no kind 'SQL'. Did you mean 'sql'?"),
    (SQL.replace("kind:", "Kind:"), 1, "no `kind`. Is 'Kind' meant?"),
    (SQL.replace("kind: sql", "kind:"), 1, "no `kind`, such as"),
    (SQL.replace("source: db\n", ""), 1, "The key 'source' is missing."),
    (SQL.replace("db", "dbs"), 3, "There is no source 'dbs'. Did you mean 'db'?"),
    (SQL.replace("Count", "Count them"), 2, "cannot be a name here"),
    (SQL.replace("item", "itme"), 4, "Did you mean 'item'?"),
    (SQL + "name: Other", 5, "The key 'name' is given twice."),
    (SQL + "---\n" + SQL, 7, "'Count' is already taken, at definitions.yaml:2."),
    (SQL + "---\nkind: agent\nname: Count", 7, "'Count' is already taken"),
    (SQL + "description: [a]", 5, "'description' must be text, not a list."),
    (SQL + "description: {a}", 5, "put it in double quotes"),
    (SQL + "before: Cuont", 5, "Did you mean 'Count'?"),
    (SQL + "before: Count", 5, "circle: Count > Count"),
    (SQL + "before: Any\n---\n{kind: explore, name: Any, source: db}", 5, "Any.query"),
    (SQL + "before: Any.query\n---\n{kind: explore, name: Any, source: db}", 5, "needs 'sql'"),
    (SQL + "examples:\n  ask: Hi\n  inptu: {}", 7, "Did you mean 'input'?"),
    (SQL + "examples:\n  - ask: Hi\n  - ask: Ho\n    input: {n: 1}", 8, "There is no input 'n'."),
    (SQL + "inptus:\n  n: {type: integer}\nexamples: {ask: Hi, input: {n: 1}}", 5, "'inputs'?"),
    (with_input("integer"), 6, "not 'integer'. Its keys are: type, description,"),
    (with_input("{type: integr}"), 6, "There is no type 'integr'. Did you mean 'integer'?"),
    (with_input("{type: int}") + "examples: {ask: Hi, input: {n: 1}}", 6, "no type 'int'"),
    (with_input("{type: 'string[]]'}"), 6, "There is no type 'string[]]'."),
    (with_input("\n    type: object\n    fields:\n      a: {requird: false}"), 9, "'required'?"),
    (with_input("{required: perhaps}"), 6, "'required' must be true or false, not 'perhaps'."),
    (with_input("{type: integer, default: many}"), 6, "'n' must be a whole number"),
    (with_input("{type: integer, min: few, default: 1}"), 6, "'min' must be a whole number"),
    (with_input("{type: integer, min: 5, max: 1}"), 6, "'max' must be at least 5, not 1."),
    (with_input("{options: [a], default: b}"), 6, "'n' must be one of a, not 'b'."),
    (with_input("{options: []}"), 6, "`options` is empty"),
    (with_input("{type: object, min: 1}"), 6, "`min` is for single values."),
    (with_input("{from: }"), 6, "'from' is empty."),
    (with_input("{from: usr.id}"), 6, "user.ATTRIBUTE, before.NAME or shared.NAME"),
    (with_input("{from: before.id}"), 6, "needs a `before:` action"),
    (with_input("{from: user.id, default: a}"), 6, "has no default"),
    (SQL + "inputs:\n  user_id: {}", 6, "cannot start with 'user_'"),
    (SQL + "inputs:\n  today: {}", 6, "is the clock's"),
    ("kind: type\nname: date\nfields: {a: {}}", 2, "'date' is a built-in type."),
    (
        "kind: type\nname: Part\nfields:\n  parts: {type: 'Part[]'}\n---\n"
        + with_input("{type: Part}"),
        4,
        "The type 'Part' contains itself.",
    ),
    ("kind: role\nname: r\ntables:\n  item:\n    allow:\n    - read\n    - raed", 7, "'read'?"),
    ("kind: role\nname: r\ntables:\n  item:\n    allow: read\n    row: id = 1", 6, "'rows'?"),
    ("kind: role\nname: r\ntables:\n  item:\n    allow: read\n    rows:", 4, "'rows' is empty."),
    ("kind: user\nname: u\nroles:\n  - ", 4, "An entry of 'roles' must be text, not empty."),
    ("kind: model\nname: m\nprovider: openai\ntimeout: soon", 4, "'timeout' must be a number"),
    ("kind: agent\nname: A\nmax_steps: 0", 3, "must be greater than or equal to 1, not 0."),
    (WRITE + "each: true", 6, "'each' must be text or a list, not true."),
]


@pytest.mark.parametrize(("text", "line", "said"), ONE_MISTAKE)
def test_one_mistake_gives_one_message_at_its_line(shop, text, line, said):
    [problem] = shop.write(text).problems()
    assert problem.startswith(f"definitions.yaml:{line}: ")
    assert said in problem


def test_every_mistake_is_reported_at_once_in_the_order_of_the_files(shop):
    shop.write(
        """
        kind: agent
        name: Helper
        tools: [Broken, Fine, Mising]
        ---
        kind: sql
        name: Broken
        query: "SELECT 1
        ---
        kind: sql
        name: Fine
        source: db
        inptus:
          n: {type: integr}
        query: SELECT 1
        """,
        "a.yaml",
    ).write("kind: retrieve\nname: Missing\ntable: item\nshow: [nmae]", "more/b.yml")
    found = shop.problems()
    places = [problem.split(": ")[0] for problem in found]
    assert places == ["a.yaml:3", "a.yaml:7", "a.yaml:12", "a.yaml:13", "more/b.yml:4"]
    assert found[0].endswith("Did you mean 'Missing'?")
    assert found[4].endswith("Did you mean 'name'?")


def test_a_key_that_only_resembles_another_gives_no_second_message(shop):
    [problem] = shop.write("kind: agent\nname: A\nreasons: [a, b]").problems()
    assert "Unknown key 'reasons'" in problem


def test_kinds_other_than_actions_have_names_of_their_own(shop):
    shop.write("{kind: role, name: item}\n---\n{kind: user, name: item, roles: item}")
    assert shop.problems() == []


def test_types_that_multiply_are_refused(shop):
    types = [
        f"{{kind: type, name: T{n}, fields: {{a: {{type: T{n + 1}}}, b: {{type: T{n + 1}}}}}}}"
        for n in range(40)
    ]
    shop.write("\n---\n".join([*types, "{kind: type, name: T40, fields: {a: {}}}"]))
    assert "A type may hold 2,000 fields in 16 levels" in shop.problems()[0]


def test_a_password_in_the_wrong_place_is_not_quoted(office):
    office.write("kind: source\nname: db\nurl: ['postgresql://u:hunter2@127.0.0.1/db']")
    assert office.problems() == ["definitions.yaml:3: 'url' must be text, not a list."]


def test_opening_raises_every_mistake(shop):
    shop.write(SQL + "descripton: x\nbefore: Nothing")
    with pytest.raises(DeskhandError) as raised:
        Deskhand.open(shop.folder)
    assert raised.value.code == "invalid_definition"
    assert raised.value.message.splitlines() == shop.problems()


@pytest.mark.parametrize("files", [{}, {"a.yaml": "# later\n---\n"}, {".old/a.yaml": SQL}])
def test_a_folder_without_definitions_says_how_to_begin(office, files):
    for file, text in files.items():
        office.write(text, file)
    with pytest.raises(DeskhandError, match=r"no definitions in .* `deskhand init URL`"):
        Deskhand.check(office.folder)


def test_an_open_desk_follows_edits_and_outlasts_a_broken_one(shop, caplog):
    desk = shop.write(SQL).open()

    def names():
        return {action["name"] for action in desk.actions()} - {"Assistant"}

    shop.write(SQL.replace("Count", "Renamed"))
    assert names() == {"Renamed"}
    shop.write(SQL + "oops: [")
    assert names() == {"Renamed"}
    assert "definitions.yaml:5" in caplog.text
    shop.write(SQL)
    assert names() == {"Count"}
