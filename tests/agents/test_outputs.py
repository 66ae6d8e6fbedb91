import json

import lxml.html
import pytest
from typer.testing import CliRunner

from deskhand import Deskhand
from deskhand.agents.outputs.chart import figure
from deskhand.agents.outputs.chart_wishes import without_the_chart
from deskhand.cli.main import app
from deskhand.core.errors import InputError
from deskhand.testing import ScriptedModel, call, say
from tests.support.browser import rendered
from tests.support.library import pick
from tests.support.workspaces import failure_of

DEFINITIONS = """
kind: agent
name: Judge
parents: [Boss]
tools: [Tally]
outputs:
  days: {type: integer, min: 0}
  titles:
    schema: {type: array, items: {$ref: "#/$defs/title"}, $defs: {title: {type: string}}}
  letter: {artifact: true, required: false}
  loans: {type: integer, from: shared.loans, required: false}
---
{kind: sql, name: Tally, source: db, query: SELECT count(*) AS n FROM loans, share: {loans: n}}
---
{kind: agent, name: Boss, tools: [Members]}
---
kind: agent
name: Painter
tools: [LoansByTown, Data.query, Loans, Visits]
outputs: {":plotly:": {}}
---
kind: json
name: Visits
data:
  - {town: Oslo, month: 2024-02, visits: 5}
  - {town: Bergen, month: 2024-01, visits: 3}
  - {town: Bergen, month: 2024-02, visits: 4}
---
{kind: user, name: otto, roles: clerk}
"""
GOOD = {"days": "3", "titles": ["Emma"], "letter": "Dear Ada, `return` it."}


def gives(**values):
    return say(json.dumps(GOOD | values))


def test_outputs_are_checked_and_an_artifact_is_kept_apart(library):
    wrong = gives(titles=[1]), gives(days=-1).expecting("'titles[0]' breaks its schema")
    right = gives(loans=99).expecting("'days' must be at least 0")
    result = library.ask("Judge", "Judge", call("Tally"), say("Late."), *wrong, right)
    assert result.output["outputs"] == {"days": 3, "titles": ["Emma"], "loans": 3}
    [kept] = result.output["artifacts"]
    assert library.desk.artifact(kept["id"], user="cleo")["content"] == GOOD["letter"]
    with pytest.raises(InputError, match="There is no artifact"):
        library.desk.artifact(kept["id"], user="otto")
    library.ask(None, "More", say("No."), gives(), conversation=result.conversation)
    assert "Dear Ada" not in library.prompt()


def test_no_grammar_bends_an_output(library):
    dated = "{kind: agent, name: Diary, outputs: {due: {type: date}, format: {max: 9}}}"
    library.desk = library.office.write(dated, "diary.yaml").open(library)
    reply = say('{"due": "28 February 2028", "format": "A4"}')
    result = library.ask("Diary", "When?", say("Soon."), reply)
    assert result.output["outputs"] == {"due": "2028-02-28", "format": "A4"}
    enforced = library.script.requests[1].reply_schema["properties"]
    assert enforced == {"due": {"type": "string"}, "format": {"type": "string"}}


def test_outputs_that_never_pass_fail_the_run(library):
    code, message = failure_of(library.ask("Judge", "Judge", say("Late."), *[say("I can't.")] * 3))
    assert (code, "could not give its outputs in 3 tries" in message) == ("invalid_output", True)


def test_a_parent_gets_a_childs_outputs_as_data(library):
    child = say("Late."), say(f"Here you are:\n```json\n{json.dumps(GOOD)}\n```")
    result = library.ask("Boss", "Judge", call("Judge"), *child, say("So.").expecting('"days": 3'))
    assert (result.output["outputs"]["days"], len(result.output["artifacts"])) == (3, 1)


def figure_of(library, result):
    [chart] = result.output["artifacts"]
    return library.desk.artifact(chart["id"])["content"]


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        ({"x": "town", "y": [5, 9]}, "There is no column '5'"),
        ({"x": "loans", "y": "town"}, "does not hold numbers"),
        ({"x": "town", "y": "loans", "data": [{"y": [5, 9]}]}, "There is no input 'data'"),
        ({"x": "town", "y": "loans", "action": "Loans"}, "no such rows to draw"),
    ],
)
def test_a_charts_numbers_come_from_rows_and_from_nowhere_else(library, wrong, told):
    right = call("draw_chart", {"x": "town", "y": ["loans"]}).expecting(told)
    result = library.ask(
        "Painter", "Go", call("LoansByTown"), call("draw_chart", wrong), right, say("There.")
    )
    assert figure_of(library, result)["data"] == [
        {"type": "bar", "name": "loans", "x": ["Bergen", "Oslo"], "y": [1, 2]}
    ]


OSLO = {"name": "Oslo", "x": ["2024-02"], "y": [5]}
GRID = {"x": ["2024-02", "2024-01"], "y": ["Oslo", "Bergen"], "z": [[5, None], [4, 3]]}


