// One text at a time from a queue, to label, skip or undo. Labelling and reviewing both use it.

import { button, element, fill } from "../../../pages/assets/dom.js";
import { say, t } from "../../../pages/assets/language.js";
import { picker } from "./picker.js";
import { post, refresh } from "./server.js";
import { attempt, faultPlace } from "./widgets.js";

const histories = {}; // for each queue: {key, step, labels}, with no step for a skip

// `onshow` is given each text, or null, with how many are left and the element that holds its words.
export function workbench(queue, emptyText, onshow = () => {}) {
  const history = (histories[queue] ??= []);
  const [faults, body, last] = [faultPlace(), element("div.stack"), element("p.meta.last", { role: "status" })];
  let [card, chooser, working] = [null, null, false];

  // One action at a time, so that a second key press cannot label a text that is not yet on the screen.
  async function act(action) {
    if (working) return;
    working = true;
    await attempt(faults, action);
    working = false;
  }

  async function advance(key = null) {
    const skipped = history.filter((entry) => !entry.step).map((entry) => entry.key);
    const next = await post("/next", { queue, skipped, key });
    card = next.card;
    const text = card && element("div.text", { tabIndex: 0, role: "article" }, card.text);
    chooser = card && picker(card, save, create);
    const entry = history.at(-1);
    fill(last, entry && (entry.step ? `✓ ${t("Saved: {}", entry.labels.join(" | "))}` : t("Skipped")));
    [skipButton.disabled, undoButton.disabled] = [!card, !entry];
    fill(body, card ? [facts(), text, chooser.view] : element("p.empty", {}, emptyText));
    body.dataset.id = card?.id ?? "";
    chooser?.view.focus({ preventScroll: true });
    if (body.getBoundingClientRect().top < 0) body.scrollIntoView();
    onshow(card, next.left, text);
  }

  function facts() {
    return element("p.row.meta.facts", {},
      card.review && queue === "flagged" && element("span.tag.warn", {}, say(card.review)),
      card.labels.length > 0 && element("span.tag.blue", {}, t("labelled {}", card.labels.join(" | "))),
      [t("id {}", card.id), ...card.facts.map((fact) => fact.join(" "))].map((fact) => element("span", {}, fact)));
  }

  const save = (labels) => act(async () => {
    const { step } = await post("/label", { ids: [card.key], labels, source: queue === "check" ? "check" : "correction" });
    history.push({ key: card.key, step, labels });
    await advance();
    refresh().catch(() => {}); // the next poll reports it
  });
  const skip = () => card && act(() => {
    history.push({ key: card.key });
    return advance();
  });
  const undo = () => history.length && act(async () => {
    const { key, step } = history.at(-1);
    if (step) await post("/undo", { step });
    history.pop();
    await advance(key);
  });

  async function create(name) {
    let added;
    await act(async () => {
      added = (await post("/classes", { action: "add", name })).name;
      await refresh();
    });
    return added;
  }

  const skipButton = button("", skip, t("Skip"), element("kbd", {}, "S"));
  const undoButton = button("", undo, t("Undo"), element("kbd", {}, "U"));
  act(advance);
  return {
    view: element("section.card.stack.bench", {}, body, faults, element("div.spread.foot", {}, last, element("div.row", {}, undoButton, skipButton))),
    onkey(event) {
      if (event.code === "KeyU" || (event.code === "KeyZ" && (event.ctrlKey || event.metaKey))) undo();
      else if (event.ctrlKey || event.metaKey || event.altKey) return false;
      else if (event.code === "KeyS") skip();
      else return chooser?.onkey(event);
      return true;
    },
    canUndo: () => history.length > 0,
    // A new model never changes the keys under the user's fingers. It only fills a card that had no guess.
    renew: () => (card?.guess.length || chooser?.isInUse() ? null : act(() => advance(card?.key))),
  };
}
