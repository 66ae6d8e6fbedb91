import json
import shutil
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from deskhand.cli.main import app


class Doctor:
    """Runs the command, and keeps its last report."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *flags):
        """The exit status."""
        ended = CliRunner().invoke(app, ["-C", str(self.folder), "doctor", "--json", *flags])
        self.printed, report = ended.output, json.loads(ended.stdout)
        self.findings = report["findings"]
        assert report["ok"] == (ended.exit_code == 0) == (self.at("problem") == [])
        return ended.exit_code

    def at(self, level):
        return [each["subject"] for each in self.findings if each["level"] == level]

    def about(self, subject):
        """Its level and its message, on one line."""
        [found] = [each for each in self.findings if each["subject"] == subject]
        return f"{found['level']}: {found['message']}"


@pytest.fixture
def doctor(office, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKHAND_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**10))
    office.write("{kind: text, name: Note, text: Anything}")
    return Doctor(office.folder)
