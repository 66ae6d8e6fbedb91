"""What a search finds, and in which order."""

import pytest

from tests.support.directory import Directory, exact_keys, found, keys
from tests.support.workspaces import failure_of


def test_the_real_model_finds_a_name_as_people_say_it(office, sqlite_db):
    desk = Directory(office, sqlite_db).define().office.open()
    for text, key in [("Bobby Jones", 1), ("Jones, Robert", 1), ("Hamalainen", 2), ("Oyelran", 6)]:
        rows = found(desk, text)
        assert (rows[0]["key"], rows[0]["exact"]) == (key, False)
        assert 1 > rows[0]["score"] > rows[1]["score"] >= rows[-1]["score"] >= 0


def test_the_key_comes_first_then_exact_fields_then_whole_labels(directory):
    directory.db.run("INSERT INTO person (id, name) VALUES (0, '3')")
    desk = directory.define(search="exact: [email, badge]").office.open()
    rows = found(desk, " 3 ")
    assert rows[:3] == [
        {"key": 3, "label": "Maria Garcia", "score": 1, "exact": True},
        {"key": 1, "label": "Robert Jones", "score": 1, "exact": True},
        {"key": 0, "label": "3", "score": 1, "exact": True},
    ]
    assert sorted(row["key"] for row in rows[3:] if not row["exact"]) == [2, 4, 5, 6]
    cut = desk.call("Find", {"text": "3", "limit": 2}).output
    assert cut == {"rows": rows[:2], "truncated": True}
    assert exact_keys(desk, "terhi   HAMALAINEN") == [2]
    assert exact_keys(desk, "maria garcia") == [3, 4]


def test_an_exact_field_ignores_case_and_takes_any_text(directory):
    desk = directory.define(search="exact: [id, email, badge]").office.open()
    assert keys(desk, "rob@example.COM", only_exact=True) == [1]
    assert keys(desk, "åsa@EXAMPLE.com", only_exact=True) == [2]
    assert keys(desk, "072", only_exact=True) == [4]
    odd = [
        "%",
        "å*",
        "å?a@example.com",
        "å[^]",
        "' OR 1=1 --",
        "9" * 12,
        "9" * 30,
        "1.5",
        "{",
        "\\",
    ]
    assert [text for text in odd if exact_keys(desk, text)] == []
    assert found(desk, "  ") == []


def test_only_exact_needs_no_model_and_no_index(directory, word_models):
    word_models.before_each = word_models.fail
    desk = directory.define("where: active = 1", "exact: badge").office.open()
    assert keys(desk, "3", only_exact=True) == [3, 1]
    assert keys(desk, "5", only_exact=True) == []
    assert keys(desk, "Robert Jones", only_exact=True) == []


def test_searches_over_one_embedding_have_filters_of_their_own(directory, word_models):
    directory.define("where: active = 1", "where: [city = :user_city], show: [city, badge]")
    directory.office.write("{kind: search, name: Anyone, embedding: Names}", "more.yaml")
    desk = directory.grant("").office.open()
    assert [row["label"] for row in found(desk, "Maria", "rita")] == ["Maria Garcia (Lima, 72)"]
    assert exact_keys(desk, "Maria Garcia (Lima, 72)", "rita") == [4]
    assert keys(desk, "3", "rita") == [4]
    assert keys(desk, "Maria") == []
    anyone = desk.call("Anyone", {"text": "Quentin Blake"}).output["rows"]
    assert sorted(row["key"] for row in anyone) == [1, 2, 3, 4, 6]
    assert word_models.asked.count(("usual", "robert jones")) == 1


