import type { Json } from "@/api/client";

type Scheme = "light" | "dark";

const INKS = {
  light: {
    text: "#565e6b",
    line: "#e2e5ea",
    paper: "#ffffff",
    series: ["#3866d8", "#e08a1e", "#2f9e6e", "#c8507a", "#7a5cd0", "#1c9bb5", "#8b929c"],
  },
  dark: {
    text: "#c3c8d1",
    line: "#3a3f49",
    paper: "#1a1d23",
    series: ["#6d90e8", "#eba94f", "#52c08f", "#e47ba0", "#a48cec", "#4fc0d6", "#a5acb8"],
  },
};

/** Any text as a label, in which Plotly would read tags and entities. */
export function asLabel(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** The page draws the title, since Plotly's does not wrap. */
export function titleOf(figure: Json): string | undefined {
  const text = partOf(partOf(figure.layout).title).text;
  if (typeof text !== "string") return undefined;
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/** What Plotly is given: no text holds a tag, and the layout has the console's look. */
export function dressed(figure: Json, scheme: Scheme, size: { width: number; height: number }) {
  const { data, layout } = partOf(withoutTags(figure));
  const { title: _title, meta: _meta, images: _images, ...own } = partOf(layout);
  return {
    data: Array.isArray(data) ? data.map(partOf) : [],
    layout: { ...own, ...size, template: templateFor(scheme) },
  };
}

function templateFor(scheme: Scheme) {
  const { text, line, paper, series } = INKS[scheme];
  const font = { family: '"Inter Variable", system-ui, sans-serif', size: 12, color: text };
  const lines = { gridcolor: line, linecolor: line, zerolinecolor: line };
  const axis = { ...lines, automargin: true, fixedrange: true, title: { standoff: 10 } };
  return {
    data: {
      pie: [{ textposition: "inside", hole: 0.45, marker: { line: { color: paper, width: 1 } } }],
      heatmap: [
        {
          colorscale: [line, series[0]].map((colour, end) => [end, colour]),
          // Its bar of colours sets a style attribute, which the content security policy forbids.
          showscale: false,
          texttemplate: "%{z}",
          hoverongaps: false,
          xgap: 1,
          ygap: 1,
        },
      ],
    },
    layout: {
      font,
      colorway: series,
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      margin: { t: 8, r: 12, b: 8, l: 8, pad: 4 },
      dragmode: false,
      barcornerradius: 3,
      hoverlabel: { font, bgcolor: paper, bordercolor: line, namelength: 40 },
      legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", maxheight: 0.25 },
      xaxis: { ...axis, showgrid: false },
      yaxis: axis,
    },
  };
}

function withoutTags(value: unknown): unknown {
  if (typeof value === "string") return value.replaceAll("<", "&lt;");
  if (Array.isArray(value)) return value.map(withoutTags);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, withoutTags(it)]));
}

function partOf(value: unknown): Json {
  return typeof value === "object" && value !== null ? (value as Json) : {};
}
