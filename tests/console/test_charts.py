from playwright.sync_api import expect

from deskhand.agents.outputs.chart import figure
from deskhand.agents.outputs.chart_traces import TYPES
from deskhand.testing import ScriptedModel, call, say
from tests.console.visiting import audit

PLOTTER = """
{kind: agent, name: Plotter, description: Draws., tools: SalesByMonth, outputs: {":plotly:": {}}}
---
{kind: json, name: SalesByMonth, data: [{Month: 2024-01, Sales: 4}, {Month: 2024-02, Sales: 6}]}
"""
MARKUP = '<a href="/x">R&D</a>'
ROWS = [
    {"who": MARKUP, "sold": 4, "owed": 2},
    {"who": "<b>Leeds</b>", "sold": 7, "owed": 1},
    {"who": "<b>Leeds</b>", "sold": 5, "owed": 4},
    {"who": None, "sold": 2, "owed": 3},
]
MARKS = {
    **dict.fromkeys(["bar", "stacked_bar", "histogram"], ".point path"),
    **{"line": ".js-line", "area": ".js-line", "scatter": "path.point"},
    **{"pie": ".slice", "box": "path.box", "heatmap": ".hm image"},
}
PARTS = {
    "pie": {"y": "sold"},
    "area": {"x": "owed", "y": "sold", "by": "who"},
    "heatmap": {"x": "owed", "y": "sold", "by": "who"},
    "histogram": {"x": "sold", "y": None, "by": "who"},
}


def drawn(sort):
    table = {"action": "Sales", "rows": ROWS, "truncated": False}
    usual = {"type": sort, "x": "who", "y": ["sold", "owed"], "title": MARKUP}
    return figure([table], usual | PARTS.get(sort, {}))


def test_each_sort_of_chart_is_drawn_and_its_labels_stay_text(office, console):
    office.write(PLOTTER, "plotter.yaml")
    console.serve(ScriptedModel(call("SalesByMonth"), say("Sales are steady.")))
    asked = console.desk.ask("Chart the sales by month", agent="Plotter")
    page = console.open(f"/chat/{asked.conversation}")
    expect(page.get_by_role("figure").locator(MARKS["line"]).first).to_be_visible()

    unescaped = {"data": [{"type": "bar", "x": [MARKUP], "y": [1]}]}
    figures = [("bar", unescaped), *((it, drawn(it)) for it in TYPES)]
    show_in_place_of_its_chart(page, [content for _, content in figures])
    for position, (sort, _) in enumerate(figures):
        chart = page.get_by_role("figure").nth(position)
        expect(chart.locator(MARKS[sort]).filter(visible=True)).not_to_have_count(0)
        expect(chart.get_by_role("img").first).to_contain_text(MARKUP)
        expect(chart.locator("a, b, button, .modebar")).to_have_count(0)
    expect(page.locator("figcaption")).to_have_text([MARKUP] * len(TYPES))
    audit(page, "charts")


def show_in_place_of_its_chart(page, figures):
    def list_them(route):
        listed = route.fetch().json()
        made = [{"id": str(position), "name": ":plotly:"} for position in range(len(figures))]
        listed["items"][0]["result"]["output"]["artifacts"] = made
        route.fulfill(json=listed)

    def give_one(route):
        route.fulfill(json={"content": figures[int(route.request.url.rpartition("/")[2])]})

    page.route("**/messages?*", list_them)
    page.route("**/api/artifacts/*", give_one)
    page.reload()
