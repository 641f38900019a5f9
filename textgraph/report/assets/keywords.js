// The table of classes: their scores and keywords.

function keywordTag({ word, texts, all_texts: allTexts }) {
  const title = `In ${counted(allTexts, "text")}, ${count(texts)} of them in this class`;
  return element("span.word", { title }, word);
}

function classRow(label) {
  const figures = report.classes[label];
  const scores = [figures.precision, figures.recall, figures.f1, figures.baseline_f1];
  return element("tr", {},
    element("th", { scope: "row" }, colouredName(label)),
    element("td", {}, count(figures.labelled)),
    ...scores.map((score) => element("td", {}, figures.held_out ? score.toFixed(1) : "–")),
    element("td", {}, ...report.keywords[label].map(keywordTag)));
}

function showClasses(section) {
  const headings = ["Class", "Labels", "Precision", "Recall", "F1", "Baseline F1", "Keywords"];
  section.append(
    note(
      "Held-out scores, in percent. A class's keywords are common in its texts, labelled or predicted, and rare elsewhere.",
      report.keyword_rows < report.rows ? ` They come from a sample of ${count(report.keyword_rows)} texts.` : ""),
    element("div.scroll", { tabIndex: 0 }, element("table.classes", {},
      element("thead", {}, element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)))),
      element("tbody", {}, ...largestFirst.map(classRow)))));
}
