import json

import pytest

from deskhand.core.files import MAX_ATTACHMENT_BYTES
from tests.support.visits import offered
from tests.support.workspaces import failure_of, rows_of

DEFINITIONS = """
{kind: python, name: Open, function: "tools:open_it", writes: false}
---
{kind: python, name: PassOn, function: "tools:pass_on", writes: false}
---
kind: python
name: OpenBill
function: "tools:open_it"
writes: false
inputs: {scan: {table: bill}}
---
kind: write
name: File
table: bill
operation: update
inputs: {id: {type: integer}, scan: {type: file}}
where: id = :id
values: {scan: "${scan}", title: "${scan.name}"}
---
kind: sql
name: Holders
source: db
inputs: {scan: {type: file}}
query: SELECT id FROM bill WHERE scan = :scan
---
{kind: python, name: OpenTwo, function: "tools:open_two", writes: false}
"""
TOOLS = """
from deskhand import File, Handle


def open_it(scan: File):
    return {"name": scan.name, "hex": scan.content.hex()}


def pass_on(desk: Handle, scan: File):
    return desk.call("Open", {"scan": scan})


def open_two(first: File, second: File):
    return {"hex": first.content.hex()}
"""
ROWS = """
CREATE TABLE bill (id integer PRIMARY KEY, rep text, title text, scan {bytes}, path text);
CREATE TABLE page (id integer PRIMARY KEY, bill integer, rep text, title text, scan {bytes});
INSERT INTO bill VALUES (1, 'rita', 'one.pdf', {one}, NULL), (2, 'sam', 'two.pdf', {two}, NULL),
    (3, 'rita', NULL, NULL, NULL);
INSERT INTO page VALUES (7, 1, 'rita', 'back.pdf', {two}), (8, 1, 'sam', 'secret.pdf', {two})
"""
IN_A_FIELD = "{field: scan, name: title}"
IN_A_FOLDER = "{field: path, folder: scans}"
IN_A_TABLE = "{table: page, link: bill, field: scan, name: title}"


class Bills:
    def __init__(self, office, db):
        self.office, self.db = office, db
        if db.product == "sqlite":
            db.run(ROWS.format(bytes="BLOB", one="x'00ff'", two="x'02'"))
        else:
            db.run(ROWS.format(bytes="bytea", one=r"'\x00ff'", two=r"'\x02'"))
        office.connect(db, "page").write(DEFINITIONS).write(TOOLS, "tools.py")

    def open(self, *places, hide=""):
        own = f"allow: [read, update], rows: 'rep = :user_name', hide: [{hide}]"
        definitions = f"""
            {{kind: table, name: bill, source: db, attachments: [{", ".join(places)}]}}
            ---
            {{kind: role, name: rep, actions: "*", tables: {{bill: {{{own}}}, page: {{{own}}}}}}}
            ---
            {{kind: user, name: rita, roles: rep}}
            ---
            {{kind: user, name: sam, roles: rep}}
        """
        return self.office.write(definitions, "bills.yaml").open()


@pytest.fixture
def bills(office, db):
    return Bills(office, db)


@pytest.fixture
def sqlite_bills(office, sqlite_db):
    return Bills(office, sqlite_db)


@pytest.fixture
def scan(tmp_path):
    (tmp_path / "Rechnung März.pdf").write_bytes(b"\x00\x01\xfe")
    return tmp_path / "Rechnung März.pdf"


def opened(desk, scan, user="rita", action="Open"):
    return desk.call(action, {"scan": scan}, user=user)


def test_an_upload_reaches_a_function_and_its_bytes_stay_out_of_the_trace(sqlite_bills, scan):
    desk = sqlite_bills.open()
    result = opened(desk, scan, action="PassOn")
    assert result.output == {"name": scan.name, "hex": "0001fe"}
    given = desk.trace(result.run)["input"]["scan"]
    assert given == {"upload": given["upload"], "name": scan.name, "size": 3}


def test_an_upload_belongs_to_its_user(sqlite_bills, scan):
    desk = sqlite_bills.open()
    upload = desk.upload(scan, user="rita")
    scan.unlink()
    assert opened(desk, upload).output["hex"] == "0001fe"
    assert failure_of(opened(desk, upload, user="sam"))[0] == "unknown_file"


def test_text_is_a_path_on_the_command_line_and_nowhere_else(sqlite_bills, scan):
    assert failure_of(opened(sqlite_bills.open(), str(scan)))[0] == "invalid_input"
    given = json.dumps({"scan": str(scan)})
    printed = sqlite_bills.office.command("call", "Open", "--input", given, "--json").stdout
    assert json.loads(printed)["output"]["hex"] == "0001fe"


def test_a_missing_or_huge_file_is_turned_away(sqlite_bills, scan):
    desk = sqlite_bills.open()
    assert "There is no file" in failure_of(opened(desk, scan.with_name("gone.pdf")))[1]
    with scan.open("wb") as file:
        file.truncate(MAX_ATTACHMENT_BYTES + 1)
    assert "may have 50,000,000" in failure_of(opened(desk, scan))[1]


