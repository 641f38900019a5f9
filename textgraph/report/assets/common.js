"use strict";
// The report's data, and the pieces that every section is made of. Strings only ever become text nodes.

const report = JSON.parse(document.getElementById("contents").textContent);
const NONE = -1;
const OTHERS = -2;
const GREY = "#98a2b0";
const NOTHING_HELD_OUT = "Not measured: no class has a second example to hold out. Label more texts and train again.";
const PALETTE = [
  "#2f6fdb", "#ee8420", "#25a05a", "#d93a49", "#8d5bd0", "#8c5a3c", "#e26fb8", "#14aebf", "#b0ac1c", "#243b63",
];

const largestFirst = [...report.classes.keys()].sort((a, b) => report.classes[b].labelled - report.classes[a].labelled);
// Past the palette, steps of the golden angle keep neighbouring ranks apart in hue.
const colours = new Map(largestFirst.map((label, rank) => [
  label, PALETTE[rank] ?? `hsl(${Math.round(rank * 137.5) % 360}, 60%, ${38 + 10 * (rank % 3)}%)`,
]));

const count = (number) => number.toLocaleString("en");
const counted = (number, noun, plural = `${noun}s`) => `${count(number)} ${number === 1 ? noun : plural}`;
const percent = (number) => `${number.toFixed(1)}%`;
const note = (...children) => element("p.note", {}, ...children);

function element(tagAndClasses, properties = {}, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  made.append(...children);
  return made;
}

function nameOf(label) {
  if (label === NONE) return "(none)";
  return label === OTHERS ? "(other classes)" : report.classes[label].name;
}

function nameTag(label, ...before) {
  return element("span.name", { title: nameOf(label) }, ...before, nameOf(label));
}

function colouredName(label) {
  const dot = element("span.dot");
  dot.style.background = colours.get(label);
  return nameTag(label, dot);
}

function quoteView(quote) {
  const facts = [`id ${quote.id}`];
  if (quote.given.length) facts.push(`labelled ${quote.given.map(nameOf).join(" | ")}`);
  if (quote.predicted.length) facts.push(`predicted ${quote.predicted.map(nameOf).join(" | ")}`);
  if (quote.confidence !== null) facts.push(`confidence ${Math.round(100 * quote.confidence)}%`);
  return element("div.quote", {}, element("p.text", {}, quote.text), element("p.meta", {}, facts.join(" · ")));
}

function press(button, within) {
  within.querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", "false");
  button?.setAttribute("aria-pressed", "true");
}