@pytest.mark.parametrize(
    ("wish", "first", "count"),
    [
        ("Chart the visits", OSLO | {"mode": "lines+markers"}, 2),
        ("Show the visits as a stacked bar chart", OSLO | {"type": "bar"}, 2),
        ("Show the visits as an area chart", OSLO | {"stackgroup": "all"}, 2),
        ("Draw a heat map of the visits", GRID, 1),
        ("A histogram of the visits", {"type": "histogram", "x": [5, 3, 4]}, 1),
        ("Box plot of the visits by town", {"x": ["Oslo", "Bergen", "Bergen"], "y": [5, 3, 4]}, 1),
    ],
)
def test_a_request_names_its_chart_and_a_second_column_gives_the_series(
    library, wish, first, count
):
    traces = figure_of(library, library.ask("Painter", wish, call("Visits"), say("So.")))["data"]
    assert ({key: traces[0][key] for key in first}, len(traces)) == (first, count)


def test_a_chart_that_is_only_spoken_of_stays_in_the_request():
    for request in ("Who has a problem with heatmap colours?", "Find notes on histogram bins"):
        assert without_the_chart(request) == request
    for wish in ("in a heat map", "as histogram", "in heatmap"):
        assert without_the_chart(f"Show the visits {wish}") == "Show the visits"


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        ({"x": None}, "Name a column in 'x'"),
        ({"type": "histogram"}, "takes no 'y'"),
        ({"type": "histogram", "y": None}, "'day' does not hold numbers"),
        ({"type": "heatmap"}, "needs a column in 'by'"),
        ({"type": "pie", "by": "day"}, "A pie takes no 'by'"),
        ({"y": ["n", "id"], "by": "day"}, "name one column in 'y'"),
        ({"by": "days"}, "Did you mean 'day'"),
        ({"by": "id"}, "more than 50 values"),
        ({"type": "area"}, "Several rows have the same 'day', so"),
        ({"type": "heatmap", "by": "n"}, "Several rows have the same 'day' and 'n'"),
    ],
)
def test_a_chart_that_would_mislead_is_refused(wrong, told):
    rows = [{"id": number, "day": "Monday", "n": 1} for number in range(51)]
    with pytest.raises(InputError, match=told):
        figure(
            [{"action": "Days", "rows": rows, "truncated": False}], {"x": "day", "y": "n"} | wrong
        )


def test_the_runtime_draws_for_a_small_model(library):
    picked = pick("LoansByTown").expecting("Show the loans of each town")
    result = library.ask(
        "Painter", "Draw a pie chart of the loans of each town", picked, decoding="constrained"
    )
    pie = {"type": "pie", "labels": ["Bergen", "Oslo"], "values": [1, 2]}
    assert figure_of(library, result)["data"] == [pie]
    textual = library.ask("Painter", "Chart the loans", call("Loans", {"member": 1}), say("So."))
    assert textual.output["text"].endswith("these rows hold no numbers to draw.")


def test_the_command_line_saves_a_chart_as_a_page_in_which_text_stays_text(
    library, tmp_path, monkeypatch
):
    label = "</script><a href=x>00501"
    turns = call("Data.query", {"sql": f"SELECT '{label}' AS code, 2 AS n"}), say("There.")
    open_desk = Deskhand.open
    monkeypatch.setattr(
        Deskhand, "open", lambda folder: open_desk(folder, model=ScriptedModel(*turns))
    )
    monkeypatch.chdir(tmp_path)
    folder = ["-C", str(library.office.folder)]
    printed = CliRunner().invoke(app, [*folder, "ask", "Chart it all", "--agent", "Painter"])
    [page] = tmp_path.glob("chart-*.html")
    assert f"Chart: {page}" in printed.stdout
    drawn = lxml.html.fromstring(rendered(page)).get_element_by_id("chart")
    assert [tick.text_content() for tick in drawn.find_class("xtick")] == [label]
    assert (len(drawn.find_class("point")), drawn.findall(".//svg//a")) == (1, [])
    buttons = " ".join(drawn.xpath(".//@data-title"))
    assert ("Download" in buttons, "Share" in buttons or "Cloud" in buttons) == (True, False)
    again = CliRunner().invoke(app, [*folder, "artifact", page.stem[6:], "--save", str(page)])
    assert (again.exit_code, "File exists" in again.output) == (2, True)


def test_check_names_a_wrong_output(office):
    office.write("""
        kind: agent
        name: Wrong
        outputs:
          ":chart:": {}
          a: {schema: {type: lists}}
          b: {schema: {$ref: other.json}}
          c: {schema: {$defs: 3}}
          d: {from: shared.nothing}
    """)
    special, invalid, outside, odd, unshared = office.problems()
    assert ("7: This is not" in odd, "8: No action shares" in unshared) == (True, True)
    assert "4: The one special output is ':plotly:'." in special
    assert "5: This is not a JSON Schema" in invalid
    assert "6: The schema refers to 'other.json'" in outside
