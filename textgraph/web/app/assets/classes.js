// Classes: add, describe, rename and merge.

import { button, element, field, fill, note } from "../../../pages/assets/dom.js";
import { t } from "../../../pages/assets/language.js";
import { get, post, refresh, state } from "./server.js";
import { attempt, classInput, faultPlace, heading } from "./widgets.js";

const LEVEL = " > ";
const SHORT_LIST = 40; // a longer tree starts folded
const edit = (action, name, value) => post("/classes", { action, name, value });

// `entry` is null for a new class.
function openEditor(entry) {
  const name = element("input", { required: true, value: entry?.name ?? "", maxLength: 200 });
  const description = element("textarea", { rows: 3, value: entry?.description ?? "", maxLength: 2000 });
  const [into, list] = classInput({ required: true });
  const [faults, dialog] = [faultPlace(), element("dialog.card", { onclose: () => dialog.remove() })];
  const saving = (action) => (event) => {
    event.preventDefault();
    attempt(faults, async () => {
      await action();
      await refresh();
      dialog.close();
    });
  };
  const save = saving(async () => {
    if (!entry) return edit("add", name.value, description.value);
    if (description.value !== entry.description) await edit("describe", entry.name, description.value);
    if (name.value !== entry.name) await edit("rename", entry.name, name.value);
  });
  dialog.ariaLabel = entry ? t("Edit class") : t("Add a class");
  fill(dialog, element("div.stack", {},
    element("h2", {}, dialog.ariaLabel),
    element("form.stack", { onsubmit: save },
      field(t("Name. For a subclass, write: Roads > Lighting"), name),
      field(t("What belongs in it. The model reads this too"), description),
      element("div.row", {}, element("button.primary", {}, t("Save")), button("", () => dialog.close(), t("Cancel")))),
    entry && element("form.stack.foot", { onsubmit: saving(() => edit("merge", entry.name, into.value)) },
      element("div.inline-form", {}, field(t("Or merge it into another class"), into), list, element("button", {}, t("Merge"))),
      note(t("Its texts move to that class. To take that back, delete the merge's line in classes.csv."))),
    faults));
  document.body.appendChild(dialog).showModal();
}

export function classesScreen() {
  const search = element("input", { type: "search", placeholder: t("Search the classes"), ariaLabel: t("Search the classes") });
  const [faults, list, toggled] = [faultPlace(), element("div.card.class-list"), new Set()];
  const isOpen = (name) => toggled.has(name) !== state.classes.length <= SHORT_LIST;
  const parentsOf = (name) => name.split(LEVEL).slice(0, -1).map((_, depth, levels) => levels.slice(0, depth + 1).join(LEVEL));

  function row(entry, query) {
    const below = state.classes.filter(({ name }) => name.startsWith(entry.name + LEVEL));
    const title = query ? entry.name : entry.name.split(LEVEL).pop();
    const fold = () => {
      if (!toggled.delete(entry.name)) toggled.add(entry.name);
      draw();
      [...list.querySelectorAll(".fold")].find((each) => each.value === entry.name).focus();
    };
    const made = element("div.class-row", {},
      element("div", {},
        below.length && !query
          ? Object.assign(button(".fold", fold, title), { value: entry.name, ariaExpanded: String(isOpen(entry.name)) })
          : element("strong", {}, title),
        element("p.meta", {}, entry.description)),
      element("span.meta", {}, t("{} labelled", below.reduce((sum, { size }) => sum + size, entry.size))),
      Object.assign(button(".quiet", () => openEditor(entry), t("Edit")), { ariaLabel: t("Edit {}", entry.name) }));
    made.style.paddingLeft = `${query ? 0 : 22 * parentsOf(entry.name).length}px`;
    return made;
  }

  function draw() {
    const query = search.value.trim().toLowerCase();
    const shown = state.classes.filter(({ name, description }) =>
      (query ? `${name} ${description}`.toLowerCase().includes(query) : parentsOf(name).every(isOpen)));
    const none = query ? t("No class matches.") : t("There are no classes yet. Add some, or add your list of classes under Files.");
    fill(list, shown.length ? shown.map((entry) => row(entry, query)) : element("p.empty", {}, none));
  }

  search.oninput = draw;
  attempt(faults, async () => {
    state.classes = await get("/classes");
    draw();
  });
  return {
    narrow: true,
    view: [
      heading(t("Classes"), t("Changes are kept in classes.csv. Your own files stay as they are."), button(".primary", () => openEditor(null), t("Add a class"))),
      search, faults, list,
    ],
    update: (renewed) => renewed && draw(),
  };
}
