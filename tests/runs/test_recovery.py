import json
import signal

import pytest

from deskhand.runs.crash_points import CRASH_STATUS
from tests.runs.processes import started, wait_until
from tests.support.workspaces import failure_of


def crash(office, point):
    ended = office.command("call", "AddTwo", "--as", "ann", DESKHAND_CRASH_AT=point)
    assert ended.returncode == CRASH_STATUS, ended.stderr


def test_a_crashed_run_ends_on_its_own_definitions_and_writes_once(notes, state_url, written):
    crash(notes, "before_journal:commit")
    desk = notes.write("{kind: retrieve, name: AllThatIsLeft, table: note}").open()
    assert [run["status"] for run in desk.runs()] == ["running"]
    [result] = desk.recover(silent_for=0)
    assert (result.status, len(result.receipts)) == ("done", 2)
    assert written() == ["first", "second"]
    assert desk.recover(silent_for=0) == []


def test_a_recovered_run_has_todays_rights(notes, written):
    crash(notes, "after_journal:write")
    rights = (notes.folder / "rights.yaml").read_text().replace("[read, create]", "read")
    [result] = notes.write(rights, "rights.yaml").open().recover(silent_for=0)
    assert failure_of(result)[0] == "forbidden"
    assert (written(), len(result.receipts)) == (["first"], 1)


@pytest.fixture
def go(tmp_path):
    return tmp_path / "go"


@pytest.fixture
def halfway(notes, written, go):
    """A process whose run has made one write, and waits for the file `go`."""
    given = json.dumps({"wait_for": str(go)})
    with started(notes, "call", "AddTwo", "--input", given, "--json") as process:
        wait_until(written)
        yield process


def test_a_live_process_keeps_its_run(notes, written, go, halfway):
    assert notes.open().recover() == []
    go.touch()
    assert json.loads(halfway.communicate()[0])["status"] == "done"
    assert written() == ["first", "second"]


def test_ctrl_c_cancels_a_run_for_good_even_in_code_that_never_returns(notes, written, go, halfway):
    halfway.send_signal(signal.SIGINT)
    out, err = halfway.communicate(timeout=120)
    result = json.loads(out)
    assert (result["status"], halfway.returncode, err) == ("cancelled", 1, "")
    assert len(result["receipts"]) == 1
    go.touch()
    desk = notes.open()
    assert desk.recover(silent_for=0) == []
    assert desk.trace(result["run"])["steps"][0]["status"] == "cancelled"
    assert written() == ["first"]
