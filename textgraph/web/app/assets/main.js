// The frame: tabs, what the model is doing, warnings, and the screen that the address names.

import { button, element, fill } from "../../../pages/assets/dom.js";
import { languageSwitch, say, t } from "../../../pages/assets/language.js";
import { checkScreen } from "./check.js";
import { classesScreen } from "./classes.js";
import { classifyScreen } from "./classify.js";
import { discoverScreen } from "./discover.js";
import { filesScreen } from "./files.js";
import { labelScreen } from "./label.js";
import { reviewScreen } from "./review.js";
import { post, refresh, state } from "./server.js";
import { summaryScreen } from "./summarise.js";
import { attempt, fault, faultPlace } from "./widgets.js";

const POLL = 1000;
const SCREENS = {
  label: [t("Label"), labelScreen],
  check: [t("Check"), checkScreen],
  review: [t("Review"), reviewScreen],
  discover: [t("Discover"), discoverScreen],
  classes: [t("Classes"), classesScreen],
  classify: [t("Classify"), classifyScreen],
  summary: [t("Summary"), summaryScreen],
  files: [t("Files"), filesScreen],
};

const tabs = Object.entries(SCREENS).map(([key, [name]]) => element("a", { href: `#${key}` }, name));
const [activity, offline, warnings] = [element("span.activity.meta"), faultPlace(), element("div.stack.faults")];
const main = element("main.stack", { tabIndex: -1 });
const page = element("div.page.stack", {}, offline, warnings, main);
let [current, screen, warned] = [];

function show() {
  const asked = location.hash.slice(1);
  if (asked.startsWith("token=")) return location.reload(); // a new start's address, pasted into an old tab
  const key = state.status?.corpus ? (asked in SCREENS ? asked : current ?? "label") : "files";
  if (!state.status || key === current) return;
  for (const chart of main.querySelectorAll(".js-plotly-plot")) Plotly.purge(chart);
  [current, screen] = [key, SCREENS[key][1]()];
  history.replaceState(null, "", `#${key}`);
  document.title = `${SCREENS[key][0]} · ${state.status.name} · textgraph`;
  for (const tab of tabs) tab.ariaCurrent = tab.hash === `#${key}` ? "page" : null;
  page.classList.toggle("narrow", Boolean(screen.narrow));
  fill(main, screen.view).focus({ preventScroll: true });
  scrollTo(0, 0);
  warn();
}

function warn() {
  const { lost, fault: reason } = state.status;
  const now = JSON.stringify([lost, reason, current]);
  if (now === warned) return;
  warned = now;
  const faults = faultPlace();
  const settle = (restore) => () => attempt(faults, () => post("/lost", { restore }).then(refresh));
  fill(warnings,
    reason && current !== "files" && fault(reason),
    lost > 0 && element("div.notice.spread", { role: "alert" },
      t("corrections.csv no longer has {} [label|labels] that you gave here. A spreadsheet may have saved an older copy over it.", lost),
      element("div.row", {}, button(".primary", settle(true), t("Put them back")), button("", settle(false), t("Keep the file as it is"))), faults));
}

state.onchange = (renewed) => {
  const { corpus, busy, step } = state.status;
  const before = screen;
  for (const tab of tabs) tab.inert = !corpus && tab.hash !== "#files";
  activity.classList.toggle("busy", busy);
  fill(activity, corpus && (busy ? say(step) || t("Training") : t("Up to date")));
  show();
  if (screen === before) screen.update?.(renewed);
  warn();
};

async function poll() {
  await refresh().then(() => fill(offline), (error) => offline.firstChild || fill(offline, fault(error.message)));
  setTimeout(poll, POLL);
}

addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  if (event.target.closest("input:not([type=checkbox]), textarea, dialog") || event.repeat) return;
  if (screen?.onkey?.(event)) event.preventDefault();
});
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault()); // or a miss opens the file
document.body.append(
  element("header.top.screen-only", {}, element("strong.brand", {}, "textgraph"), element("nav", { ariaLabel: t("Sections") }, tabs), activity, languageSwitch()),
  page);
poll();
