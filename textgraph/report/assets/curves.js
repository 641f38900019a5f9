// Accuracy against the number of labels, and against the share sent for review.

async function showLearning(section) {
  const { learning } = report;
  if (!learning) return section.append(note("Not measured: there are too few labels to train on parts of them."));
  const x = learning.labels;
  await plotComparison(section, { x, y: learning.model }, { x, y: learning.baseline },
    { title: { text: "Labels learnt from" }, type: "log", tickvals: x, ticktext: x.map(count) }, "Held-out accuracy");
  section.append(note(
    `One run on growing random sets of the labels, each scored on the same ${counted(learning.held_out, "text")} `,
    `(to about ±${Math.max(1, Math.round(learning.margin))} points). A line that still climbs would gain from more.`,
    learning.rows < report.rows
      ? ` The fits saw a sample of ${count(learning.rows)} of the ${count(report.rows)} texts, and only the edges`
        + " among those, so the whole corpus may do better."
      : "",
    learning.epochs ? ` Each fit was limited to ${learning.epochs} epochs.` : ""));
}

async function showReview(section) {
  const { review } = report;
  if (!review) return section.append(note(NOTHING_HELD_OUT));
  const line = (points) => ({ x: points.map((point) => point.reviewed), y: points.map((point) => point.accuracy) });
  const ours = [...review.model, ...(review.chosen ? [review.chosen] : [])].sort((a, b) => a.reviewed - b.reviewed);
  const marks = review.chosen ? [{
    ...line([review.chosen]),
    name: "threshold",
    mode: "markers",
    marker: { size: 11, color: "#fff", line: { color: ACCENT, width: 3 } },
    hovertemplate: "%{y:.1f}%",
  }] : [];
  const target = {
    type: "line", xref: "paper", x0: 0, x1: 1, y0: review.target, y1: review.target, layer: "below",
    line: { color: MUTED, width: 1, dash: "dash" },
  };
  await plotComparison(section, line(ours), line(review.baseline),
    { title: { text: "Share sent for review" }, ticksuffix: "%", hoverformat: ".0f" }, "Accuracy of the rest",
    { marks, shapes: [target] });
  section.append(note(
    "The least confident held-out texts go to a person first. The model marks a text as uncertain below a confidence ",
    `of ${Math.round(100 * review.threshold)}%. The dashed line is the aim of ${review.target}%. `,
    "New texts that are unlike the corpus go to review as well."));
}
