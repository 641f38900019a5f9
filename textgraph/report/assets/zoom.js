// Zooming and moving a map by buttons, by keys, or by dragging once it is zoomed.

import { button, element } from "../../pages/assets/dom.js";
import { t } from "../../pages/assets/language.js";

const STEP = 1.6;
const MOVES = { ArrowLeft: [-0.2, 0], ArrowRight: [0.2, 0], ArrowUp: [0, 0.2], ArrowDown: [0, -0.2] };

export function zoomControls(chart) {
  const change = (scale, moves = [0, 0]) => {
    const [x, y] = [chart.layout.xaxis.range, chart.layout.yaxis.range].map(([low, high], axis) => {
      const [middle, reach] = [(low + high) / 2 + moves[axis] * (high - low), (high - low) / 2 / scale];
      return [middle - reach, middle + reach];
    });
    Plotly.relayout(chart, { "xaxis.range": x, "yaxis.range": y, dragmode: "pan" });
  };
  // Until it is zoomed, a finger must still scroll the page.
  const reset = () => Plotly.relayout(chart, { "xaxis.autorange": true, "yaxis.autorange": true, dragmode: false });
  const keys = { "+": () => change(STEP), "=": () => change(STEP), "-": () => change(1 / STEP), 0: reset };
  Object.assign(chart, { tabIndex: 0, role: "application", ariaLabel: t("Map. + and − zoom, the arrows move, and 0 shows all.") });
  chart.onkeydown = (event) => {
    const act = event.key in MOVES ? () => change(1, MOVES[event.key]) : keys[event.key];
    if (!act || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
  };
  const control = (sign, ariaLabel, act) => Object.assign(button("", act, sign), { ariaLabel, title: ariaLabel });
  return element("div.zoom.row.screen-only", {},
    control("+", t("Zoom in"), keys["+"]), control("−", t("Zoom out"), keys["-"]), button("", reset, t("Show all")));
}
