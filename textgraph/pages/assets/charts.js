// Drawing with plotly, in the pages' style.

import { count } from "./dom.js";
import { t } from "./language.js";

const bodyStyle = getComputedStyle(document.body);
const variable = (name) => bodyStyle.getPropertyValue(`--${name}`).trim();
export const INK = variable("ink");
export const MUTED = variable("muted");
export const LINE = variable("line");
export const ACCENT = variable("accent");
export const FONT = bodyStyle.fontFamily;
export const GREY = "#98a2b0";
export const AXIS = { gridcolor: LINE, zeroline: false, fixedrange: true, automargin: true };
const PALETTE = [
  "#2f6fdb", "#ee8420", "#25a05a", "#d93a49", "#8d5bd0", "#8c5a3c", "#e26fb8", "#14aebf", "#b0ac1c", "#243b63",
];

// Past the palette, steps of the golden angle keep neighbouring ranks apart in hue.
export function colourAt(rank) {
  return PALETTE[rank] ?? `hsl(${Math.round(rank * 137.5) % 360}, 60%, ${38 + 10 * (rank % 3)}%)`;
}

// plotly reads tags and entities in every string that it shows.
export function literal(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

// It waits its turn, so that the chart is in the page by then, and the browser can paint what is ready.
export async function plot(chart, traces, layout) {
  await new Promise((resume) => setTimeout(resume));
  return Plotly.react(chart, traces, {
    font: { family: FONT, size: 12, color: MUTED },
    hoverlabel: { namelength: -1, bgcolor: "#fff", bordercolor: LINE, font: { color: INK } },
    dragmode: false,
    ...layout,
  }, { responsive: true, typesetMath: false, showTips: false, displayModeBar: false });
}

// Each line is {x, y, name}, with y in percent. The first is the model's, and any second the baseline's.
export function plotAccuracy(chart, lines, xaxis, yTitle, marks = []) {
  const styles = [{ color: ACCENT, width: 2.5 }, { color: GREY, width: 2, dash: "dot" }];
  const traces = lines.map((line, at) => ({
    ...line,
    name: literal(line.name),
    mode: line.x.length > 12 ? "lines" : "lines+markers",
    line: styles[at],
    hovertemplate: line.text ? "%{y:.1f}% %{text}" : "%{y:.1f}%",
  }));
  return plot(chart, [...traces.toReversed(), ...marks], {
    margin: { l: 40, r: 12, t: 8, b: 40 },
    hovermode: "x unified",
    hoverdistance: -1,
    showlegend: lines.length > 1,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "reversed" },
    xaxis: { ...AXIS, ...xaxis },
    yaxis: { ...AXIS, title: { text: yTitle }, ticksuffix: "%" },
  });
}

export function labelsAxis(sizes) {
  return { title: { text: t("Labels learnt from") }, type: "log", tickvals: sizes, ticktext: sizes.map(count) };
}
