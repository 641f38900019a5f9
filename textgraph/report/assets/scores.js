// The headline figures.

function tile(title, figure, detail) {
  return element("div.card.tile", {},
    element("h3", {}, title), element("p.figure", {}, figure), element("p.meta", {}, detail));
}

function comparedTile(title, [ours, baseline]) {
  const lead = ours.toFixed(1) - baseline.toFixed(1);
  const difference = `${lead < 0 ? "−" : "+"}${Math.abs(lead).toFixed(1)}`;
  return tile(title, percent(ours), `${difference} on the linear baseline's ${percent(baseline)}`);
}

function reviewTile({ chosen }) {
  const detail = chosen ? `the rest are ${percent(chosen.accuracy)} right` : "no text is confident enough to pass";
  return tile("Sent for review", percent(chosen?.reviewed ?? 100), detail);
}

function showScores(section) {
  const { summary } = report;
  if (!summary) return section.append(element("p.card", {}, NOTHING_HELD_OUT));
  section.append(
    element("div.tiles", {},
      comparedTile(report.multi ? "Accuracy (whole label set)" : "Accuracy", summary.accuracy),
      comparedTile("Macro-F1", summary.macro_f1),
      report.multi
        ? comparedTile("Micro-F1", summary.micro_f1)
        : tile("Held-out texts", count(summary.held_out), `of ${count(report.labelled)} labelled`),
      reviewTile(report.review)),
    note(
      `Each of ${counted(summary.held_out, "text")} was scored by a model that had not seen its label, `,
      `which measures accuracy to about ±${Math.max(1, Math.round(summary.margin))} points. `,
      summary.weighted ? "Classes are weighted by their estimated shares of the corpus. " : "",
      "Baseline: an SVM on TF-IDF."));
}
