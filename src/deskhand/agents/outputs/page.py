"""A chart as one web page, which needs no network."""

import html
import json

from deskhand.core.values import Json

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<body style="margin: 0">
<div id="chart" style="height: 100vh"></div>
<script>{library}</script>
<script id="figure" type="application/json">{figure}</script>
<script>
const figure = JSON.parse(document.getElementById("figure").textContent);
// Plotly would otherwise offer a button that uploads the data.
const settings = {{responsive: true, displaylogo: false, showSendToCloud: false}};
Plotly.newPlot("chart", figure.data, figure.layout, settings);
</script>
</body>
</html>
"""


def chart_page(figure: Json) -> str:
    from plotly.offline import get_plotlyjs

    title = html.escape(html.unescape(figure["layout"]["title"]["text"]))
    data = json.dumps(figure).replace("<", "\\u003c")
    return _PAGE.format(title=title, library=get_plotlyjs(), figure=data)
