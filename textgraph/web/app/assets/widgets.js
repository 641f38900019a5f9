// Pieces that several screens use.

import { button, data, element, field, fill, press } from "../../../pages/assets/dom.js";
import { chinese, say, t } from "../../../pages/assets/language.js";
import { state } from "./server.js";

const COLUMN_FIELDS = {
  text_column: t("Text column"), label_column: t("Label column"), id_column: t("Id column"), sheet: t("Sheet"), encoding: t("Encoding"),
  date_column: t("Date column"), vote_column: t("Vote columns"), header_rows: t("Rows above the texts"),
};
const SEVERAL_COLUMNS = ["text_column", "label_column", "vote_column"];
const OWN_NAMES = {
  "`textgraph suggest`": t("Label"),
  "`textgraph check`": t("Check"),
  "`textgraph discover`": t("Discover"),
  ...Object.fromEntries(Object.entries(COLUMN_FIELDS).map(([key, name]) => [`--${key.replace("_", "-")}`, name])),
};

// A message as the command line would print it, with the app's names for its commands and options.
export function plain(message, folder = state.status?.folder) {
  const text = say(folder ? message.replaceAll(folder, "") : message);
  return Object.entries(OWN_NAMES).reduce((so, [theirs, ours]) =>
    so.replace(new RegExp(chinese ? ` ?${theirs} ?` : theirs, "g"), `“${ours}”`), text);
}

export const fault = (message, folder) => element("p.notice.bad", { role: "alert" }, plain(message, folder));

// Run an action, and show in `place` why it failed, if it did.
export async function attempt(place, action) {
  try {
    await action();
    fill(place);
  } catch (error) {
    fill(place, fault(error.message));
    place.scrollIntoView({ block: "nearest" });
  }
}

export const faultPlace = () => element("div.faults");

export function heading(title, detail, ...beside) {
  return element("header.spread", {}, element("div", {}, element("h1", {}, title), element("p.note", {}, detail)), ...beside);
}

export function waiting(text, done) {
  return element("div.card.empty", { role: "status" }, element("p", {}, text), element("progress", done ? { value: done } : {}));
}

export function switcher(options, current, choose) {
  const group = element("div.switcher", { role: "group" }, Object.entries(options).map(([key, name]) =>
    Object.assign(button("", ({ currentTarget }) => {
      press(currentTarget, group);
      choose(key);
    }, name), { ariaPressed: String(key === current) })));
  return group;
}

export function dropZone(title, detail, multiple, receive) {
  const input = element("input", { type: "file", multiple, accept: data.suffixes.join(","), hidden: true });
  input.onchange = () => {
    receive([...input.files]);
    input.value = "";
  };
  const zone = element("div.drop", {}, element("h2", {}, title), element("p.note", {}, detail),
    button(".primary", () => input.click(), multiple ? t("Choose files") : t("Choose a file")), input);
  zone.ondragover = zone.ondragleave = zone.ondrop = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") receive([...event.dataTransfer.files].slice(0, multiple ? undefined : 1));
  };
  return zone;
}

// With `files`, the choice can be for one of them, and `choicesOf` gives what that one has now.
export function columnsForm(keys, chosen, apply, files = [], choicesOf = () => ({})) {
  const inputs = keys.map((name) => element("input", { name, placeholder: t("automatic") }));
  const showChoices = (choices) => inputs.forEach((input) => { input.value = [choices[input.name] ?? []].flat().join(" + "); });
  const file = files.length > 1 && element("select", { name: "file", onchange: () => showChoices(choicesOf(file.value)) },
    element("option", { value: "" }, t("Every table that has these columns")), files.map((name) => element("option", { value: name }, name)));
  const onsubmit = (event) => {
    event.preventDefault();
    const filled = inputs.filter(({ value }) => value.trim()).map(({ name, value }) =>
      [name, SEVERAL_COLUMNS.includes(name) ? value.split(/[+＋]/).map((part) => part.trim()) : value.trim()]);
    const only = file ? file.value : files[0];
    apply(Object.fromEntries(only ? [...filled, ["file", only]] : filled));
  };
  showChoices(files.length === 1 ? choicesOf(files[0]) : chosen);
  return element("details.card", {}, element("summary", {}, t("Choose the columns yourself")),
    element("form.stack", { onsubmit },
      element("p.note", {}, t("Type a column's name as it stands in the header. Join several with +.")),
      element("div.fields", {}, file && field(t("For"), file), inputs.map((input) => field(COLUMN_FIELDS[input.name], input))),
      element("div", {}, element("button", {}, t("Read again")))));
}

let lists = 0;

// A box for a class's name, which offers those that exist.
export function classInput(properties = {}) {
  const list = element("datalist", { id: `classes-${lists++}` }, state.classes.map(({ name }) => element("option", { value: name })));
  const input = element("input", { autocomplete: "off", ...properties });
  input.setAttribute("list", list.id);
  return [input, list];
}

export function labelTags({ labels, guess }) {
  if (labels.length) return labels.map((name) => element("span.tag.blue", {}, name));
  return element("span.meta", {}, guess.length ? t("predicted {}", guess.join(" | ")) : t("no label"));
}
