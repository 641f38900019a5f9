// Drawing with plotly, in the page's style.

const bodyStyle = getComputedStyle(document.body);
const [INK, MUTED, LINE, ACCENT] = ["ink", "muted", "line", "accent"].map((name) =>
  bodyStyle.getPropertyValue(`--${name}`).trim());
const TOUCH = matchMedia("(pointer: coarse)").matches;

// plotly reads tags and entities in every string that it shows.
function literal(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function plot(chart, traces, layout, buttons = []) {
  return Plotly.react(chart, traces, {
    font: { family: bodyStyle.fontFamily, size: 12, color: MUTED },
    hoverlabel: { namelength: -1, bgcolor: "#fff", bordercolor: LINE, font: { color: INK } },
    ...layout,
  }, {
    responsive: true,
    typesetMath: false,
    showTips: false,
    displaylogo: false,
    displayModeBar: buttons.length > 0,
    modeBarButtons: [buttons],
  });
}

// The model's line over the baseline's. Each is {x, y}, with y in percent.
function plotComparison(section, model, baseline, xaxis, yTitle, { marks = [], shapes = [] } = {}) {
  const chart = section.appendChild(element("div.chart"));
  const mode = model.x.length > 12 ? "lines" : "lines+markers";
  const line = (points, name, style) => ({ ...points, name, mode, line: style, hovertemplate: "%{y:.1f}%" });
  const axis = { gridcolor: LINE, zeroline: false, fixedrange: true, automargin: true };
  return plot(chart, [
    line(baseline, "linear baseline", { color: GREY, width: 2, dash: "dot" }),
    line(model, literal(report.model), { color: ACCENT, width: 2.5 }),
    ...marks,
  ], {
    margin: { l: 56, r: 12, t: 8, b: 44 },
    hovermode: "x",
    hoverdistance: -1,
    dragmode: false,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "reversed" },
    xaxis: { ...axis, ...xaxis },
    yaxis: { ...axis, title: { text: yTitle }, ticksuffix: "%" },
    shapes,
  });
}
