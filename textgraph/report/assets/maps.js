// The t-SNE map and the keyword-topic network. Both show texts as dots, coloured by class.

import { FONT, GREY, INK, LINE, MUTED, literal, plot } from "../../pages/assets/charts.js";
import { button, data, element, fill, note, press } from "../../pages/assets/dom.js";
import { sentences, t } from "../../pages/assets/language.js";
import { colouredName, colours, largestFirst, nameOf, quoteView } from "./common.js";
import { zoomControls } from "./zoom.js";

const classesOf = (quote) => (quote.given.length ? quote.given : quote.predicted);
const coordinates = (places) => ({ x: places.map((place) => place[0]), y: places.map((place) => place[1]) });

// The faded dots, which ignore the pointer, and the bright ones.
function dots({ places, quotes }, picked) {
  return [false, true].map((bright) => {
    const own = [...quotes.keys()].filter((at) => (picked === null || classesOf(quotes[at]).includes(picked)) === bright);
    const each = (value) => own.map((at) => value(quotes[at]));
    return {
      ...coordinates(own.map((at) => places[at])),
      customdata: own,
      mode: "markers",
      hoverinfo: bright ? "none" : "skip",
      marker: {
        size: quotes.length > 800 ? 6 : 8,
        line: { width: each((quote) => (quote.given.length ? 0 : 1.5)) },
        symbol: each((quote) => (quote.given.length ? "circle" : "circle-open")),
        color: each((quote) => colours.get(bright && picked !== null ? picked : classesOf(quote)[0]) ?? GREY),
        opacity: bright ? 0.85 : 0.1,
      },
    };
  });
}

// Pressing a class fades the others, and pressing it again brings them back.
function legend(quotes, pick) {
  const drawn = new Set(quotes.flatMap(classesOf));
  const absent = largestFirst.filter((label) => !drawn.has(label));
  const buttons = element("div.legend", {}, largestFirst.filter((label) => drawn.has(label)).map((label) =>
    Object.assign(button("", ({ currentTarget }) => {
      const released = currentTarget.ariaPressed === "true";
      press(released ? null : currentTarget, buttons);
      pick(released ? null : label);
    }, colouredName(label)), { ariaPressed: "false" })));
  return element("div.key", {},
    element("p.meta", {}, t("{} of {} classes are drawn. Choose one to pick it out.", drawn.size, largestFirst.length)),
    absent.length > 0 && element("details.meta", {}, element("summary", {}, t("Not drawn: {}", absent.length)), absent.map(nameOf).join(" · ")),
    buttons);
}

async function plotTexts(section, texts, beneath = []) {
  const chart = element("div.chart.tall");
  const pointed = element("div.pointed", { ariaLive: "polite" }, note(t("Point at a dot, or tap it, to read its text.")));
  const pick = (label) => plot(chart, [...beneath, ...dots(texts, label)], chart.layout);
  section.append(element("div.map", {}, element("div.drawing", {}, zoomControls(chart), chart, pointed), legend(texts.quotes, pick)));
  await plot(chart, [...beneath, ...dots(texts, null)], {
    margin: { l: 4, r: 4, t: 4, b: 4 },
    showlegend: false,
    hovermode: "closest",
    xaxis: { visible: false },
    yaxis: { visible: false },
  });
  const show = ({ points: [point] }) => fill(pointed, quoteView(texts.quotes[point.customdata]));
  chart.on("plotly_hover", show);
  chart.on("plotly_click", show);
  return chart;
}

export function showMap(section) {
  const map = data.text_map;
  if (!map) return section.append(note(t("Not drawn: there are too few different texts that are unlabelled or held out.")));
  section.append(note(sentences(
    t("A t-SNE map of {} of the {} texts, placed by their wording and by the scores of a model that had not seen their labels. A dot among another colour is a likely mistake; long distances mean little. Hollow dots are unlabelled, and take the colour of their prediction.",
      map.quotes.length, data.rows),
    data.multi && t("A text with several classes has the colour of one."))));
  return plotTexts(section, map);
}

// Leading keywords come first, and one that would cover another waits for a closer zoom.
function wordLabels(chart, { words, word_places: places }) {
  const [xRange, yRange] = [chart.layout.xaxis.range, chart.layout.yaxis.range];
  const pixels = (value, [low, high], length) => (length * (value - low)) / (high - low);
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `12px ${FONT}` });
  const placed = [];
  for (const [at, word] of words.entries()) {
    const [x, y] = places[at];
    const [left, top] = [pixels(x, xRange, chart.clientWidth), pixels(y, yRange, chart.clientHeight)];
    const reach = ruler.measureText(word).width / 2 + 4;
    const covers = (other) => Math.abs(other.left - left) < other.reach + reach && Math.abs(other.top - top) < 22;
    if (!placed.some(covers)) placed.push({ word, x, y, left, top, reach });
  }
  return placed.map(({ word, x, y }) => ({
    x, y, text: literal(word), showarrow: false, font: { color: INK }, bgcolor: "#fffffff0", bordercolor: LINE,
  }));
}

export async function showNetwork(section) {
  const { network } = data;
  if (!network) return section.append(note(t("Not drawn: no two texts share a keyword.")));
  section.append(note(t("The classes' {} leading [keyword|keywords], each joined to a few of the texts (topics) that have it. A keyword among several colours is shared by several classes.",
    network.words.length)));
  const ends = network.edges.flatMap(([text, word]) => [network.places[text], network.word_places[word], [null, null]]);
  const chart = await plotTexts(section, network, [
    { ...coordinates(ends), mode: "lines", line: { color: "#c9d1dc", width: 1 }, hoverinfo: "skip" },
    { ...coordinates(network.word_places), mode: "markers", marker: { symbol: "square", color: MUTED }, hoverinfo: "skip" },
  ]);
  const label = () => Plotly.relayout(chart, { annotations: wordLabels(chart, network) });
  await label();
  chart.on("plotly_relayout", (change) => "annotations" in change || label());
}
