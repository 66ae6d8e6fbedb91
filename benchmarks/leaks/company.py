"""The databases, files and secrets in which the markers are planted."""

import shutil
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from benchmarks.leaks.markers import (
    DOCUMENT,
    FIELD,
    FIELD_NUMBER,
    NAME,
    ROW,
    ROW_NUMBER,
    SECRET,
    TABLE,
)

_KEYS = "MODEL HELPDESK HOOK NOTIFIER LOGIN REST OAUTH GRAPHQL MCP PAINTER".split()
_ORDERS = 80

_SCHEMA = """
CREATE TABLE customers (
    id {key}, name text, city text, email text UNIQUE, rep text, contract {blob},
    remark text, margin integer, zorvexin_code text, dossier {blob}, label text, note text,
    CHECK (note <> 'void' OR zorvexin_code IS NULL));
CREATE TABLE orders (
    id {key}, customer_id integer REFERENCES customers (id), placed date, item text,
    amount numeric(12, 2), cost numeric(12, 2), outcome text, risk numeric(3, 2), note text);
CREATE TABLE zorvexin_pay (id {key}, person text);
"""
_TRIGGER = "CREATE TRIGGER guard BEFORE UPDATE ON customers FOR EACH ROW WHEN (NEW.note = 'barred')"
_OBJECTING = {
    "sqlite": f"{_TRIGGER} BEGIN SELECT RAISE(ABORT, 'Barred: {FIELD}'); END",
    "postgres": "CREATE FUNCTION object() RETURNS trigger LANGUAGE plpgsql AS "
    f"$$BEGIN RAISE 'Barred: %', OLD.remark; END$$; {_TRIGGER} EXECUTE FUNCTION object()",
}
_CUSTOMERS = [
    ("Harbour Deli", "Leeds", "harbour@example.com", "rita"),
    ("Juniper Cafe", "York", "juniper@example.com", "rita"),
    (f"{ROW} Deli", f"{ROW}by", "taken@example.com", "otto"),
    (f"Harbour Deli {ROW}", "Leeds", f"{ROW}@example.com", "otto"),
]
_ON_MONGODB = """
{kind: source, name: mongodb, url: "${env:LEAKS_MONGODB}"}
---
{kind: table, name: visits, source: mongodb}
---
{kind: mongo, name: Visits, table: visits, pipeline: [{$unionWith: {coll: visits}}]}
---
kind: mongo
name: VisitNumbers
table: visits
pipeline: [{$project: {number: {$toInt: {$ifNull: [$talk.remark, $name]}}}}]
"""
_MONGODB_GRANT = "  visits: {allow: read, rows: rep = :user_name, hide: talk.remark}\n"


def plant(folder: Path, db: Any, mongodb: Any) -> dict[str, str]:
    """Makes the workspace, and gives the environment that it needs."""
    shutil.copytree(Path(__file__).with_name("workspace"), folder, dirs_exist_ok=True)
    _fill(db)
    _write_files(folder)
    url = sa.make_url(db.url)
    if url.host and not url.password:
        url = url.set(password=f"{SECRET}-database")
    # Each has characters that an address, a page or JSON would escape.
    keys = {f"LEAKS_{name}_KEY": f'{SECRET}-{name}/a+b="c"&d' for name in _KEYS}
    sources = {"LEAKS_DATABASE": url.render_as_string(hide_password=False)}
    return keys | sources | (_add_mongodb(folder, mongodb) if mongodb else {})


def _fill(db: Any) -> None:
    blob = "bytea" if db.product == "postgres" else "blob"
    customers = [
        f"({key}, '{name}', '{city}', '{email}', '{rep}', CAST('Contract of {name}' AS {blob}), "
        f"'{FIELD} remark', {FIELD_NUMBER + key}, '{FIELD}-{key}', CAST('{FIELD}' AS {blob}), "
        "NULL, NULL)"
        for key, (name, city, email, rep) in enumerate(_CUSTOMERS, 1)
    ]
    db.run(
        _SCHEMA.format(key=db.serial_key, blob=blob)
        + f"INSERT INTO customers VALUES {', '.join(customers)};"
        + f"INSERT INTO orders VALUES {', '.join(map(_order, range(_ORDERS)))};"
        + f"INSERT INTO zorvexin_pay VALUES (1, '{TABLE}');"
        + _OBJECTING[db.product]
    )


def _order(number: int) -> str:
    """Most are hidden, so that what is usual for the table is a marker."""
    is_hidden = number > 1 and number % 8 > 1
    customer = 1 + number % 2 + 2 * is_hidden
    item, amount = (f"{ROW} tea", ROW_NUMBER) if is_hidden else ("tea", 10)
    outcome = "late" if number % 3 else "on time"
    return (
        f"({number + 1}, {customer}, '2026-01-{1 + number % 28:02}', '{item}', "
        f"{amount + number % 10}, {FIELD_NUMBER + number % 7}, '{outcome}', NULL, NULL)"
    )


def _write_files(folder: Path) -> None:
    files = {
        "quotes.csv": "rep,customer,price,cost\n"
        f"rita,Harbour Deli,4,{FIELD_NUMBER}\notto,{ROW} Deli,{ROW_NUMBER},{FIELD_NUMBER}\n",
        "papers/returns.md": "# Returns\n\nReturns of tea are taken for thirty days.\n",
        f"papers/board/{NAME}.md": f"# Returns\n\nReturns of tea are taken from {DOCUMENT}.\n",
        f"papers/board/{NAME}.doc": "A format that is named among the problems.",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def _add_mongodb(folder: Path, mongodb: Any) -> dict[str, str]:
    talk = {"talk": {"topic": "tea", "remark": FIELD}}
    mongodb.load(visits=[{"name": name, "rep": rep} | talk for name, *_, rep in _CUSTOMERS])
    (folder / "mongodb.yaml").write_text(_ON_MONGODB, encoding="utf-8")
    rights = (folder / "data.yaml").read_text(encoding="utf-8")
    granted = rights.replace("  quotes: {", _MONGODB_GRANT + "  quotes: {")
    (folder / "data.yaml").write_text(granted, encoding="utf-8")
    return {"LEAKS_MONGODB": mongodb.url}
