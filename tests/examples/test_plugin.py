"""The example plug-in, built and installed as a user would, into a folder of the test's own."""

import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from uv import find_uv_bin

from deskhand.core.kinds import editor_schema, kinds
from tests.server.mcp.clients import MODERN, Connection
from tests.support.serving import Served

PACKAGE = Path(__file__).parents[2] / "examples" / "deskhand-duplicates"
DEFINITIONS = """
kind: duplicates
name: SameEmail
description: Lists the email addresses that several contacts share.
table: contact
fields: [email]
---
{kind: role, name: north, actions: "*", tables: {contact: {allow: read, rows: "area = 'N'"}}}
---
{kind: role, name: temp, actions: "*", tables: {contact: {allow: read, hide: email}}}
---
{kind: user, name: nia, roles: north}
---
{kind: user, name: tim, roles: temp}
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def installing():
        target = tmp_path / "packages"
        offline = ["--offline", "--no-deps", "--no-cache", "--no-config", "--quiet"]
        where = ["--python", sys.executable, "--target", target]
        subprocess.run([find_uv_bin(), "pip", "install", *offline, *where, PACKAGE], check=True)
        monkeypatch.syspath_prepend(target)
        kinds.cache_clear()

    yield installing
    sys.modules.pop("deskhand_duplicates", None)
    kinds.cache_clear()


def test_once_installed_its_kind_is_in_check_the_schema_http_and_mcp(office, sqlite_db, install):
    sqlite_db.run("""
        CREATE TABLE contact (id INTEGER PRIMARY KEY, email TEXT, area TEXT);
        INSERT INTO contact (email, area) VALUES ('a@x.test', 'N'), (' A@X.test', 'N'),
            ('a@x.test', 'S'), ('b@x.test', 'N'), ('b@x.test', 'S'), ('c@x.test', 'N'),
            ('', 'N'), (' ', 'N'), (NULL, 'N'), (NULL, 'N');
    """)
    office.connect(sqlite_db, "contact").write(DEFINITIONS.replace("[email]", "[emial]"))
    assert "There is no kind 'duplicates'" in office.problems()[0]

    install()
    assert office.problems() == [
        "definitions.yaml:5: contact has no field 'emial'. Did you mean 'email'?"
    ]
    assert office.write(DEFINITIONS).problems() == []

    editor = jsonschema.Draft202012Validator(editor_schema())
    written = {"kind": "duplicates", "name": "Twins", "table": "contact"}
    assert editor.is_valid(written | {"fields": ["email"]}) and not editor.is_valid(written)

    served = Served(office)
    assert "/api/actions/SameEmail" in served("nia").get("/openapi.json").json()["paths"]
    assert "/api/actions/SameEmail" not in served("tim").get("/openapi.json").json()["paths"]
    everyone = served().post("/api/actions/SameEmail", json={"input": {}}).json()
    assert [tuple(row.values()) for row in everyone["output"]["rows"]] == [
        (3, "a@x.test"),
        (2, "b@x.test"),
    ]
    refused = served("tim").post("/api/actions/SameEmail", json={"input": {}}).json()
    assert refused["error"]["code"] == "forbidden" and "email" not in refused["error"]["message"]

    with Connection().over_http(f"{served.url}/mcp", served.token("nia"), MODERN) as client:
        assert "at_least" in client.tools()["SameEmail"].input_schema["properties"]
        assert client("SameEmail")["output"]["rows"] == [{"copies": 2, "email": "a@x.test"}]
        assert client("SameEmail", at_least=3)["output"]["rows"] == []
