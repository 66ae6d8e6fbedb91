import json

from tests.support.databases import SQLiteDatabase


def test_import_makes_the_database_and_says_what_it_did(office):
    office.write("{kind: source, name: db, url: 'sqlite:///new.db'}")
    office.write("Prices\n\nsku;price\n007;1.234\n", "p.csv")
    command = ("import", office.folder / "p.csv", "--source", "db", "--table", "prices")

    unclear = office.command(*command, "--json")
    assert unclear.returncode == 2
    assert "--decimal comma for 1234" in json.loads(unclear.stdout)["error"]["message"]
    assert not (office.folder / "new.db").exists()

    wrong = office.command(*command, "--dates", "sideways")
    assert wrong.returncode == 2 and "'day-first'" in wrong.stderr

    done = office.command(*command, "--decimal", ",")
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "Created prices with 1 row.",
            "Columns: sku (string), price (integer).",
            "The header is line 3, and what is above it is left out.",
        ],
    )
    assert SQLiteDatabase(office.folder / "new.db").rows("SELECT * FROM prices") == [("007", 1234)]
