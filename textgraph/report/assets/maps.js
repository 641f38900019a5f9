// The t-SNE map and the keyword-topic network. Both show texts as dots, coloured by class.

const classesOf = (quote) => (quote.given.length ? quote.given : quote.predicted);
const coordinates = (places) => ({ x: places.map((place) => place[0]), y: places.map((place) => place[1]) });

function dots({ places, quotes }, picked) {
  return {
    ...coordinates(places),
    mode: "markers",
    hoverinfo: "none",
    marker: {
      size: quotes.length > 800 ? 6 : 8,
      line: { width: quotes.map((quote) => (quote.given.length ? 0 : 1.5)) },
      symbol: quotes.map((quote) => (quote.given.length ? "circle" : "circle-open")),
      color: quotes.map((quote) => colours.get(classesOf(quote).includes(picked) ? picked : classesOf(quote)[0]) ?? GREY),
      opacity: quotes.map((quote) => (picked === null || classesOf(quote).includes(picked) ? 0.85 : 0.1)),
    },
  };
}

// Pressing a class fades the others, and pressing it again brings them back.
function legend(quotes, pick) {
  const drawn = new Set(quotes.flatMap(classesOf));
  const buttons = element("div.legend", {}, ...largestFirst.filter((label) => drawn.has(label)).map((label) => {
    const button = element("button", { ariaPressed: "false" }, colouredName(label));
    button.onclick = () => {
      const released = button.ariaPressed === "true";
      press(released ? null : button, buttons);
      pick(released ? null : label);
    };
    return button;
  }));
  return buttons;
}

async function plotTexts(section, texts, beneath = []) {
  const chart = element("div.chart.tall");
  const pointed = element("div.pointed", {}, note("Point at a dot, or tap it, to read its text."));
  const pick = (label) => Plotly.restyle(chart, { marker: [dots(texts, label).marker] }, beneath.length);
  section.append(legend(texts.quotes, pick), chart, pointed);
  await plot(chart, [...beneath, dots(texts, null)], {
    margin: { l: 4, r: 4, t: 24, b: 4 },
    showlegend: false,
    hovermode: "closest",
    dragmode: TOUCH ? false : "zoom", // a finger must still scroll the page
    xaxis: { visible: false },
    yaxis: { visible: false },
  }, TOUCH ? [] : ["zoom2d", "pan2d", "autoScale2d"]);
  const show = ({ points: [point] }) => pointed.replaceChildren(quoteView(texts.quotes[point.pointIndex]));
  chart.on("plotly_hover", show);
  chart.on("plotly_click", show);
  return chart;
}

async function showMap(section) {
  const map = report.text_map;
  if (!map) return section.append(note("Not drawn: there are too few different texts that are unlabelled or held out."));
  const sampled = map.quotes.length < report.rows;
  section.append(note(
    `A t-SNE map of ${sampled ? `${count(map.quotes.length)} of the` : "all"} ${count(report.rows)} texts, `,
    "placed by their wording and by the scores of a model that had not seen their labels. A dot among another ",
    "colour is a likely mistake; long distances mean little. Hollow dots are unlabelled, and take the colour of ",
    "their prediction. Choose a class to pick it out.",
    report.multi ? " Until you do, a text with several classes has the colour of one." : ""));
  await plotTexts(section, map);
}

// Leading keywords come first, and one that would cover another waits for a closer zoom.
function wordLabels(chart, { words, word_places: places }) {
  const [xRange, yRange] = [chart.layout.xaxis.range, chart.layout.yaxis.range];
  const pixels = (value, [low, high], length) => (length * (value - low)) / (high - low);
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `12px ${bodyStyle.fontFamily}` });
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

async function showNetwork(section) {
  const { network } = report;
  if (!network) return section.append(note("Not drawn: no two texts share a keyword."));
  section.append(note(
    `The classes' ${counted(network.words.length, "leading keyword")}, each joined to a few of the texts (topics) `,
    "that have it. A keyword among several colours is shared by several classes."));
  const ends = network.edges.flatMap(([text, word]) => [network.places[text], network.word_places[word], [null, null]]);
  const chart = await plotTexts(section, network, [
    { ...coordinates(ends), mode: "lines", line: { color: "#c9d1dc", width: 1 }, hoverinfo: "skip" },
    { ...coordinates(network.word_places), mode: "markers", marker: { symbol: "square", color: MUTED }, hoverinfo: "skip" },
  ]);
  const label = () => Plotly.relayout(chart, { annotations: wordLabels(chart, network) });
  await label();
  chart.on("plotly_relayout", (change) => "annotations" in change || label());
}
