// Choosing a text's classes: by number key, by search, or by accepting the model's guess.

import { button, element, fill, percent } from "../../../pages/assets/dom.js";
import { t } from "../../../pages/assets/language.js";
import { state } from "./server.js";

const KEYS = "1234567890";
const MATCHES = 10;
const LEVEL = " > ";
const recent = []; // classes, the last used first
let several = null; // until it is chosen, as the corpus has it

const parentOf = ({ name }) => name.split(LEVEL).slice(0, -1).join(LEVEL);

// Few classes keep their keys. Of many, the likeliest come first, then those last used, then the largest.
function offered(card) {
  const all = state.classes.map(({ name }) => name);
  if (all.length <= KEYS.length) return all;
  const largest = state.classes.filter(({ size }) => size).sort((a, b) => b.size - a.size).map(({ name }) => name);
  const ranked = [...card.guess, ...card.labels, ...card.chances.map(([name]) => name), ...recent, ...largest];
  const tops = all.filter((name) => !name.includes(LEVEL));
  return [...new Set([...ranked, ...(ranked.length ? [] : tops)])].filter((name) => all.includes(name)).slice(0, KEYS.length);
}

// Those whose last level has the words come first, and the likelier of those.
function matching(query, card) {
  const words = query.toLowerCase().split(/\s+/);
  const has = (text) => words.every((word) => text.toLowerCase().includes(word));
  const rank = (name) => 4 * (name.toLowerCase() !== query.toLowerCase()) + 2 * !has(name.split(LEVEL).pop()) + !card.chances.some(([likely]) => likely === name);
  return state.classes.filter(({ name, description }) => has(`${name} ${description}`)).map(({ name }) => name)
    .sort((a, b) => rank(a) - rank(b));
}

// `save` is given the chosen names, and `create` a new class's name, of which it returns the saved form.
export function picker(card, save, create) {
  const search = element("input", { type: "search", autocomplete: "off", ariaLabel: t("Search the classes, or type a new one") });
  const [choices, picks] = [element("div.choices", { role: "group", ariaLabel: t("Classes") }), element("div.row")];
  const toggle = element("input", { type: "checkbox", checked: several ?? state.status.corpus.several });
  const [picked, parents] = [new Set(), new Set(state.classes.map(parentOf))];
  const leaves = state.classes.filter(({ name }) => !parents.has(name)).length;
  let [options, active] = [[], 0];

  function finish(names) {
    recent.unshift(...names);
    recent.length = Math.min(recent.length, 20);
    save(names);
  }

  function choose(name, adding = toggle.checked) {
    if (!adding) return finish([...new Set([...picked, name])]);
    if (!picked.delete(name)) picked.add(name);
    search.value = "";
    view.focus({ preventScroll: true });
    draw();
  }

  function choice(name, key) {
    const levels = name.split(LEVEL);
    const chance = card.chances.find(([likely]) => likely === name)?.[1];
    const made = button(".choice", (event) => choose(name, event.shiftKey || toggle.checked),
      key && element("kbd", {}, key),
      element("span.path", {}, element("span", {}, levels.pop(), parents.has(name) && element("small", {}, " …")), levels.length > 0 && element("small", {}, levels.join(LEVEL))),
      card.labels.includes(name) && element("span.tag", {}, t("current")),
      chance >= 0.01 && element("span.meta", {}, percent(100 * chance, 0)));
    made.classList.toggle("guess", card.guess.includes(name));
    return Object.assign(made, { title: state.classes.find((each) => each.name === name)?.description ?? "", ariaPressed: String(picked.has(name)) });
  }

  function draw() {
    const query = search.value.trim();
    const names = query ? matching(query, card) : offered(card);
    options = names.slice(0, MATCHES).map((name, at) => choice(name, !query && KEYS[at]));
    if (query && !names.some((name) => [name, name.split(LEVEL).pop()].some((way) => way.toLowerCase() === query.toLowerCase()))) {
      options.push(button(".choice.new", () => create(query).then((name) => name && choose(name)), t("Add the class “{}”", query)));
    }
    active = Math.min(active, options.length - 1);
    if (query) options[active]?.classList.add("active");
    search.placeholder = leaves ? t("Search {} [class|classes], or type a new one", leaves) : t("Type your first class's name");
    fill(choices, options, names.length > MATCHES && element("p.meta", {}, t("{} more. Keep typing to narrow them.", names.length - MATCHES)));
    const accepted = picked.size ? [...picked] : card.guess;
    const title = picked.size ? t("Save: {}", accepted.join(" | ")) : t("Accept: {}", accepted.map((name) => name.split(LEVEL).pop()).join(" | "));
    fill(picks, accepted.length > 0 && !query && button(".primary.accept", () => finish(accepted), title, element("kbd", {}, "Enter")));
  }

  search.oninput = () => {
    active = 0;
    draw();
  };
  search.onkeydown = (event) => {
    if (event.isComposing || event.keyCode === 229) return; // the key belongs to an input method
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && search.value.trim()) options[active]?.click();
    else if (event.key === "Escape") {
      search.value = "";
      view.focus({ preventScroll: true });
      draw();
    } else if (move) {
      active = (active + move + options.length) % options.length;
      draw();
    } else return;
    event.preventDefault();
  };
  toggle.onchange = () => {
    several = toggle.checked;
    view.focus({ preventScroll: true });
  };

  const view = element("div.stack.picker", { tabIndex: -1 },
    element("div.search", {}, search, element("kbd", {}, "/")), choices,
    element("div.spread", {}, picks, element("label.row.meta", {}, toggle, t("Several labels"), element("kbd", {}, "M"))));
  draw();

  // By the keys' places, so that they work under a Chinese input method too.
  function onkey({ code, shiftKey, target }) {
    const digit = KEYS.indexOf(code.match(/^(?:Digit|Numpad)(\d)$/)?.[1]);
    if (digit >= 0) options[digit]?.dispatchEvent(new MouseEvent("click", { shiftKey }));
    else if (code.endsWith("Enter") && !target.closest("button, a, summary")) picks.firstChild?.click();
    else if (code === "Slash") search.focus();
    else if (code === "KeyM") toggle.click();
    else return false;
    return true;
  }

  return { view, onkey, isInUse: () => picked.size > 0 || document.activeElement === search };
}
