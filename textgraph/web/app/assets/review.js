// Review: the rows that the model flags and the labels that it doubts, with its reasons in view.

import { element, fill, note } from "../../../pages/assets/dom.js";
import { t } from "../../../pages/assets/language.js";
import { get, state } from "./server.js";
import { attempt, faultPlace, heading, labelTags, switcher } from "./widgets.js";
import { workbench } from "./workbench.js";

const QUEUES = { flagged: t("Unsure predictions"), doubted: t("Doubted labels") };
let queue = "flagged";

function reasonCards(card, { words, neighbours }) {
  return [
    card.guess.length > 0 && element("section.card.stack", {},
      element("h2", {}, t("Why {}?", card.guess.join(" | "))),
      words.length ? element("p.row", {}, words.map((word) => element("mark", {}, word))) : note(t("No single word decides it."))),
    neighbours.length > 0 && element("section.card", {},
      element("h2.above", {}, t("Similar texts")),
      neighbours.map((row) => element("div.quote", {}, element("p.clamped", {}, row.text), element("p.row", {}, labelTags(row))))),
  ];
}

export function reviewScreen() {
  const [place, side, tally] = [element("div"), element("aside.stack"), element("p.tally", { role: "status" })];
  let bench;

  function onshow(card, left, text) {
    const faults = faultPlace();
    fill(tally, t("{} left", left));
    fill(side, faults);
    if (!card) return;
    attempt(faults, async () => {
      const reasons = await get("/reasons", { key: card.key });
      if (!text.isConnected) return;
      fill(text, reasons.pieces.map((piece, at) => (at % 2 ? element("mark", {}, piece) : piece)));
      fill(side, reasonCards(card, reasons));
    });
  }

  function open(chosen) {
    queue = chosen;
    const empty = state.status.corpus.quality ? t("Nothing is waiting here.") : t("There is no model yet. Label some texts of at least two classes.");
    bench = workbench(queue, empty, onshow);
    fill(place, bench.view);
  }

  open(queue);
  return {
    view: [
      heading(t("Review"), t("Confirm or correct each one. The words behind the model's guess are marked."),
        element("div.row.wide-gaps", {}, tally, switcher(QUEUES, queue, open))),
      element("div.columns", {}, place, side),
    ],
    onkey: (event) => bench.onkey(event),
    update: (renewed) => renewed && bench.renew(),
  };
}
