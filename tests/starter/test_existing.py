import re

import pytest
import sqlalchemy as sa
from ruamel.yaml import YAML

from deskhand import Deskhand, DeskhandError
from deskhand.starter.address import read_address
from deskhand.starter.existing import database_draft
from tests.support.workspaces import failure_of, rows_of

CLUB = """
CREATE TABLE members (
    id INTEGER PRIMARY KEY, last_name TEXT, country TEXT, email TEXT, contact TEXT,
    phone TEXT, password_hash TEXT, "apiKey" TEXT, birth_date DATE);
INSERT INTO members VALUES
    (1, 'Quillfeather', 'Norway', 'q@club.example', 'a@b.example', '555 0100', 'hunter2', 'k-one',
     '1931-01-02'),
    (2, 'Oddsocks', 'Norway', 'o@club.example', 'a@b.example', '555 0101', 'hunter2', 'k-one',
     '1932-01-02'),
    (3, 'Oddsocks', 'Chile', 'p@club.example', 'Desk', '555 0102', 'swordfish', 'k-two', NULL),
    (4, 'Oddsocks', 'Chile', 'r@club.example', 'Desk', '555 0103', 'swordfish', 'k-two', NULL);
CREATE TABLE courses (id INTEGER PRIMARY KEY, title TEXT);
INSERT INTO courses VALUES (1, 'Knots: part 1');
CREATE TABLE member_courses (
    member_id INTEGER REFERENCES members (id), course_id INTEGER REFERENCES courses (id));
CREATE TABLE fees (
    id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members (id), status TEXT,
    billed_at TIMESTAMP, amount NUMERIC(8, 2));
INSERT INTO fees VALUES
    (1, 1, 'paid', '2023-12-31 23:30:00', 20.5), (2, 3, 'open', '2024-01-01 00:00:00', 99);
CREATE TABLE access_tokens (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO access_tokens VALUES (1, 'opensesame');
CREATE VIEW open_fees AS SELECT id, amount FROM fees WHERE status = 'open';
CREATE TABLE empty (status TEXT, due DATE);
CREATE TABLE deskhand_ledger (run TEXT);
CREATE TABLE alembic_version (version_num TEXT);
"""
ODD_TABLES = [
    "order details", "order_details", "Order-Details", "select", "a.b", 'say "hi"', "it's",
    "Größe", "顧客", "Assistant", "Explore", "2024", "true", "%s:x", "*", "${env:HOME}", "a\nb",
]  # fmt: skip
ODD_COLUMNS = [
    "group", "user_type", "now", "today", "since", "first status", "x.y type", 'q"uo`te kind',
    "größe type", "状態", "100% kind", ":x", "null", "from", "field", "a\ntype", "${now}",
]  # fmt: skip
ODD_VALUES = ["${env:HOME}", "a: b # c", "two\n---\nlines", 'it\'s "so"', "no", "Åre", "- x"]


def init(db, office, schema=None, fair_advice=()):
    draft = database_draft(db.url, schema, office.folder)
    draft.write(office.folder)
    found = Deskhand.check(office.folder)
    assert [each for each in found if not each.message.startswith(fair_advice)] == []
    return draft


def text_of(draft):
    return "".join(text.decode() for name, text in draft.files.items() if name.endswith(".yaml"))


def defined(draft, kind):
    files = [text for name, text in draft.files.items() if name.endswith(".yaml")]
    found = [each for text in files for each in YAML(typ="safe").load_all(text)]
    return {each["name"]: each for each in found if each["kind"] == kind}


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def examples_without_rows(desk):
    actions = [each for each in desk.actions() if each["kind"] != "agent"]
    return [
        example["ask"]
        for action in actions
        for example in action["examples"]
        if not rows_of(desk.call(action["name"], example["input"]))
    ]


def test_an_ordinary_database_answers_at_once(db, office):
    db.run(CLUB)
    draft = init(db, office)
    retrieves = defined(draft, "retrieve")
    listed = {each["table"] for each in retrieves.values()}
    assert listed == {"members", "courses", "fees", "access_tokens", "open_fees", "empty"}
    assert set(defined(draft, "table")) == listed | {"member_courses"}
    assert list(retrieves["ListFees"]["inputs"]) == ["id", "status", "since", "until", "min_amount"]
    assert len(defined(draft, "agent")) == 1
    desk = office.open()
    assert not any(each["writes"] for each in desk.actions() if each["kind"] != "agent")
    assert examples_without_rows(desk) == ["List all empties"]
    in_2023 = desk.call("ListFees", {"since": "2023-01-01", "until": "2023-12-31"})
    assert [row["id"] for row in rows_of(in_2023)] == [1]


