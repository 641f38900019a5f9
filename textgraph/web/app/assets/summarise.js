// Summary: the manager's page, to print or to save.

import { button, element, fill } from "../../../pages/assets/dom.js";
import { t } from "../../../pages/assets/language.js";
import { summaryView } from "../../../report/assets/summary.js";
import { download, get, state } from "./server.js";
import { attempt, faultPlace, waiting } from "./widgets.js";

export function summaryScreen() {
  const [faults, place] = [faultPlace(), element("div", {}, waiting(t("Summarising")))];
  const stale = element("p.notice.screen-only", {}, t("The model is still learning. This page will update by itself."));
  const save = () => attempt(faults, () => download("/summary.html", `${state.status.name}-${t("Summary")}.html`));
  const load = () => attempt(faults, async () => {
    fill(place, summaryView(await get("/summary"), [button("", () => print(), t("Print")), button(".primary", save, t("Save as a page"))]));
  });
  const update = (renewed) => {
    stale.hidden = !state.status.busy;
    if (renewed) load();
  };
  update(true);
  return { narrow: true, view: [stale, faults, place], update };
}
