// Check: texts drawn at random, labelled with no guess in sight. They measure the model and set what needs no review.

import { button, element, fill, note } from "../../../pages/assets/dom.js";
import { t } from "../../../pages/assets/language.js";
import { qualityCard } from "./quality.js";
import { post, refresh, state } from "./server.js";
import { attempt, faultPlace, heading } from "./widgets.js";
import { workbench } from "./workbench.js";

const COUNTS = [100, 200];

export function checkScreen() {
  const [tally, offer, side, faults] = [element("p.tally", { role: "status" }), element("div"), element("aside.stack"), faultPlace()];
  const bench = workbench("check", t("No drawn text is waiting."), (card, left) => {
    fill(tally, card && t("{} left", left));
    fill(offer, !card && drawCard());
    bench.view.hidden = !card && !bench.canUndo();
  });
  let drawn;

  function drawCard() {
    const draw = (count) => () => attempt(faults, async () => {
      await post("/check", { count });
      fill(offer, element("p.card.empty", { role: "status" }, t("Drawing the texts…")));
      await refresh();
    });
    return element("section.card.stack", {},
      element("h2", {}, state.status.corpus.quality?.checked ? t("Check some more") : t("Start a random check")),
      note(t("Label them in order, with a new class where none fits. You may stop at any text, but one that you skip counts against the model.")),
      element("div.row", {}, COUNTS.map((count) => button(count === COUNTS.at(-1) ? ".primary" : "", draw(count), t("Draw {} texts", count)))));
  }

  const update = (renewed) => {
    const shown = JSON.stringify([state.status.corpus.quality ?? state.status.busy, state.status.untrained]);
    if (shown !== drawn) fill(side, qualityCard(state.status, true));
    drawn = shown;
    if (renewed) bench.renew();
  };
  update();
  return {
    view: [
      heading(t("Check"), t("Texts drawn at random show how good the model really is, and let the sure ones pass unread."), tally),
      element("div.columns", {}, element("div.stack", {}, offer, faults, bench.view), side),
    ],
    onkey: bench.onkey,
    update,
  };
}