def test_secrets_and_personal_data_stay_out(db, office):
    db.run(CLUB)
    draft = init(db, office)
    private = r"Quillfeather|Oddsocks|\.example|555 01|hunter2|swordfish|k-one|k-two|193[12]|sesame"
    assert re.findall(private, text_of(draft) + str(draft.questions)) == []
    assert "members.password_hash, members.apiKey" in draft.notes[0]
    people = office.folder / "people.yaml"
    before, rule, example = people.read_text().partition("# ---")
    people.write_text(before + re.sub(r"(?m)^# ", "", rule + example))
    office.write("{kind: user, name: rita, roles: [reader]}")
    desk = office.open()
    shown = ["id", "last_name", "country", "email", "contact", "phone", "birth_date"]
    assert list(rows_of(desk.call("ListMembers", user="rita"))[0]) == shown
    assert list(rows_of(desk.call("Explore.query", {"sql": "SELECT * FROM members"}))[0]) == shown
    assert [row["id"] for row in rows_of(desk.call("ListMembers", user="sam"))] == [1, 2]
    assert failure_of(desk.call("Explore.query", {"sql": "DELETE FROM fees"}))[0] == "sql_refused"


def test_odd_names_and_values_give_valid_yaml_and_sql(db, office):
    for position, (table, column) in enumerate(zip(ODD_TABLES, ODD_COLUMNS, strict=True)):
        values = [ODD_VALUES[position % len(ODD_VALUES)], "plain", "other"] * 2
        rows = [f"({n}, '{v.replace(chr(39), chr(39) * 2)}', 's')" for n, v in enumerate(values)]
        db.run(
            f"CREATE TABLE {quoted(table)} (user_id INTEGER PRIMARY KEY, {quoted(column)} TEXT, "
            f'"my {{secret}}, a.b!" TEXT); INSERT INTO {quoted(table)} VALUES {", ".join(rows)}'
        )
    draft = init(db, office, fair_advice="The agents OrderDetails")
    tables = defined(draft, "table")
    assert {each.get("physical", name) for name, each in tables.items()} == set(ODD_TABLES)
    assert "physical" not in tables["order_details"]
    assert all(len(each["inputs"]) == 2 for each in defined(draft, "retrieve").values())
    desk = office.open()
    assert examples_without_rows(desk) == []
    columns = {row["column"] for row in rows_of(desk.call("Explore.list_columns"))}
    assert columns == {"user_id", *ODD_COLUMNS}


def test_many_tables_are_shared_out_by_their_foreign_keys(sqlite_db, office):
    tables = "".join(
        f"CREATE TABLE t{n} (id INTEGER PRIMARY KEY, name TEXT, up REFERENCES t{n % 50} (id));"
        for n in range(300)
    )
    sqlite_db.run(f"BEGIN; {tables} COMMIT")
    agents = defined(database_draft(sqlite_db.url, None, office.folder), "agent").values()
    teams = [[int(name.removeprefix("ListT")) for name in each["tools"][:-1]] for each in agents]
    assert sorted(map(sorted, teams)) == [list(range(hub, 300, 50)) for hub in range(50)]
    assert {each["tools"][-1] for each in agents} == {"Explore"}


def test_only_the_first_rows_are_read_and_a_broken_view_is_left_out(sqlite_db, office):
    sqlite_db.run("""
        CREATE VIEW endless AS
            WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;
        CREATE VIRTUAL TABLE pages USING fts5 (body);
        CREATE TABLE gone (id); CREATE VIEW broken AS SELECT id FROM gone; DROP TABLE gone;
    """)
    draft = database_draft(sqlite_db.url, None, office.folder)
    assert set(defined(draft, "table")) == {"endless", "pages"}
    assert draft.notes[0].startswith("Left out broken.")


def test_sqlite_values_that_belie_their_types_make_no_filters(sqlite_db, office):
    sqlite_db.run("""
        CREATE TABLE logs (id INTEGER PRIMARY KEY, at DATETIME, price REAL, cost REAL, day TEXT);
        INSERT INTO logs VALUES (1, 1700000000, 'n/a', 9e999, '2024-05-06');
    """)
    where = defined(init(sqlite_db, office), "retrieve")["ListLogs"]["where"]
    assert where == ["id = :id", "date(day) >= :since", "date(day) <= :until", "cost >= :min_cost"]
    assert examples_without_rows(office.open()) == []


