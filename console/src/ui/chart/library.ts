import { styleNonce } from "@/shell/nonce";

/** Plotly writes these two style sheets with no nonce, unless it finds them there. */
const SHEETS = [
  "plotly.js-style-global",
  "9f215cf04c5486422605d13261cb87401f4e7763b6296af81e98efbc0130da53",
];

/** Its bar of buttons has one that uploads the figure. */
export const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  plotlyServerURL: "",
  showTips: false,
  typesetMath: false,
  showAxisRangeEntryBoxes: false,
};

export async function loadPlotly() {
  for (const id of SHEETS.filter((it) => !document.getElementById(it))) {
    document.head.append(Object.assign(document.createElement("style"), { id, nonce: styleNonce }));
  }
  return (await import("plotly.js-cartesian-dist-min")).default;
}
