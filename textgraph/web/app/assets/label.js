// Label: the texts that `suggest` picks, beside how good the model is and whether more labels still help.

import { labelsAxis, plotAccuracy } from "../../../pages/assets/charts.js";
import { element, fill } from "../../../pages/assets/dom.js";
import { t } from "../../../pages/assets/language.js";
import { qualityCard } from "./quality.js";
import { state } from "./server.js";
import { heading } from "./widgets.js";
import { workbench } from "./workbench.js";

const CLEAR_GAIN = 1.5; // points of accuracy
const ENOUGH_HELD_OUT = 300; // with fewer, a flat curve may be luck

function outlook({ labels, model, held_out: heldOut }) {
  const half = Math.max(0, labels.findLastIndex((size) => size <= 0.6 * labels.at(-1)));
  const gain = model.at(-1) - model[half];
  if (gain >= CLEAR_GAIN) return t("Yes. Going from {} to {} labels added about {} points.", labels[half], labels.at(-1), Math.round(gain));
  if (heldOut < ENOUGH_HELD_OUT) return t("It is too early to tell. Keep labelling.");
  return t("Not much. Going from {} to {} labels made no clear gain. Reviewing doubted labels may help more.", labels[half], labels.at(-1));
}

function modelCards(status) {
  const { curve } = status;
  const chart = element("div.chart.small", { role: "img", ariaLabel: t("Held-out accuracy") });
  if (curve) plotAccuracy(chart, [{ x: curve.labels, y: curve.model, name: t("Accuracy") }], labelsAxis(curve.labels), "");
  return [
    qualityCard(status),
    curve && element("section.card.stack", {}, element("h2", {}, t("Would more labels help?")), element("p", {}, outlook(curve)), chart),
  ];
}

export function labelScreen() {
  const bench = workbench("suggested", t("Every text has a label, or was skipped."));
  const [progress, cards] = [element("p.tally", { role: "status" }), element("aside.stack")];
  let drawn;
  const update = (renewed) => {
    const { corpus, curve, untrained, busy } = state.status;
    const tally = t("{} of {} labelled", corpus.labelled, corpus.rows);
    if (progress.textContent !== tally) fill(progress, tally);
    const shown = JSON.stringify([corpus.quality ?? busy, curve, untrained]);
    if (shown !== drawn) {
      for (const chart of cards.querySelectorAll(".chart")) Plotly.purge(chart);
      fill(cards, modelCards(state.status));
    }
    drawn = shown;
    if (renewed) bench.renew();
  };
  update();
  return {
    view: [heading(t("Label"), t("These texts teach the model most. It learns again as you go."), progress), element("div.columns", {}, bench.view, cards)],
    onkey: bench.onkey,
    update,
  };
}
