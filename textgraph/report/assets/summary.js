// The summary for a manager: volume by class, change over time, and the hot issues.

import { AXIS, GREY, colourAt, literal, plot } from "../../pages/assets/charts.js";
import { count, element, note, percent, table, tile } from "../../pages/assets/dom.js";
import { say, sentences, t } from "../../pages/assets/language.js";
import { groupFacts, groupTitle } from "./groups.js";

const LISTED = 15;
const CHARTED = 5;
const total = (volume) => volume.labelled + volume.sure + volume.unsure;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const KINDS = { labelled: t("labelled"), sure: t("predicted with confidence"), unsure: t("predicted, needs review") };

function pooled(volumes) {
  if (volumes.length <= LISTED + 1) return volumes;
  const rest = volumes.slice(LISTED);
  const sums = [...Object.keys(KINDS), "latest", "before"].map((key) => [key, sum(rest.map((volume) => volume[key]))]);
  return [...volumes.slice(0, LISTED), { name: t("{} other classes", rest.length), ...Object.fromEntries(sums) }];
}

function volumeTable({ classes, rows, timeline }) {
  const shown = pooled(classes);
  const most = Math.max(...shown.map(total));
  const bar = (volume) => element("div.bar", {}, Object.entries(KINDS).map(([kind, name]) => {
    const part = element(`span.${kind}`, { title: `${name}: ${count(volume[kind])}` });
    part.style.width = `${(100 * volume[kind]) / most}%`;
    return part;
  }));
  // In shares, since an export that tails off would make every class's count seem to fall.
  const change = (volume) => {
    const [latest, before] = [volume.latest, volume.before].map((texts, at) => (100 * texts) / timeline.window_totals[at]);
    const points = Math.round(latest - before);
    return Number.isNaN(points) ? count(volume.latest) : `${count(volume.latest)} (${points < 0 ? "−" : "+"}${Math.abs(points)})`;
  };
  const estimated = shown.some((volume) => volume.estimate);
  const headings = [t("Class"), " ", t("Texts"), t("Share"), estimated && t("By the checks"), timeline?.window && t("Last {} days", timeline.window)];
  return [
    table(".plain.volumes", headings.filter(Boolean), shown.map((volume) => element("tr", {},
      element("th", { scope: "row" }, volume.name),
      element("td", {}, bar(volume)),
      element("td", {}, count(total(volume))),
      element("td", {}, percent((100 * total(volume)) / rows)),
      estimated && element("td", {}, volume.estimate ? `${count(volume.estimate[0])} ± ${count(volume.estimate[1])}` : "–"),
      timeline?.window && element("td", {}, change(volume))))),
    element("p.meta.row.kinds", {}, Object.entries(KINDS).map(([kind, name]) => element("span", {}, element(`span.dot.${kind}`), name)),
      estimated && element("span", {}, t("By the checks: the count once the model's mistakes on the checked texts are allowed for.")),
      timeline?.window && element("span", {}, t("In brackets: the change in share from the {} days before, in points.", timeline.window))),
  ];
}

function timeChart({ classes, timeline }) {
  const chart = element("div.chart.trend", { role: "img", ariaLabel: t("Change over time") });
  const leading = classes.slice(0, CHARTED);
  const rest = timeline.totals.map((all, at) => Math.max(0, all - sum(leading.map((volume) => volume.by_period[at]))));
  const bars = (name, y, color) => ({ type: "bar", x: timeline.starts, y, name: literal(name), marker: { color } });
  plot(chart, [
    ...leading.map((volume, rank) => bars(volume.name, volume.by_period, colourAt(rank))),
    bars(leading.length ? t("All others") : t("Texts"), rest, leading.length ? "#ccd3dd" : GREY),
  ], {
    barmode: "stack",
    margin: { l: 36, r: 4, t: 4, b: 24 },
    hovermode: "x unified",
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
    xaxis: { ...AXIS, type: "category", nticks: 8 },
    yaxis: AXIS,
  });
  const periods = { day: t("Texts each day"), week: t("Texts each week"), month: t("Texts each month"), year: t("Texts each year") };
  return [chart, note(sentences(
    t("{}, by the column {}. The first and last bars may cover only part of their period.", periods[timeline.period], timeline.column),
    timeline.left_out && t("Left out, with no date or a stray one: {}.", timeline.left_out)))];
}

function trust({ quality, rows, labelled }) {
  if (labelled === rows) return t("Every text has a label, so nothing here is predicted.");
  if (!quality) return t("There is no model yet, so only labelled texts are counted by class.");
  if (quality.accuracy === null) return t("There are too few labels to measure the model, so read the counts by class as rough guesses.");
  if (quality.checked) {
    return t("Texts with no label are counted by the model's prediction. It was right for {} (±{}) of {} texts checked at random.",
      percent(quality.accuracy, 0), Math.round(quality.margin), quality.checked);
  }
  return t("Texts with no label are counted by the model's prediction. It was right for {} (±{}) of the labelled texts that it had not seen, and may do worse on classes with few labels.",
    percent(quality.accuracy, 0), Math.round(quality.margin));
}

export function summaryView(overview, actions) {
  const { classes, timeline, issues, rows } = overview;
  const section = (title, ...children) => element("section.card.stack", {}, element("h2", {}, title), ...children);
  return element("div.stack.summary", {},
    element("header.spread", {},
      element("div", {},
        element("h1", {}, t("Summary")),
        element("p.meta", {}, [overview.name, timeline && `${timeline.first} – ${timeline.last}`].filter(Boolean).join(" · "))),
      element("div.row.screen-only", {}, actions)),
    element("div.tiles", {},
      tile(t("Texts"), count(rows), t("{} labelled", overview.labelled)),
      tile(t("Largest class"), classes.length ? percent((100 * total(classes[0])) / rows, 0) : "–", classes[0]?.name),
      tile(t("In no class"), count(overview.unsorted), percent((100 * overview.unsorted) / rows, 0)),
      tile(t("Rising issues"), timeline ? count(issues.filter((issue) => issue.rising).length) : "–",
        timeline ? t("among the {} hottest", issues.length) : t("the texts have no dates"))),
    element(overview.quality?.accuracy === null ? "p.notice" : "p.note", {}, trust(overview)),
    classes.length > 0 && section(t("Volume by class"), volumeTable(overview)),
    overview.quality && overview.labelled < rows
      && section(t("How far to trust these counts"), element("ul.meta", {}, overview.quality.caveats.map((line) => element("li", {}, say(line))))),
    timeline && section(t("Change over time"), timeChart(overview)),
    section(t("Hot issues"), issues.length
      ? element("ol.issues", {}, issues.map((issue) => element("li", {}, groupTitle(issue), groupFacts(issue, overview.quality), element("p.example", {}, issue.examples[0]))))
      : note(t("No three texts are about one thing."))));
}
