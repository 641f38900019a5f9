// Accuracy against the number of labels, and against the share sent for review.

import { ACCENT, labelsAxis, plotAccuracy } from "../../pages/assets/charts.js";
import { data, element, note, percent } from "../../pages/assets/dom.js";
import { sentences, t } from "../../pages/assets/language.js";
import { NOTHING_HELD_OUT } from "./common.js";

const AIM_COLOUR = "#17703f";
const named = (ours, baseline) => [{ ...ours, name: data.model }, { ...baseline, name: t("linear baseline") }];

export function showLearning(section) {
  const { learning } = data;
  if (!learning) return section.append(note(t("Not measured: there are too few labels to train on parts of them.")));
  const [chart, x] = [element("div.chart"), learning.labels];
  section.append(chart, note(sentences(
    t("One run on growing random sets of the labels, each scored on the same {} [text|texts] (to about ±{} points). A line that still climbs would gain from more.",
      learning.held_out, Math.max(1, Math.round(learning.margin))),
    learning.rows < data.rows
      && t("The fits saw a sample of {} of the {} texts, and only the edges among those, so the whole corpus may do better.", learning.rows, data.rows),
    learning.epochs && t("Each fit was limited to {} epochs.", learning.epochs))));
  return plotAccuracy(chart, named({ x, y: learning.model }, { x, y: learning.baseline }), labelsAxis(x), t("Held-out accuracy"));
}

export function showReview(section) {
  const { review } = data;
  if (!data.summary) return section.append(note(NOTHING_HELD_OUT));
  if (!review) return section.append(note(t("Not measured: too few held-out texts were sure enough to trust any answer, so all need checking.")));
  const line = (points) => ({ x: points.map((point) => point.reviewed), y: points.map((point) => point.accuracy) });
  const ours = [...review.model, ...(review.chosen ? [review.chosen] : [])].sort((a, b) => a.reviewed - b.reviewed);
  const aim = {
    x: [0, 100], y: [review.target, review.target], name: t("aim: {}", `${review.target}%`), mode: "lines", hoverinfo: "skip",
    line: { color: AIM_COLOUR, width: 1.5, dash: "dash" },
  };
  const threshold = review.chosen && {
    ...line([review.chosen]), name: t("threshold"), mode: "markers", hoverinfo: "skip",
    marker: { size: 11, color: "#fff", line: { color: ACCENT, width: 3 } },
  };
  const chart = element("div.chart");
  section.append(chart, note(sentences(
    t("The least confident held-out texts go to a person first. The model marks a text as uncertain below a confidence of {}.", percent(100 * review.threshold, 0)),
    t("New texts that are unlike the corpus or the labelled texts go to review as well."))));
  const withShare = (points) => ({ ...points, text: points.x.map((share) => t("with {} reviewed", percent(share, 0))) });
  return plotAccuracy(chart, named(withShare(line(ours)), withShare(line(review.baseline))),
    { title: { text: t("Share sent for review") }, ticksuffix: "%", hoverformat: ".0f", range: [-2, 100] },
    t("Accuracy of the rest"), [aim, threshold].filter(Boolean));
}
