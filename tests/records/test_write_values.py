import json

import pytest

from tests.records.billing import billing_fixture, documents, write
from tests.support.workspaces import rows_of

FIELDS = ("words", "whole", "money", "ratio", "flag", "day", "moment", "data", "bytes")
TYPES = ("string", "integer", "decimal", "boolean", "date", "datetime", "object", "string[]")
COPIES = ", ".join(f'{field}: "(SELECT {field} FROM sample WHERE id = :id)"' for field in FIELDS)


def put(field, type_name):
    return f"Put_{field}_{type_name.replace('[]', 's')}"


COMPUTED = [
    ("whole", "100 * 1.1", 110),
    ("whole", "10.5", 11),
    ("whole", "-10.5", -11),
    ("whole", "1.15 * 50", 58),
    ("whole", "'42'", 42),
    ("day", "'2026-03-01 10:30:00'", "2026-03-01"),
    ("moment", "'2026-03-01'", "2026-03-01T00:00:00"),
    ("money", "'1.005'", 1.01),
    ("flag", "'yes'", True),
]
MISFITS = [
    *((field, "'abc'") for field in ("whole", "money", "ratio", "flag", "day", "moment", "data")),
    ("whole", "1e30"),
    ("day", "2027"),
]

DEFINITIONS = documents(
    *(
        write(f"Set{number}", "sample", "create", "", f'set: {{{field}: "{sql}"}}')
        for number, (field, sql, *_) in enumerate(COMPUTED + MISFITS)
    ),
    write("Raise", "sample", "update", "id:integer", "set: {whole: whole * 1.1}\nwhere: id = :id"),
    *(
        write(put(field, each), "sample", "create", f"v:{each}", f'values: {{{field}: "${{v}}"}}')
        for field, types in {
            "words": TYPES,
            "whole": ("string", "integer", "decimal", "boolean"),
            "money": ("string", "integer", "decimal"),
            "ratio": ("decimal",),
            "flag": ("string", "integer", "boolean"),
            "day": ("string", "date", "datetime"),
            "moment": ("string", "date", "datetime"),
            "data": ("string", "boolean", "object", "string[]"),
            "bytes": ("string",),
        }.items()
        for each in types
    ),
    write("Copy", "sample", "create", "id:integer", f"set: {{{COPIES}}}"),
    write("Times", "sample", "create", "a:decimal b:integer", 'set: {money: ":a * :b"}'),
    write(
        "Compose",
        "sample",
        "create",
        "text n:integer yes:boolean",
        """
        values:
          words: '{"fixed": {"a": 1}} <${text}|${n}|${yes}>'
          data: {text: "${text}", more: ["${n}", "${yes}"]}
        """,
    ),
    write(
        "Constants",
        "sample",
        "create",
        "",
        "values: {day: 2026-03-01, words: NO, ratio: 0.30000000000000004}\n"
        "set: {whole: 5, flag: true, money: null}",
    ),
)

billing = billing_fixture(DEFINITIONS, timezone="Europe/Oslo")


def as_postgres_gives(field, value):
    """SQLite has no JSON type, and keeps a space in a time."""
    if field == "data" and isinstance(value, str) and value[0] in '{["tf':
        return json.loads(value)
    return value.replace(" ", "T") if field == "moment" else value


@pytest.mark.parametrize(
    ("field", "type_name", "given", "expected"),
    [
        ("words", "string", "", ""),
        (
            "words",
            "string",
            "${Salary} ${v} :v %s ? 100% '; --",
            "${Salary} ${v} :v %s ? 100% '; --",
        ),
        ("words", "string", "00501 Ærø 名", "00501 Ærø 名"),
        ("words", "integer", 0, "0"),
        ("words", "decimal", "12345678901234567.89", "12345678901234567.89"),
        ("words", "boolean", False, "false"),
        ("words", "date", "2026-03-01", "2026-03-01"),
        ("words", "object", {"a": [1]}, '{"a": [1]}'),
        ("words", "string[]", ["a", "b"], '["a", "b"]'),
        ("whole", "integer", 0, 0),
        ("whole", "string", "42", 42),
        ("whole", "decimal", 3.0, 3),
        ("whole", "boolean", True, 1),
        ("money", "decimal", 1.005, 1.01),
        ("money", "decimal", -2.675, -2.68),
        ("money", "string", "0.125", 0.13),
        ("money", "integer", 7, 7),
        ("ratio", "decimal", 0.1234567890123456, 0.1234567890123456),
        ("flag", "boolean", False, False),
        ("flag", "integer", 1, True),
        ("flag", "string", "false", False),
        ("day", "date", "2028-02-29", "2028-02-29"),
        ("day", "string", "2026-03-01", "2026-03-01"),
        ("day", "datetime", "2026-06-30T22:30:00Z", "2026-07-01"),
        ("moment", "datetime", "2026-06-30T22:30:00Z", "2026-07-01T00:30:00"),
        ("moment", "string", "2026-01-30T22:30:00-01:00", "2026-01-31T00:30:00"),
        ("moment", "datetime", "2026-06-30T22:30:00", "2026-06-30T22:30:00"),
        ("moment", "date", "2026-06-30", "2026-06-30T00:00:00"),
        ("data", "object", {"a": [1.5, None, "${v}"]}, {"a": [1.5, None, "${v}"]}),
        ("data", "string", '{"a": 1}', {"a": 1}),
        ("data", "string", '"12"', "12"),
        ("data", "boolean", False, False),
        ("data", "string[]", [], []),
        ("bytes", "string", "AP8Q", "AP8Q"),
    ],
)
def test_both_databases_store_a_value_alike_and_set_copies_it(
    billing, field, type_name, given, expected
):
    [row] = rows_of(billing.call(put(field, type_name), v=given))
    assert as_postgres_gives(field, row[field]) == expected
    [copy] = rows_of(billing.call("Copy", id=row["id"]))
    assert copy | {"id": row["id"]} == row


