import os
import random
from collections import Counter
from pathlib import Path

from deskhand.core.values import to_text
from tests.data.contract.products import SQL
from tests.data.contract.sites import site_fixture


def _queries():
    by_section = {}
    for line in Path(__file__).with_name("valid_queries.txt").read_text("utf-8").splitlines()[1:]:
        if line.startswith("["):
            products = line.strip("[]").split()
        else:
            for product in products:
                by_section.setdefault(product, []).append(line)
    return by_section


site = site_fixture(SQL)


def test_valid_sql_keeps_its_meaning(site, shelf):
    copy, queries = shelf.holding_what_is_seen_by("rita", site.product), _queries()
    wrong = []
    with site.product.directly(copy) as run:
        answers = {sql: run(sql) for sql in queries[site.db.product]}
    for sql, answer in answers.items():
        expected = list(map(to_text, answer or ()))
        result = site.call("Any.query", {"sql": sql}, "rita")
        rows = [to_text(list(row.values())) for row in (result.output or {}).get("rows", ())]
        if not expected or Counter(rows) != Counter(expected):
            wrong.append(f"{sql}\n  gives {result.error or rows[:3]}\n  and not {expected[:3]}")
    assert not wrong, "\n".join(wrong)


QUOTINGS = {
    "sqlite": [
        "'TEXT'",
        '1 AS "TEXT"',
        "1 AS `TEXT`",
        "1 AS [TEXT]",
        "1 /*TEXT*/",
        "json_object('TEXT', 1) ->> 'TEXT'",
        "json_object('TEXT', 1) -> '$.\"TEXT\"'",
    ],
    "postgres": [
        "'TEXT'",
        "E'TEXT'",
        "$$TEXT$$",
        '1 AS "TEXT"',
        "1 /*TEXT*/",
        "jsonb_build_object('TEXT', 1) ->> 'TEXT'",
        "jsonb_build_object('TEXT', 1) -> E'TEXT'",
    ],
    "duckdb": ["'TEXT'", "$$TEXT$$", '1 AS "TEXT"', "1 /*TEXT*/", "1 --TEXT"],
    "mariadb": [
        "'TEXT'",
        "'TEXT'",
        "'aTEXT'",
        '1 AS "aTEXT"',
        "1 AS `aTEXT`",
        "1 /*TEXT*/",
        "1 #TEXT",
    ],
    "trino": ["'TEXT'", "'TEXT'", '1 AS "TEXT"', "1 /*TEXT*/", "1 --TEXT"],
}
PIECES = ["'", "''", "\\", "\\\\", '"', '""', "`", "``", "$", "%", "?", ":a", "\n", "--", "/*", " "]
PIECES += ["a", "n", "é", ".", "[", "0", "x41", "\t"]


def test_quoted_text_is_written_back_as_it_was_read(site):
    """Where the database reads quotes otherwise than the gate, text could become SQL."""
    chance, wrong, compared = random.Random(3), [], 0
    queries = [
        "SELECT " + chance.choice(QUOTINGS[site.db.product]).replace("TEXT", "".join(pieces))
        for _ in range(int(os.environ.get("GENERATED_QUERIES", "50")))
        if (pieces := chance.choices(PIECES, k=chance.randint(1, 4)))
    ]
    with site.product.directly(site.db) as run:
        answers = {sql: rows for sql in queries if (rows := run(sql)) is not None}
    for sql, expected in answers.items():
        result = site.call("Any.query", {"sql": sql})
        if result.status == "done":
            compared += 1
            rows = [tuple(row.values()) for row in result.output["rows"]]
            wrong += [] if rows == expected else [f"{sql!r}: {rows} is not {expected}"]
        elif result.error["code"] == "invalid_query" and "database" in result.error["message"]:
            wrong.append(f"{sql!r}: {result.error}")
    assert not wrong, "\n".join(wrong)
    assert compared > 25
