import runpy

import pytest

from deskhand import Deskhand
from deskhand.starter.demo import demo_draft
from tests.support.missing import do_without


@pytest.mark.embedded
def test_an_agent_answers_from_the_carriers_service(tmp_path, monkeypatch):
    demo_draft().write(tmp_path)
    running = runpy.run_path(str(tmp_path / "carrier_service.py"))["running"]
    with running() as address, Deskhand.open(tmp_path) as desk:
        monkeypatch.setenv("CARRIER_URL", address)
        result = desk.ask("Where is parcel 4471?", user="morgan")
    if result.error and "No embedded model" in result.error["message"]:
        do_without(result.error["message"])
    [table] = result.output["tables"]
    assert [row["Place"] for row in table["rows"]] == ["York", "Wakefield", "Leeds"]