def test_base64_is_stored_as_bytes(billing):
    [row] = rows_of(billing.call("Put_bytes_string", v="AP8Q"))
    assert billing.rows(f"SELECT bytes FROM sample WHERE id = {row['id']}") == [(b"\x00\xff\x10",)]


@pytest.mark.parametrize(
    ("field", "type_name", "given", "words"),
    [
        ("whole", "decimal", 2.5, "whole takes a whole number"),
        ("whole", "string", "ten", "whole takes a whole number"),
        ("money", "string", "1,50", "money takes a number"),
        ("flag", "integer", 2, "flag takes true or false"),
        ("day", "string", "01/02/2026", "day takes a date"),
        ("moment", "string", "2026-02-30", "moment takes a time"),
        ("data", "string", "{oops", "data takes an object"),
        ("bytes", "string", "not base64!", "bytes takes bytes"),
    ],
)
def test_both_databases_refuse_a_value_of_another_type(billing, field, type_name, given, words):
    code, message = billing.refused(put(field, type_name), v=given)
    assert (code, message[: len(words)]) == ("invalid_input", words)


@pytest.mark.parametrize(
    ("a", "b", "expected"), [(2.675, 3, 8.03), (0.1, 3, 0.3), (1.115, -1, -1.12)]
)
def test_computed_money_rounds_as_on_paper(billing, a, b, expected):
    assert rows_of(billing.call("Times", a=a, b=b))[0]["money"] == expected


@pytest.mark.parametrize("text", ["", "${Salary}", '"${n}'])
def test_a_template_is_filled_once_and_keeps_its_json(billing, text):
    [row] = rows_of(billing.call("Compose", text=text, n=0, yes=False))
    assert row["words"] == f'{{"fixed": {{"a": 1}}}} <{text}|0|false>'
    assert as_postgres_gives("data", row["data"]) == {"text": text, "more": [0, False]}


def test_constants_in_yaml(billing):
    [row] = rows_of(billing.call("Constants"))
    found = [row[field] for field in ("day", "words", "ratio", "whole", "flag", "money")]
    assert found == ["2026-03-01", "NO", 0.30000000000000004, 5, True, None]


def test_types_that_only_postgres_has(postgres_db, office):
    postgres_db.run(
        """
        CREATE TYPE mood AS ENUM ('calm', 'cross');
        CREATE TABLE "Odd Things" (
          "Id" UUID PRIMARY KEY DEFAULT gen_random_uuid(), mood mood, tags TEXT[], sizes INT[],
          at TIMESTAMPTZ, span INTERVAL, large NUMERIC(20,2), cash MONEY,
          twice NUMERIC GENERATED ALWAYS AS (large * 2) STORED)
        """
    )
    office.connect(postgres_db, "Odd Things", timezone="Europe/Oslo").write(
        """
        kind: write
        name: Add
        inputs: {large: {type: decimal}, at: {type: datetime}}
        steps:
          - id: made
            table: Odd Things
            operation: create
            values: {mood: calm, tags: [a, "b,c"], sizes: [1, 2], at: "${at}", span: 1 month,
                     large: "${large}", cash: 1.5}
          - table: Odd Things
            operation: update
            where: Id = :made.Id
            set: {mood: "'cross'", span: span * 2, large: large + 0.01, tags: tags, cash: cash * 2}
        """
    )
    given = {"large": "12345678901234567.89", "at": "2026-07-01T12:00:00"}
    [row] = rows_of(office.open().call("Add", given))
    assert office.problems() == []
    assert row == {
        "Id": str(postgres_db.rows('SELECT "Id" FROM "Odd Things"')[0][0]),
        "mood": "cross",
        "tags": ["a", "b,c"],
        "sizes": [1, 2],
        "at": "2026-07-01T12:00:00+02:00",
        "span": "2 mons",
        "large": "12345678901234567.90",
        "cash": "$3.00",
        "twice": "24691357802469135.80",
    }


def test_a_computed_value_takes_its_columns_type(billing):
    for number, (field, sql, expected) in enumerate(COMPUTED):
        [row] = rows_of(billing.call(f"Set{number}"))
        assert as_postgres_gives(field, row[field]) == expected, sql
    [row] = rows_of(billing.call("Put_whole_integer", v=100))
    assert rows_of(billing.call("Raise", id=row["id"]))[0]["whole"] == 110


def test_a_computed_value_of_another_type_is_refused(billing):
    for number, case in enumerate(MISFITS, len(COMPUTED)):
        assert billing.refused(f"Set{number}")[0] == "invalid_query", case
