from playwright.sync_api import expect

from deskhand.agents.outputs.chart import TYPES, figure
from deskhand.testing import ScriptedModel, call, say
from tests.console.visiting import audit

PLOTTER = """
{kind: agent, name: Plotter, description: Draws., tools: SalesByMonth, outputs: {":plotly:": {}}}
"""
MARKUP = '<a href="/x">R&D</a>'
ROWS = [
    {"who": MARKUP, "sold": 4, "owed": 2},
    {"who": "<b>Leeds</b>", "sold": 7, "owed": 1},
    {"who": None, "sold": 2, "owed": 3},
]
MARKS = {"bar": ".point path", "line": ".js-line", "pie": ".slice", "scatter": "path.point"}


def drawn(sort):
    table = {"action": "Sales", "rows": ROWS, "truncated": False}
    y = ["sold"] if sort == "pie" else ["sold", "owed"]
    return figure([table], {"type": sort, "x": "who", "y": y, "title": MARKUP})


def test_each_sort_of_chart_is_drawn_and_its_labels_stay_text(demo, console):
    demo.write(PLOTTER, "plotter.yaml")
    console.serve(ScriptedModel(call("SalesByMonth"), say("Sales are steady.")))
    asked = console.desk.ask("Chart the sales by month", agent="Plotter")
    page = console.open(f"/chat/{asked.conversation}")
    chart, shown = page.get_by_role("figure"), {}
    expect(chart.locator(MARKS["line"]).first).to_be_visible()
    audit(page, "chart")

    page.route("**/api/artifacts/*", lambda route: route.fulfill(json=shown))
    unescaped = {"data": [{"type": "bar", "x": [MARKUP], "y": [1]}]}
    for sort, content in [*((it, drawn(it)) for it in TYPES), ("bar", unescaped)]:
        shown["content"] = content
        page.reload()
        expect(chart.locator(MARKS[sort]).first).to_be_visible()
        expect(chart.get_by_role("img").first).to_contain_text(MARKUP)
        expect(chart.locator("a, b, button, .modebar")).to_have_count(0)
        if sort == "pie":
            expect(chart.locator("figcaption")).to_have_text(MARKUP)
            audit(page, "chart-pie")
