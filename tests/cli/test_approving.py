"""The commands around approvals."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from deskhand import Deskhand
from deskhand.cli.main import app
from deskhand.testing import ScriptedModel, call, say
from tests.support.billing import TWENTY, Billing

CLERK = "---\n{kind: agent, name: Clerk, parents: Assistant, persona: You bill., tools: [Bill]}"
BILL = ("call", "Bill", "--input", json.dumps(TWENTY), "--as", "rita")


@pytest.fixture
def billing(office, sqlite_db):
    return Billing(office, sqlite_db)


@pytest.fixture
def command(office):
    def run(*arguments, typed=None):
        return CliRunner().invoke(app, ["-C", str(office.folder), *arguments], input=typed)

    return run


def test_an_approver_finds_an_approval_and_gives_it_with_the_command_shown(billing, command):
    billing.open({"by": "manager"})
    asked = command(*BILL, "--expires", "2h")
    assert (asked.exit_code, "  customer: 1 (Frank Harris)\n" in asked.stdout) == (3, True)
    assert ("This expires at" in asked.stdout, "--as APPROVER" in asked.stderr) == (True, True)

    listed = command("waiting", "--as", "mona")
    assert "rita asks to run Bill." in listed.stdout
    hint = listed.stderr.splitlines()[0].removeprefix("To go on: ")
    assert command(*shlex.split(hint)[3:]).exit_code == 0
    assert billing.totals() == [20]
    assert "mona at 20" in command("trace").stdout


def test_cancel_ends_a_waiting_run_once(billing, command):
    billing.open()
    command(*BILL)
    [entry] = json.loads(command("waiting", "--json").stdout)["runs"]
    cancelled = command("cancel", entry["run"], "--as", "rita", "--json")
    assert (cancelled.exit_code, json.loads(cancelled.stdout)["status"]) == (0, "cancelled")
    assert command("cancel", entry["run"]).exit_code == 1
    assert command("waiting").stdout == "No run is waiting.\n"


def test_in_chat_only_a_plain_yes_approves(billing, command, monkeypatch):
    model = ScriptedModel(
        call("Bill", TWENTY), call("Bill", TWENTY | {"amount": 30}), say("Billed.")
    )
    billing.open(more=CLERK)
    monkeypatch.setattr(Deskhand, "open", lambda folder: Deskhand(folder, model))
    typed = "Bill customer 1 for 20.\nyes, but make it 30\nNo, make it 30\nYes please\n"
    assert "Billed." in command("chat", typed=typed).stdout
    assert ("make it 30" in str(model.requests[1]), billing.totals()) == (True, [30])
