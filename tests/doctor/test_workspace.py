import shutil
import sys
import tomllib
from pathlib import Path

from typer.testing import CliRunner

from deskhand.cli.main import app
from deskhand.doctor import installation
from deskhand.llm.embedded import embedder

NEEDING_EXTRAS = """
{kind: anomaly, name: Odd, table: item, fields: price}
---
{kind: agent, name: Clerk, parents: Assistant, persona: You help., tools: Odd}
---
{kind: source, name: ducks, url: "duckdb:///ducks.duckdb"}
"""
DIAGRAM = """
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
  <process id="p" isExecutable="true">
    <startEvent id="a"/><endEvent id="b"/><sequenceFlow id="f" sourceRef="a" targetRef="b"/>
  </process>
</definitions>
"""


def test_it_leaves_every_file_as_it_was(doctor, office, sqlite_db, tmp_path, monkeypatch):
    monkeypatch.setattr(embedder, "_loaded", {})  # So that to use it would be to fetch it.

    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    sqlite_db.run("CREATE TABLE item (id INTEGER PRIMARY KEY)")
    office.connect(sqlite_db, "item").write("sku,price\na,1\n", "prices.csv").write("""
        {kind: write, name: Add, table: item, operation: create, values: {id: 1}}
        ---
        {kind: dataset, name: prices, file: prices.csv}
        ---
        {kind: sql, name: Prices, source: datasets, query: SELECT price FROM prices}
        ---
        {kind: agent, name: Buyer, parents: Assistant, description: Buys., tools: Add}
        ---
        {kind: agent, name: Seller, parents: Assistant, description: Sells., tools: Prices}
    """)
    for said in ("at this release's version", "no state yet"):
        before = files()
        assert doctor() == 0
        assert said in doctor.about("database")
        assert doctor.about("db") == "ok: SQLite answers, and takes writes."
        assert files() == before
        shutil.rmtree(office.folder / ".deskhand", ignore_errors=True)


def test_a_broken_workspace_still_gets_the_other_looks(doctor, office):
    for text, subject, said in [
        ("{kind: retrieve, name: Items, table: item}", "definitions.yaml:1", "no table 'item'"),
        ("{kind: alias, name: standard, stable: gone}", "definitions.yaml:1", "no model 'gone'"),
        ("{kind: write, name: Add, operation: create}", "definitions.yaml:1", "table"),
        ("kind: [", "definitions.yaml:2", "YAML"),
        ("", "workspace", "deskhand init"),
    ]:
        office.write(text and f"{text}\n---\n{{kind: agent, name: Clerk, persona: You help.}}")
        assert doctor() == 2
        assert set(doctor.at("problem")) == {subject}
        assert said in doctor.printed
        assert {"database", "extras"} <= set(doctor.at("ok"))


def test_what_was_not_installed_is_named_once_with_its_command(
    doctor, office, sqlite_db, monkeypatch
):
    sqlite_db.run("CREATE TABLE item (id INTEGER PRIMARY KEY, price REAL)")
    office.connect(sqlite_db, "item").write(NEEDING_EXTRAS).write(DIAGRAM, "Flow.bpmn")
    for module in ("duckdb", "lightgbm", "SpiffWorkflow", "xllamacpp"):
        monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setattr(installation, "BUILT", office.folder / "nothing")
    assert doctor() == 1
    assert doctor.at("problem") == ["ducks", "embedded", "bpmn"]
    assert doctor.at("warning")[-2:] == ["ml", "console"]
    for subject, fix in [
        ("ducks", ".[duckdb]"),
        ("embedded", "Reinstall xllamacpp"),
        ("bpmn", ".[bpmn]"),
        ("ml", ".[ml]"),
        ("console", "Install Node.js"),
    ]:
        assert fix in doctor.about(subject)
    assert "duckdb" not in doctor.about("extras")

    shown = CliRunner().invoke(app, ["-C", str(office.folder), "doctor"]).stdout
    assert "\nSources\n" in shown
    assert "\n  problem  ducks: DuckDB needs a driver." in shown
    assert shown.endswith(f"\n3 problems, {len(doctor.at('warning'))} warnings.\n")


def test_it_knows_every_extra():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert {*installation.EXTRAS, "all"} == set(project["optional-dependencies"])
