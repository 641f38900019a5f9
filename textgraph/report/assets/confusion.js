// The most confused pairs of classes, the whole matrix, and the texts of the cell that is open.

import { button, count, data, element, fill, note, press } from "../../pages/assets/dom.js";
import { sentences, t } from "../../pages/assets/language.js";
import { NONE, NOTHING_HELD_OUT, OTHERS, nameOf, quoteView } from "./common.js";

const RANKED = 30;
const ROOM_FOR_NAMES = 48; // characters along the top; past that, classes are numbered
const SMALL_MATRIX = 16;

const rowName = (label) => (label === NONE ? t("(wrongly added)") : nameOf(label));
const columnName = (label) => (label === NONE ? t("(missed)") : nameOf(label));

export function showConfusion(section) {
  if (!data.confusion) return section.append(note(NOTHING_HELD_OUT));
  const { axis, cells } = data.confusion;
  const opened = element("div.opened", { ariaLive: "polite" });
  const open = (cell, pressed) => {
    press(pressed, section);
    fill(opened, cellTexts(cell));
  };
  const opener = (cell, ...children) => button("", ({ currentTarget }) => {
    open(cell, currentTarget);
    opened.scrollIntoView({ block: "nearest" });
  }, ...children);
  const commonest = cells.toSorted((a, b) => b.count - a.count);
  const mistakes = commonest.filter((cell) => cell.given !== cell.predicted && ![cell.given, cell.predicted].includes(OTHERS));
  const ranked = mistakes.slice(0, RANKED);
  const pairs = ranked.map((cell) => opener(cell, element("span", {}, cellTitle(cell)), element("strong", {}, count(cell.count))));
  section.append(
    note(t("Held-out texts that the model got wrong, the commonest mistake first. Choose one to read its texts.")),
    element("div.split", {},
      pairs.length ? element("ol.pairs", {}, pairs.map((pair) => element("li", {}, pair))) : note(t("It made no mistakes.")),
      opened),
    element("details", { open: axis.length <= SMALL_MATRIX },
      element("summary", {}, t("Confusion matrix")),
      note(sentences(
        t("Rows are labels, and columns are predictions."),
        data.multi && t("A missed label counts against each label wrongly added. With none added, it counts under (missed); a label added with none missed counts under (wrongly added)."),
        axis.includes(OTHERS) && t("The smallest classes share one row and column."))),
      element("div.scroll", {}, matrixTable(axis, cells, opener))));
  open(ranked[0] ?? commonest[0], pairs[0]);
}

function matrixTable(axis, cells, opener) {
  const totals = new Map(axis.map((label) => [label, 0]));
  for (const cell of cells) totals.set(cell.given, totals.get(cell.given) + cell.count);
  const slots = new Map(axis.map((given) => [given, new Map(axis.map((predicted) => [predicted, element("td")]))]));
  for (const cell of cells) {
    slots.get(cell.given).get(cell.predicted).append(shaded(opener(cell, count(cell.count)), cell, totals.get(cell.given)));
  }
  const numbered = axis.length * Math.max(...axis.map((label) => columnName(label).length)) > ROOM_FOR_NAMES;
  const number = (label, at) => numbered && label !== NONE && `${at + 1}`;
  const matrix = element("table.matrix", {},
    element("thead", {}, element("tr", {}, element("td"), axis.map((label, at) =>
      element("th", { scope: "col", title: columnName(label) }, number(label, at) || columnName(label))))),
    element("tbody", {}, axis.map((label, at) => element("tr", {},
      element("th", { scope: "row" }, element("span", {}, rowName(label), " ", element("small", {}, number(label, at)))),
      [...slots.get(label).values()]))));
  matrix.classList.toggle("dense", axis.length > SMALL_MATRIX);
  matrix.style.setProperty("--columns", axis.length);
  return matrix;
}

function cellTitle({ given, predicted }) {
  if (predicted === NONE) return t("Labelled {}, which the model missed", nameOf(given));
  if (given === NONE) return t("Not labelled {}, which the model added", nameOf(predicted));
  return t("Labelled {}, predicted {}", nameOf(given), nameOf(predicted));
}

function shaded(cellButton, cell, rowTotal) {
  const strength = 0.06 + 0.94 * (cell.count / rowTotal) ** 0.7;
  cellButton.title = cellButton.ariaLabel = `${cellTitle(cell)}: ${t("{} [text|texts]", cell.count)}`;
  cellButton.style.background = `rgba(${cell.given === cell.predicted ? "33, 89, 196" : "205, 72, 28"}, ${strength})`;
  if (strength > 0.62) cellButton.style.color = "#fff";
  return cellButton;
}

function cellTexts(cell) {
  const extent = cell.quotes.length < cell.count
    ? t("The {} most confident of {} texts", cell.quotes.length, cell.count)
    : t("{} [text|texts]", cell.count);
  return [
    element("h3", {}, cellTitle(cell)),
    element("p.meta", {}, extent),
    element("div.quotes", { tabIndex: 0 }, cell.quotes.map((place) => quoteView(data.confusion.quotes[place]))),
  ];
}
