// The confusion matrix, and the texts of the cell that is open.

function showConfusion(section) {
  if (!report.confusion) return section.append(note(NOTHING_HELD_OUT));
  const { axis, cells } = report.confusion;
  const opened = element("div.opened", { ariaLive: "polite" });
  const open = (cell) => {
    press(buttons.get(cell), section);
    opened.replaceChildren(...cellTexts(cell));
  };
  const totals = new Map(axis.map((label) => [label, 0]));
  for (const cell of cells) totals.set(cell.given, totals.get(cell.given) + cell.count);
  const buttons = new Map(cells.map((cell) => [cell, cellButton(cell, cell.count / totals.get(cell.given))]));
  for (const [cell, button] of buttons) {
    button.onclick = () => {
      open(cell);
      opened.scrollIntoView({ block: "nearest" });
    };
  }
  section.append(
    note(
      "Held-out texts, by their label (rows) and the model's prediction (columns). Choose a cell to read its texts.",
      report.multi ? " A missed label is counted against each label wrongly added, or against (none)." : "",
      axis.includes(OTHERS) ? " The smallest classes share one row and column." : ""),
    element("div.split", {}, element("div.scroll", {}, matrixTable(axis, buttons)), opened));
  const commonest = cells.toSorted((a, b) => b.count - a.count);
  open(commonest.find((cell) => cell.given !== cell.predicted) ?? commonest[0]);
}

function matrixTable(axis, buttons) {
  const slots = new Map(axis.map((given) => [given, new Map(axis.map((predicted) => [predicted, element("td")]))]));
  for (const [cell, button] of buttons) slots.get(cell.given).get(cell.predicted).append(button);
  const table = element("table.matrix", {},
    element("thead", {}, element("tr", {},
      element("th"), ...axis.map((label) => element("th", { scope: "col" }, nameTag(label))))),
    element("tbody", {}, ...axis.map((label) => element("tr", {},
      element("th", { scope: "row" }, nameTag(label)), ...slots.get(label).values()))));
  const crowded = axis.length * Math.max(...axis.map((label) => nameOf(label).length)) > 48;
  table.classList.toggle("upright", crowded);
  table.classList.toggle("dense", axis.length > 16);
  table.style.setProperty("--columns", axis.length);
  return table;
}

function cellTitle(cell) {
  return `Labelled ${nameOf(cell.given)}, predicted ${nameOf(cell.predicted)}`;
}

function cellButton(cell, shareOfRow) {
  const title = `${cellTitle(cell)}: ${counted(cell.count, "text")}`;
  const button = element("button", { title, ariaLabel: title }, count(cell.count));
  const strength = 0.06 + 0.94 * shareOfRow ** 0.7;
  button.style.background = `rgba(${cell.given === cell.predicted ? "33, 89, 196" : "205, 72, 28"}, ${strength})`;
  if (strength > 0.62) button.style.color = "#fff";
  return button;
}

function cellTexts(cell) {
  const extent = cell.quotes.length < cell.count
    ? `The ${count(cell.quotes.length)} most confident of ${counted(cell.count, "text")}`
    : counted(cell.count, "text");
  return [
    element("h3", {}, cellTitle(cell)),
    element("p.meta", {}, extent),
    element("div.quotes", { tabIndex: 0 }, ...cell.quotes.map((place) => quoteView(report.confusion.quotes[place]))),
  ];
}
