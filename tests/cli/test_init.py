import json
import shlex
import socket
from pathlib import Path

import pytest
import sqlalchemy as sa
from typer.testing import CliRunner

from deskhand import Deskhand
from deskhand.cli.main import app
from tests.support.databases import SQLiteDatabase

SHOP = (
    "CREATE TABLE shops (id INTEGER PRIMARY KEY, city TEXT); INSERT INTO shops VALUES (1, 'Graz')"
)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def failure(*arguments):
    done = run("--json", *arguments)
    return done.exit_code, json.loads(done.stdout)["error"]["message"]


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    "arguments", [("-C", "new/demo", "init", "--demo"), ("init", "--demo", "new/demo")]
)
def test_the_demo_is_written_with_its_database(arguments):
    done = run(*arguments)
    assert done.exit_code == 0
    assert "deskhand -C new/demo ask 'Which customers are in Leeds?' --as maya" in done.stdout
    assert SQLiteDatabase("new/demo/wholesale.db").rows("SELECT count(*) FROM items") == [(20,)]


@pytest.mark.parametrize(
    ("file", "typed", "folder"),
    [
        ("shop.db", "shop.db", "."),
        ("shop.db", "sqlite:///shop.db", "elsewhere"),
        ("my ${x} 100%25?=#é.db", "my ${x} 100%25?=#é.db", "a folder"),
    ],
)
def test_a_relative_path_is_still_right_from_the_workspace(file, typed, folder):
    SQLiteDatabase(file).run(SHOP)
    done = run("init", typed, folder, "--json")
    report = json.loads(done.stdout)
    assert Deskhand.check(folder) == []
    assert shlex.split(report["next"][0])[-2:] == ["ask", "Show the shops in Graz"]
    for name in report["files"]:
        path = Path(folder, name)
        if path.suffix == ".yaml":
            schema = path.read_text(encoding="utf-8").splitlines()[0].partition("$schema=")[2]
            assert "$schema" in json.loads((path.parent / schema).read_text())


def test_no_file_is_overwritten():
    SQLiteDatabase("shop.db").run(SHOP)
    Path("people.yaml").write_text("mine")
    before = everything()
    for source in ("shop.db", "--demo"):
        status, message = failure("init", source)
        assert (status, "already has people.yaml" in message) == (1, True)
    assert everything() == before


def test_a_file_that_cannot_be_made_undoes_the_others():
    SQLiteDatabase("shop.db").run(SHOP)
    Path("agents").write_text("a file, where a folder is needed")
    before = everything()
    assert "agents cannot be made" in failure("init", "shop.db")[1]
    assert everything() == before


def test_other_yaml_in_the_folder_is_pointed_out():
    Path("compose.yml").write_text("services: {}")
    assert "compose.yml" in json.loads(run("init", "--demo", "--json").stdout)["notes"][0]


def test_the_password_is_neither_printed_nor_written(postgres_db):
    postgres_db.run(SHOP)
    url = sa.make_url(postgres_db.url)
    url = url.set(password=url.password or "hunter2hunter2")
    done = run("init", url.render_as_string(hide_password=False))
    assert "export DATABASE_PASSWORD=" in done.stdout
    assert f":{url.password}" not in done.output + str(everything())
    assert "hunter2" not in done.output + str(everything())


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([], 2, "--demo"),
        (["missing.db"], 2, "no SQLite file at"),
        (["sqlite:///missing.db"], 2, "no SQLite file at"),
        (["~no-such-user/x.db"], 2, "no SQLite file at"),
        (["notes.txt"], 1, "not a database"),
        (["empty.db"], 1, "no tables"),
        (["empty.db", "other"], 2, "folder once"),
        (["--demo", "sqlite:///empty.db"], 2, "its own database"),
        (["oracle://me:hunter2@{down}/db"], 2, "not supported"),
        (["postgresql://me:hunter2@{down}/db"], 1, "refused"),
        (["postgresql://me:p@hunter2@{down}/db"], 2, "%40"),
        (["postgresql://me:hunter2@{down}/${{env:NAME:-db}}"], 2, "password that way too"),
        (["host=db password=hunter2"], 2, "not a SQLite file or a database URL"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(arguments, status, said):
    SQLiteDatabase("empty.db")
    Path("notes.txt").write_text("These are not the bytes of a database. " * 9)
    before = everything()
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        down = "{}:{}".format(*not_listening.getsockname())
        found = failure("-C", "new", "init", *(each.format(down=down) for each in arguments))
    assert (found[0], said in found[1], "hunter2" in found[1]) == (status, True, False), found
    assert everything() == before
