import pytest

from tests.records.billing import billing_fixture, documents, write
from tests.support.workspaces import failure_of, rows_of

ROWS = """
INSERT INTO sample (id, day, moment, money) VALUES
  (1, '2026-02-28', '2026-02-28T23:59:59.5', 1), (2, '2026-03-01', '2026-03-01 00:00:00', 2),
  (3, '2026-03-01', '2026-03-01', 3), (4, '2026-03-01', '2026-03-01T09:00:00.000', 4),
  (5, '2026-03-02', '2026-03-01 10:00', 5), (6, NULL, NULL, NULL)
"""
INPUTS = """{
  day: {type: date, default: 2026-03-01}, last: {type: date, default: 9999-12-31},
  at: {type: datetime, default: "2026-03-01T09:00:00"},
  midnight: {type: datetime, default: "2026-02-28T23:00:00Z"}}"""
MATCHES = {
    "moment = :day": [2, 3],
    "moment <= :day": [1, 2, 3],
    ":day < (moment)": [4, 5],
    "moment <> :day": [1, 4, 5],
    "moment = :at": [4],
    "moment > :at": [5],
    "NOT moment >= :at": [1, 2, 3],
    "moment <= :last": [1, 2, 3, 4, 5],
    "moment BETWEEN :day AND :at": [2, 3, 4],
    "moment NOT BETWEEN :day AND :at": [1, 5],
    "moment BETWEEN '2026-01-01' AND :day": [1, 2, 3],
    ":at BETWEEN day AND moment": [4],
    "moment IN (:day, :at)": [2, 3, 4],
    "moment NOT IN (:day, :at)": [1, 5],
    "day IN (:midnight, '2026-03-02')": [2, 3, 4, 5],
    "day >= :midnight": [2, 3, 4, 5],
    "day < :at": [1, 2, 3, 4],
}
DEFINITIONS = documents(
    *(
        f"kind: retrieve\nname: Find{number}\ntable: sample\ninputs: {INPUTS}\n"
        f'where: "{test}"\norder: id'
        for number, test in enumerate(MATCHES)
    ),
    write("Drop", "sample", "delete", "day:date", "where: moment = :day\nexpect: many"),
    """
    kind: sql
    name: Above
    source: db
    inputs: {d: {type: decimal}}
    query: |
      SELECT count(*) AS n FROM sample HAVING sum(money) > :d AND sum(money) > coalesce(:d, 0)
    """,
    "{kind: user, name: ada, roles: past}",
    """
    kind: role
    name: past
    actions: ["*"]
    tables: {sample: {allow: read, rows: "id > 1"}}
    """,
)

billing = billing_fixture(DEFINITIONS, timezone="Europe/Oslo")


@pytest.fixture
def samples(billing):
    billing.reset().db.run(ROWS)
    return billing


def ids(result):
    return sorted(row["id"] for row in rows_of(result))


def test_times_are_compared_as_moments_however_they_are_spelt(samples):
    for number, (test, expected) in enumerate(MATCHES.items()):
        assert ids(samples.call(f"Find{number}")) == expected, test
    assert ids(samples.call("Find0", "ada")) == [2, 3]
    assert ids(samples.call("Drop", day="2026-03-01")) == [2, 3]


def test_a_long_decimal_is_compared_as_a_number(samples):
    assert rows_of(samples.call("Above", d="0.12345678901234567891")) == [{"n": 6}]
    assert rows_of(samples.call("Above", d="12345678901234567.89")) == []


def test_sqlite_refuses_a_decimal_that_it_would_change(sqlite_db, office):
    sqlite_db.run("CREATE TABLE sums (id INTEGER PRIMARY KEY, a NUMERIC(20,2), b NUMERIC, c REAL)")
    changes = {
        "Scaled": 'values: {a: "${v}"}',
        "Bare": 'values: {b: "${v}"}',
        "Copied": 'set: {a: ":v"}',
        "Summed": 'set: {a: ":v + 1"}',
        "Real": 'values: {c: "${v}"}',
    }
    writes = (write(name, "sums", "create", "v:decimal", rest) for name, rest in changes.items())
    desk = office.connect(sqlite_db, "sums").write(documents(*writes)).open()
    long = {"v": "12345678901234567.89"}
    for action in ("Scaled", "Bare", "Copied", "Summed"):
        code, message = failure_of(desk.call(action, long))
        assert (code, "15 digits" in message) == ("invalid_input", True), action
    assert rows_of(desk.call("Real", long))[0]["c"] == 12345678901234568.0
    for given, kept in [("12345678901234567.00", 12345678901234567), ("0." + "3" * 30, 0.33)]:
        assert rows_of(desk.call("Scaled", {"v": given}))[0]["a"] == kept
