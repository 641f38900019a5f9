// The table of classes: their scores and keywords.

import { count, data, element, note, table } from "../../pages/assets/dom.js";
import { sentences, t } from "../../pages/assets/language.js";
import { colouredName, largestFirst } from "./common.js";

function keywordTag({ word, texts, all_texts: allTexts }) {
  return element("span.tag", { title: t("In {} [text|texts], {} of them in this class", allTexts, texts) }, word);
}

function classRow(label) {
  const figures = data.classes[label];
  const scores = [figures.precision, figures.recall, figures.f1, figures.baseline_f1];
  return element("tr", {},
    element("th", { scope: "row" }, colouredName(label)),
    element("td", {}, count(figures.labelled)),
    scores.map((score) => element("td", {}, figures.held_out ? score.toFixed(1) : "–")),
    element("td", {}, data.keywords[label].map(keywordTag)));
}

export function showClasses(section) {
  const headings = [t("Class"), t("Labels"), t("Precision"), t("Recall"), "F1", t("Baseline F1"), t("Keywords")];
  section.append(
    note(sentences(
      t("Held-out scores, in percent. A class's keywords are common in its texts, labelled or predicted, and rare elsewhere."),
      data.keyword_rows < data.rows && t("They come from a sample of {} texts.", data.keyword_rows))),
    element("div.scroll", { tabIndex: 0 }, table(".classes", headings, largestFirst.map(classRow))));
}