def test_a_write_stores_a_file_in_a_binary_field(bills, scan):
    result = bills.open().call("File", {"id": 3, "scan": scan}, user="rita")
    assert result.status == "done", result.error
    assert bills.db.rows("SELECT title, scan FROM bill WHERE id = 3") == [(scan.name, b"\0\1\xfe")]


def test_sql_gets_a_files_bytes(bills, scan):
    scan.write_bytes(b"\x02")
    assert rows_of(opened(bills.open(), scan, "admin", "Holders")) == [{"id": 2}]


def test_a_file_is_not_stored_in_a_text_field(sqlite_bills, scan):
    sqlite_bills.office.write(DEFINITIONS.replace("scan.name", "scan"))
    result = sqlite_bills.open().call("File", {"id": 3, "scan": scan})
    assert "title is no binary field" in failure_of(result)[1]


def test_the_ledger_does_not_grow_with_a_stored_file(bills, scan):
    scan.write_bytes(b"x" * 2_000_000)
    desk = bills.open()
    for _ in range(2):
        desk.call("File", {"id": 3, "scan": scan})
    sizes = [size for (size,) in bills.db.rows("SELECT length(result) FROM deskhand_ledger")]
    assert (len(sizes), max(sizes) < 110_000) == (2, True)


def test_a_file_that_was_replaced_during_a_pause_stops_the_run(sqlite_bills):
    desk = sqlite_bills.open(IN_A_FIELD, IN_A_TABLE)
    given = {"first": {"table": "bill", "key": 2}, "second": {"table": "bill", "key": 1}}
    waiting = desk.call("OpenTwo", given)
    sqlite_bills.db.run("UPDATE bill SET scan = x'03' WHERE id = 2")
    assert failure_of(desk.answer(waiting.run, choose="scan"))[0] == "run_diverged"


def test_a_records_file_is_read_under_the_records_rights(bills):
    desk = bills.open(IN_A_FIELD)
    assert opened(desk, {"table": "bill", "key": 1}).output == {"name": "one.pdf", "hex": "00ff"}
    assert opened(desk, "1", action="OpenBill").output["hex"] == "00ff"
    hidden, missing = (failure_of(opened(desk, {"table": "bill", "key": key})) for key in (2, 9))
    assert hidden == (missing[0], missing[1].replace("9", "2"))
    assert "has no attachment" in failure_of(opened(desk, 3, action="OpenBill"))[1]


def test_binary_fields_are_attachments_unless_said(sqlite_bills):
    assert opened(sqlite_bills.open(), 1, action="OpenBill").output["hex"] == "00ff"


def test_a_hidden_field_gives_neither_a_file_nor_its_name(sqlite_bills):
    desk = sqlite_bills.open(IN_A_FIELD, hide="title")
    assert opened(desk, 1, action="OpenBill").output["name"] == "scan"
    desk = sqlite_bills.open(IN_A_FIELD, hide="scan")
    named = {"table": "bill", "key": 1, "attachment": "scan"}
    assert failure_of(opened(desk, named))[0] == "unknown_file"


def test_of_several_the_user_picks_among_their_own(bills):
    desk = bills.open(IN_A_FIELD, IN_A_TABLE)
    waiting = opened(desk, {"table": "bill", "key": 1}, action="PassOn")
    labels = [option["label"] for option in waiting.waiting["options"]]
    assert labels == ["one.pdf", "back.pdf", "None of these"]
    done = desk.answer(waiting.run, choose=offered(waiting)[1], user="rita")
    assert done.output == {"name": "back.pdf", "hex": "02"}
    anothers = {"table": "bill", "key": 1, "attachment": "page.8.scan"}
    assert failure_of(opened(desk, anothers))[0] == "unknown_file"


@pytest.mark.parametrize("stored", ["2024/one.pdf", "2024\\one.pdf"])
def test_a_field_may_hold_a_path(sqlite_bills, stored):
    sqlite_bills.office.write("A", "scans/2024/one.pdf")
    sqlite_bills.db.run(f"UPDATE bill SET path = '{stored}'")
    result = opened(sqlite_bills.open(IN_A_FOLDER), 1, action="OpenBill")
    assert result.output == {"name": "one.pdf", "hex": "41"}


@pytest.mark.parametrize("stored", ["../tools.py", "{folder}/tools.py", "link.pdf", "gone.pdf"])
def test_no_path_leads_out_of_its_folder(sqlite_bills, stored):
    folder = sqlite_bills.office.write("A", "scans/one.pdf").folder
    (folder / "scans/link.pdf").symlink_to(folder / "tools.py")
    sqlite_bills.db.run(f"UPDATE bill SET path = '{stored.format(folder=folder)}'")
    code, message = failure_of(opened(sqlite_bills.open(IN_A_FOLDER), 1, action="OpenBill"))
    assert (code, "no such file in scans" in message) == ("unknown_file", True)


@pytest.mark.parametrize(
    ("place", "said"),
    [
        ("{field: scn}", "Did you mean 'scan'"),
        ("{table: page, field: scan}", "go together"),
        ("{table: page, link: bil, field: scan}", "Did you mean 'bill'"),
    ],
)
def test_check_names_a_wrong_place(sqlite_bills, place, said):
    table = f"{{kind: table, name: bill, source: db, attachments: {place}}}"
    assert said in sqlite_bills.office.write(table, "bills.yaml").problems()[0]
