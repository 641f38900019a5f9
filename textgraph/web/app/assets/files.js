// Files: what the corpus folder holds, how it was read, and a place to add more.

import { button, count, element, fill, note } from "../../../pages/assets/dom.js";
import { say, t } from "../../../pages/assets/language.js";
import { get, post, refresh, state, upload } from "./server.js";
import { attempt, columnsForm, dropZone, fault, faultPlace, heading, plain, waiting } from "./widgets.js";

const LISTED = 200;
const COLUMNS = ["text_column", "label_column", "id_column", "date_column", "vote_column", "header_rows", "sheet", "encoding"];
const TABLE = /\.(csv|tsv|txt|xls[xm]?|jsonl?|ndjson|parquet)$/i;
const sizeOf = (size) => (size === null ? t("folder") : `${count(Math.ceil(size / 1024))} KB`);

export function filesScreen() {
  const [faults, refused, progress, listing, options] = [faultPlace(), element("div.stack.faults"), element("div.faults"), element("div.stack.faults"), element("div.faults")];
  const changing = (action) => attempt(faults, async () => {
    await action();
    await refresh();
    await list();
  });
  let [shown, listedAt, offered, remembered] = [];

  const receive = (files) => changing(async () => {
    fill(refused);
    for (const file of files) await upload("/files", file).catch((error) => refused.append(fault(error.message)));
  });
  const remove = (name) => confirm(t("Take {} out of the corpus? It is kept in the subfolder .removed.", name))
    && changing(() => post("/files/remove", { name }));

  const encoderSwitch = (encoder) => element("section.card.stack", {},
    element("label.row", {},
      element("input", { type: "checkbox", name: "encoder", checked: Boolean(encoder), onchange: ({ target }) => changing(() => post("/encoder", { on: target.checked })) }),
      element("h2", {}, t("Use a pretrained language model"))),
    note(t("It is more accurate, above all with few labels. It downloads under 500 MB once, sends no text, and takes a few minutes for each 10,000 short texts.")),
    encoder && encoder !== "auto" && element("p.meta", {}, encoder));

  async function list() {
    const { files, notes, columns, encoder } = await get("/files");
    remembered = columns;
    const advice = notes.filter((line) => !line.includes("--link-column")); // the app has no such option
    fill(listing, files.length > 0 && element("section.card", {},
      element("h2.above", {}, t("In this corpus")),
      files.slice(0, LISTED).map(({ name, size }) => element("div.class-row", {},
        element("span", {}, name), element("span.meta", {}, sizeOf(size)),
        Object.assign(button(".quiet", () => remove(name), t("Remove")), { ariaLabel: t("Remove {}", name) }))),
      files.length > LISTED && note(t("and {} more", files.length - LISTED))),
    files.length > 0 && encoderSwitch(encoder),
    advice.length > 0 && !state.status.fault && element("section.card", {},
      element("h2.above", {}, t("How the files were read")), element("ul.notes.meta", {}, advice.map((line) => element("li", {}, plain(line))))));
    const tables = files.map(({ name }) => name).filter((name) => TABLE.test(name));
    if (files.length && offered !== JSON.stringify(tables)) {
      offered = JSON.stringify(tables);
      fill(options, columnsForm(COLUMNS, {}, (chosen) => changing(() => post("/columns", chosen)), tables, (name) => remembered[name] ?? {}));
    }
    if (state.status.fault && options.firstChild) options.firstChild.open = true;
  }

  function update() {
    const { corpus, busy, step, done, fault: reason, version, remark } = state.status;
    const isEmbedding = busy && (step === "Embedding" || remark);
    const now = JSON.stringify(corpus && !isEmbedding ? [corpus.rows, corpus.labelled, reason] : [busy, step, done, reason, remark]);
    if (now !== shown) {
      if (isEmbedding) fill(progress, waiting(say(step), done), remark && note(say(remark)));
      else if (reason && !(busy && !corpus)) fill(progress, fault(reason));
      else if (corpus) {
        fill(progress, element("div.card.spread", {},
          element("h2", { role: "status" }, t("{} [text|texts] ready, {} labelled", corpus.rows, corpus.labelled)),
          element("div.row", {}, button("", () => { location.hash = "summary"; }, t("See the summary")), button(".primary", () => { location.hash = "label"; }, t("Start labelling")))));
      } else fill(progress, busy && step && waiting(say(step), done));
    }
    const stage = JSON.stringify([version, busy, reason]);
    if (stage !== listedAt) attempt(faults, list);
    [shown, listedAt] = [now, stage];
  }

  update();
  return {
    narrow: true,
    view: [
      state.status.corpus
        ? heading(t("Files"), state.status.folder)
        : heading(t("Start with your texts"), t("Nothing leaves this computer. Files are copied to {}", state.status.folder)),
      dropZone(t("Drop your files here"), t("Excel or CSV exports, Word, PDF or text documents, and your list of classes if you have one."), true, receive),
      refused, faults, progress, listing, options,
    ],
    update,
  };
}
