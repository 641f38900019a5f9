// Classify: upload a file, watch its progress, and download the result.

import { button, element, fill, note, table } from "../../../pages/assets/dom.js";
import { say, t } from "../../../pages/assets/language.js";
import { download, get, post, state, upload } from "./server.js";
import { attempt, columnsForm, dropZone, fault, faultPlace, heading, plain, switcher, waiting } from "./widgets.js";

const POLL = 300;
const REASONS = ["uncertain", "may be of a class that has no labels", "unlike the corpus", "no evidence: none of its words is known"];
const ADDED = {
  predicted: t("The class."),
  confidence: t("The chance that it is right."),
  review: [t("Blank if the row can pass unchecked, or else why not:"), element("br"),
    REASONS.map((reason) => (say(reason) === reason ? reason : `${reason}（${say(reason)}）`)).join("; ")],
  keywords: t("The text's key phrases."),
  safe_label: t("With levels of classes: as much of the class as can pass unchecked."),
  corrected: t("In a workbook, type corrections here. Add it under Files, and the model learns from them."),
};

// A job goes on while other screens are shown.
const [faults, outcome] = [faultPlace(), element("div.stack.faults")];
let [job, format, columns] = [null, "xlsx", {}];

async function run() {
  const own = job;
  await post(`/jobs/${own}`, { format, columns });
  let status;
  while ((status = await get(`/jobs/${own}`)).running && own === job) {
    fill(outcome, waiting(t("Classifying"), status.done));
    await new Promise((resume) => setTimeout(resume, POLL));
  }
  if (own !== job) return;
  const form = columnsForm(["text_column", "id_column", "sheet", "encoding"], columns, (chosen) => {
    columns = chosen;
    attempt(faults, run);
  });
  form.open = Boolean(status.fault);
  fill(outcome, status.fault ? fault(status.fault, status.folder) : element("section.card.stack", {},
    element("div.spread", {},
      element("h2", { role: "status" }, plain(status.notes.at(-1))),
      button(".primary", () => attempt(faults, () => download(`/jobs/${own}/result`, status.result)), t("Download the result"))),
    status.notes.slice(0, -1).map((line) => note(plain(line, status.folder)))), form);
}

function receive([file]) {
  fill(outcome, waiting(t("Reading {}", file.name)));
  attempt(faults, async () => {
    columns = {};
    ({ job } = await upload("/jobs", file).finally(() => fill(outcome)));
    await run();
  });
}

export function classifyScreen() {
  const body = element("div.stack");
  const draw = () => fill(body, state.status.corpus.quality
    ? [dropZone(t("Drop a file to classify"), t("A table or a document. It is not added to your corpus."), false, receive), faults, outcome]
    : element("p.card.empty", {}, t("There is no model yet. Label some texts of at least two classes.")));
  const setFormat = (chosen) => {
    format = chosen;
    if (job) attempt(faults, run);
  };
  draw();
  return {
    narrow: true,
    view: [
      heading(t("Classify"), t("Every row comes back with its class, and says whether it needs review."), switcher({ xlsx: "Excel", csv: "CSV" }, format, setFormat)),
      body,
      element("section.card", {}, element("h2.above", {}, t("The columns that are added")),
        table(".plain.added", [], Object.entries(ADDED).map(([name, meaning]) => element("tr", {}, element("th", { scope: "row" }, name), element("td", {}, meaning))))),
    ],
    update: (renewed) => renewed && !body.querySelector(".drop") && draw(),
  };
}
