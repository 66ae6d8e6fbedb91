import runpy
from pathlib import Path

import pytest

from deskhand.starter.demo import demo_draft
from tests.llm.hosted.servers import Call, CompatibleServer, Reply

TOUR = Path(__file__).parents[2] / "examples" / "tour.py"


@pytest.fixture
def tour(monkeypatch):
    monkeypatch.setenv("CARRIER_URL", "")  # The tour sets it, and this puts it back.
    script = runpy.run_path(str(TOUR))
    # Each question costs a process, and the others take the same path as the first.
    del script["QUESTIONS"][1:]
    script["STORIES"].clear()  # test_stories.py has them.
    return script["tour"]


def test_the_tour_shows_each_command_and_then_its_output(tour, tmp_path, monkeypatch, capfd):
    calls = [Call("Sales"), Call("ListCustomers", '{"city": "Leeds"}')]
    misspelt = [Call("Sales"), Call("ListOrders", '{"customer": "Junipr Caffe"}')]
    replies = [Reply(calls=[call]) for call in (*calls, *misspelt)]
    with CompatibleServer(*replies[:2], "Two of them.", *replies[2:], "These.") as server:
        monkeypatch.setenv("DESKHAND_MODEL", "openai-compatible:local-model")
        monkeypatch.setenv("DESKHAND_MODEL_URL", server.url)
        tour(str(tmp_path / "demo"))
    _, made, asked, waited, answered, traced = capfd.readouterr().out.split("\n$ ")
    assert "init --demo" in made
    assert "--as maya" in asked and "Juniper Cafe" in asked and "Hotel Marlowe" not in asked
    assert "Which customer do you mean" in waited and "Hotel Marlowe" not in waited
    assert "--choose 2" in answered and "Juniper Cafe" in answered
    assert "ListOrders" in traced and "Try these next" in traced


def test_the_tour_stops_at_a_failure_with_its_message(tour, tmp_path, capfd):
    demo_draft().write(tmp_path)
    (tmp_path / "mistake.yaml").write_text("{kind: user, name: ann, roles: [sails]}")
    with pytest.raises(SystemExit, match="2"):
        tour(str(tmp_path))
    printed = capfd.readouterr()
    assert "Did you mean 'sales'?" in printed.err
    assert printed.out.count("\n$ ") == 1 and "downloads" in printed.out
