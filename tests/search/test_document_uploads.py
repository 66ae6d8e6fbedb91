import pytest

from tests.support.documents import write_pdf
from tests.support.workspaces import Office, failure_of, rows_of

DEFINITIONS = """
kind: documents
name: Contracts
folder: contracts
uploads: true
access: {sales: [sales], reader: "*"}
---
{kind: documents, name: Notes}
---
{kind: role, name: sales, actions: [Contracts, Contracts.add, Contracts.remove]}
---
{kind: role, name: reader, actions: "*"}
---
{kind: user, name: sam, roles: sales}
---
{kind: user, name: rita, roles: reader}
"""


@pytest.fixture
def contracts(office):
    return office.write(DEFINITIONS).write("Vans are leased.", "contracts/vans.txt")


@pytest.fixture
def lease(tmp_path):
    (tmp_path / "lease.txt").write_text("The rent is 900 a month.")
    return tmp_path / "lease.txt"


def passages(desk, name="Contracts"):
    rows = rows_of(desk.call(f"{name}.search", {"text": "rent"}))
    return {row["file"]: row["passage"] for row in rows}


def test_an_upload_is_kept_in_the_state_for_every_machine(contracts, db, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKHAND_STATE_URL", db.url)
    pdf = write_pdf(tmp_path / "lease.pdf", ("Rent", "The rent is 900 pounds for a month."), None)
    added = contracts.open().call("Notes.add", {"file": pdf}).output
    assert added.pop("problems")[0].startswith("lease.pdf has scanned pages (2)")
    assert added == {"file": "lease.pdf", "pages": 2, "passages": 1}
    pdf.unlink()
    db.run("DELETE FROM deskhand_documents; DELETE FROM deskhand_passages")
    with Office(tmp_path / "elsewhere") as elsewhere:
        desk = elsewhere.write(DEFINITIONS).open()
        assert passages(desk, "Notes") == {"lease.pdf": "The rent is 900 pounds for a month."}


def test_an_upload_is_replaced_only_by_a_readable_one_and_can_be_removed(contracts, lease):
    desk = contracts.open()
    desk.call("Contracts.add", {"file": lease})
    lease.write_text("The rent is 950.")
    desk.call("Contracts.add", {"file": lease})
    lease.write_bytes(b"\xff")
    assert "lease.txt is not UTF-8" in failure_of(desk.call("Contracts.add", {"file": lease}))[1]
    assert passages(desk) == {"lease.txt": "The rent is 950.", "vans.txt": "Vans are leased."}
    assert passages(desk, "Notes") == {}
    assert "'lease.txt'" in failure_of(desk.call("Contracts.remove", {"file": "lease"}))[1]
    assert desk.call("Contracts.remove", {"file": "lease.txt"}).output == {"removed": "lease.txt"}
    assert list(passages(desk)) == ["vans.txt"]


def test_the_folders_files_are_left_to_the_folder(contracts, lease):
    desk = contracts.open()
    clash = desk.call("Contracts.add", {"file": lease, "name": "vans.txt"})
    assert "in the folder already" in failure_of(clash)[1]
    assert "not an upload" in failure_of(desk.call("Contracts.remove", {"file": "vans.txt"}))[1]
    desk.call("Contracts.add", {"file": lease})
    contracts.write("No rent.", "contracts/lease.txt")
    assert "both an upload and in the folder" in desk.call("Contracts.sync").output["problems"][0]
    assert passages(desk)["lease.txt"] == "No rent."


@pytest.mark.parametrize("name", ["../lease.txt", "/", "a\nb.txt", "a" * 300 + ".txt", "lease"])
def test_an_unfit_name_is_refused(contracts, lease, name):
    result = contracts.open().call("Notes.add", {"file": lease, "name": name})
    assert failure_of(result)[0] == "invalid_input"


def test_adding_and_removing_need_a_grant_and_keep_to_the_users_files(contracts, lease):
    desk = contracts.open()
    desk.call("Contracts.add", {"file": lease})
    for user in ("rita", "sam"):
        assert failure_of(desk.call("Contracts.add", {"file": lease}, user=user))[0] == "forbidden"
    hidden = desk.call("Contracts.remove", {"file": "lease.txt"}, user="sam")
    assert failure_of(hidden)[1] == "Contracts has no document named 'lease.txt'."
    desk.call("Contracts.add", {"file": lease, "name": "sales\\shop.txt"}, user="sam")
    assert set(passages(desk)) == {"lease.txt", "sales/shop.txt", "vans.txt"}
