// The classes' names and colours, and a quoted text: what the report's sections share.

import { colourAt } from "../../pages/assets/charts.js";
import { data, element, percent } from "../../pages/assets/dom.js";
import { t } from "../../pages/assets/language.js";

export const NONE = -1;
export const OTHERS = -2;
export const NOTHING_HELD_OUT = t("Not measured: no class has a second example to hold out. Label more texts and train again.");
export const largestFirst = [...data.classes.keys()].sort((a, b) => data.classes[b].labelled - data.classes[a].labelled);
export const colours = new Map(largestFirst.map((label, rank) => [label, colourAt(rank)]));

export const nameOf = (label) => (label === OTHERS ? t("(other classes)") : data.classes[label].name);

export function colouredName(label) {
  const dot = element("span.dot");
  dot.style.background = colours.get(label);
  return element("span", {}, dot, nameOf(label));
}

export function quoteView(quote) {
  const facts = [t("id {}", quote.id)];
  if (quote.given.length) facts.push(t("labelled {}", quote.given.map(nameOf).join(" | ")));
  if (quote.predicted.length) facts.push(t("predicted {}", quote.predicted.map(nameOf).join(" | ")));
  if (quote.confidence !== null) facts.push(t("confidence {}", percent(100 * quote.confidence, 0)));
  return element("div.quote", {}, element("p.text", {}, quote.text), element("p.meta", {}, facts.join(" · ")));
}