@pytest.mark.parametrize(
    ("sql_type", "key", "typed"),
    [
        ("text", 'A"B\\,{Ü}', 'a"B\\,{Ü}'),
        ("text", "007", "007"),
        ("bigint", 2**60 + 1, str(2**60 + 1)),
        ("numeric(6, 2)", 12.5, "12.50"),
        ("date", "2026-03-03", "2026-03-03"),
        ("uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"),
    ],
)
def test_a_key_keeps_its_own_type(office, db, word_models, sql_type, key, typed):
    db.run(f"CREATE TABLE part (code {sql_type} PRIMARY KEY, name text)")
    db.run(f"INSERT INTO part VALUES ('{key}', 'Brass hinge')")
    office.connect(db, "part").write("""
        {kind: embedding, name: Names, table: part, fields: name}
        ---
        {kind: search, name: Find, embedding: Names}
    """)
    desk = office.open()
    assert keys(desk, "hinge") == exact_keys(desk, typed) == [key]
    assert exact_keys(desk, "7") == []


def test_a_record_without_a_name_is_found_by_its_key_alone(sqlite_directory):
    desk = sqlite_directory.define(fields="alias").office.open()
    assert 5 not in keys(desk, "Falcon")
    assert found(desk, "5")[0] == {"key": 5, "label": "5", "score": 1, "exact": True}


def test_a_huge_name_is_cut_and_a_huge_request_refused(sqlite_directory):
    sqlite_directory.db.run(f"UPDATE person SET name = '{'Robert ' * 700_000}' WHERE id = 1")
    desk = sqlite_directory.add(120, "Robert").define().office.open()
    assert len(found(desk, "1")[0]["label"]) == 200
    assert (len(found(desk, "Robert")), len(found(desk, "Robert", limit=100))) == (10, 100)
    for given in ({"text": "a" * 1001}, {"text": "a", "limit": 101}, {"text": "a", "limit": 0}):
        assert failure_of(desk.call("Find", given))[0] == "invalid_input"


@pytest.mark.parametrize(
    ("embedding", "search", "fields", "message"),
    [
        ("", "", "nmae", "1: person has no field 'nmae'. Did you mean 'name'?"),
        ("", "", "", "1: `fields` is empty."),
        ("model: nope", "", "name", "1: There is no model 'nope'."),
        ("where: activ = 1", "", "name", "Did you mean 'active'?"),
        ("where: rep = :user_name", "", "name", "cannot use :user_name. Put that line in the"),
        ("realtime: true, changed_at: when", "", "name", "1: person has no field 'when'."),
        ("", "exact: emial", "name", "3: person has no field 'emial'. Did you mean 'email'?"),
        ("", "show: cty", "name", "3: person has no field 'cty'. Did you mean 'city'?"),
        ("", "where: city = :town", "name", "3: Nothing is named 'town' here."),
    ],
)
def test_check_names_the_mistake(sqlite_directory, embedding, search, fields, message):
    (problem,) = sqlite_directory.define(embedding, search, fields).office.problems()
    assert message in problem


def test_check_names_a_model_that_cannot_embed(sqlite_directory):
    office = sqlite_directory.define("model: chat").office
    office.write("{kind: model, name: chat, provider: anthropic, id: any}", "model.yaml")
    (problem,) = office.problems()
    assert "chat cannot make embeddings" in problem


def test_a_dataset_can_be_searched(office, word_models):
    office.write("code,name\n007,Brass hinge\n008,Oak door\n", "parts.csv").write("""
        {kind: dataset, name: part, file: parts.csv, key: code}
        ---
        {kind: embedding, name: Names, table: part, fields: name}
        ---
        {kind: search, name: Find, embedding: Names}
    """)
    assert keys(desk := office.open(), "hinge") == ["007", "008"]
    office.write("code,name\n008,Oak door\n", "parts.csv")
    assert keys(desk, "hinge") == ["008"]


@pytest.mark.parametrize(
    ("key", "message"), [("", "has no key"), (", PRIMARY KEY (a, b)", "has a key of 2 fields")]
)
def test_a_table_needs_a_key_of_one_field(office, sqlite_db, key, message):
    sqlite_db.run(f"CREATE TABLE pair (a text, b text{key})")
    office.connect(sqlite_db, "pair").write("""
        {kind: embedding, name: Names, table: pair, fields: a}
        ---
        {kind: search, name: Find, embedding: Names}
    """)
    (problem,) = office.problems()
    assert f"pair {message}" in problem and "the table's `key`" in problem
    assert message in failure_of(office.open().call("Find", {"text": "a"}))[1]