def test_a_postgres_schema_with_comments_twins_and_partitions(postgres_db, office):
    postgres_db.run("""
        CREATE SCHEMA "Shop";
        CREATE TYPE mood AS ENUM ('calm', 'busy');
        CREATE TABLE "Shop".days (ref UUID PRIMARY KEY, feel mood, "Status" TEXT, status TEXT);
        INSERT INTO "Shop".days VALUES (gen_random_uuid(), 'calm', 'upper', 'lower');
        CREATE TABLE "Shop"."Days" (feel mood, at TIMESTAMPTZ) PARTITION BY LIST (feel);
        CREATE TABLE "Shop".calm_days PARTITION OF "Shop"."Days" DEFAULT;
        INSERT INTO "Shop"."Days" VALUES ('busy', '2024-02-03'), ('busy', 'infinity');
        COMMENT ON TABLE "Shop".days IS E'One row: a day.\\n${not} a template';
        COMMENT ON COLUMN "Shop".days.feel IS 'How it went';
    """)
    with pytest.raises(DeskhandError, match="name theirs with --schema"):
        init(postgres_db, office)
    with pytest.raises(DeskhandError, match="Did you mean 'Shop'"):
        init(postgres_db, office, "shops")
    tables = {
        each.get("physical", name): each
        for name, each in defined(init(postgres_db, office, "Shop"), "table").items()
    }
    assert set(tables) == {"days", "Days"}
    assert tables["days"]["description"] == "One row: a day. ${not} a template"
    assert tables["days"]["fields"] == {"feel": {"description": "How it went"}}
    assert examples_without_rows(office.open()) == []


def test_tables_that_the_database_user_may_not_read_are_left_out(postgres_db, office):
    clerk = f"clerk_{postgres_db.name}"
    postgres_db.run(f"""
        CREATE TABLE open (id INTEGER); CREATE TABLE shut (id INTEGER);
        CREATE ROLE {clerk}; GRANT SELECT ON open TO {clerk};
    """)
    url = sa.make_url(postgres_db.url).update_query_dict({"options": f"-crole={clerk}"})
    try:
        draft = database_draft(url.render_as_string(hide_password=False), None, office.folder)
    finally:
        postgres_db.run(f"DROP OWNED BY {clerk}; DROP ROLE {clerk}")
    assert list(defined(draft, "table")) == ["open"]
    assert draft.notes[0].startswith("Left out shut.")


@pytest.mark.parametrize("place", ["before the host", "in the query"])
def test_the_password_goes_to_the_environment(postgres_db, office, monkeypatch, place):
    postgres_db.run("CREATE TABLE things (id INTEGER); INSERT INTO things VALUES (1)")
    url = sa.make_url(postgres_db.url)
    password = url.password or "p@ss/w&rd:%41 #?"
    if place == "in the query":
        url = url._replace(password=None).update_query_dict({"password": password})
    else:
        url = url.set(password=password)
    draft = database_draft(url.render_as_string(hide_password=False), None, office.folder)
    [source] = defined(draft, "source").values()
    after = f"@{url.host}:{url.port}/{url.database}"
    assert source["url"] == f"postgresql://{url.username}:${{env:DATABASE_PASSWORD}}{after}"
    assert list(draft.variables) == ["DATABASE_PASSWORD"]
    draft.write(office.folder)
    monkeypatch.setenv("DATABASE_PASSWORD", password)
    assert Deskhand.check(office.folder) == []


def test_a_url_from_the_environment_stays_there(sqlite_db, office, monkeypatch):
    sqlite_db.run("CREATE TABLE things (id INTEGER)")
    monkeypatch.setenv("COMPANY_URL", sqlite_db.url)
    draft = database_draft("${env:COMPANY_URL}", None, office.folder)
    assert defined(draft, "source")["company"]["url"] == "${env:COMPANY_URL}"


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("postgresql://me:@db/shop", "postgresql://me:@db/shop"),
        (
            "postgresql:///shop?password=pw&user=me",
            "postgresql://:${env:DATABASE_PASSWORD}@/shop?user=me",
        ),
        (
            "postgres://me:pw@db/shop?sslpassword=pw&sslmode=require",
            "postgres://me:${env:DATABASE_PASSWORD}@db/shop?sslmode=require"
            "&sslpassword=${env:DATABASE_SSL_PASSWORD}",
        ),
    ],
)
def test_the_rest_of_an_address_is_kept(typed, written, tmp_path):
    assert read_address(typed, tmp_path).written == written


def test_columns_that_only_sound_secret_are_shown(sqlite_db, office):
    sqlite_db.run("CREATE TABLE jobs (secretary TEXT, input_tokens INT, pass_rate REAL, pin INT)")
    shown = defined(init(sqlite_db, office), "retrieve")["ListJobs"]["show"]
    assert shown == ["secretary", "input_tokens", "pass_rate"]
