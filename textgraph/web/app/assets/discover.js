// Discover: browse and search the groups, and turn one into a class.

import { button, element, field, fill, note } from "../../../pages/assets/dom.js";
import { t } from "../../../pages/assets/language.js";
import { groupFacts, groupTitle } from "../../../report/assets/groups.js";
import { get, post, refresh, state } from "./server.js";
import { attempt, classInput, fault, faultPlace, heading, labelTags, plain, switcher, waiting } from "./widgets.js";

const LEVELS = { incidents: t("Incidents"), themes: t("Themes") };
const TYPING_PAUSE = 250;
let level = "incidents";

async function showMembers(place, group, outcome = "") {
  const rows = await get("/members", { level, example: group.example });
  const boxes = rows.map(({ key, labels }) => element("input", { type: "checkbox", value: key, checked: !labels.length }));
  const [name, list] = classInput({ required: true, placeholder: t("A new class, or one that exists") });
  const [faults, submit] = [faultPlace(), element("button.primary")];
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const onchange = () => Object.assign(submit, { textContent: t("Label {} [text|texts]", ticked().length), disabled: !ticked().length });
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(faults, async () => {
      const [ids, typed] = [ticked(), name.value.trim()];
      const known = state.classes.find((each) => [each.name, each.name.split(" > ").pop()].includes(typed));
      const label = known ? typed : (await post("/classes", { action: "add", name: typed })).name;
      const { step } = await post("/label", { ids, labels: [label] });
      const undo = () => attempt(place.querySelector(".faults"), () => post("/undo", { step }).then(() => showMembers(place, group)));
      await refresh();
      await showMembers(place, group, element("p.row.done", { role: "status" }, `✓ ${t("Labelled {} [text|texts] as {}.", ids.length, label)}`, button(".quiet", undo, t("Undo"))));
    });
  };
  onchange();
  fill(place, element("form.stack", { onsubmit, onchange },
    note(rows.length < group.count
      ? t("{} of its {} texts, at random. Untick those that do not belong; the model sorts the rest.", rows.length, group.count)
      : t("Untick the texts that do not belong, and give the rest a class.")),
    element("div.members", {}, rows.map((row, at) =>
      element("label.quote", {}, boxes[at], element("span", {}, row.text, " ", row.labels.length > 0 && labelTags(row))))),
    element("div.inline-form", {}, field(t("Class"), name), list, submit), outcome, faults));
}

function groupCard(group) {
  const place = element("div.inside");
  const card = element("details.card.group", {},
    element("summary", {}, groupTitle(group), groupFacts(group, state.status.corpus.quality), element("p.example", {}, group.examples[0])), place);
  card.ontoggle = () => card.open && showMembers(place, group).catch((error) => fill(place, fault(error.message)));
  return card;
}

export function discoverScreen() {
  const search = element("input", { type: "search", placeholder: t("Search the groups and their texts"), ariaLabel: t("Search the groups and their texts") });
  const [faults, results] = [faultPlace(), element("div.stack")];
  let [asked, timer] = [0, null];

  const load = (start = 0) => attempt(faults, async () => {
    const turn = ++asked;
    if (!start) fill(results, waiting(t("Finding groups")));
    const { found, groups, notes } = await get("/groups", { level, search: search.value, start });
    if (turn !== asked) return;
    if (!start) fill(results, note([search.value.trim() ? t("Groups found: {}.", found) : t("{} [group|groups], the hottest first.", found), ...notes.map((line) => plain(line))].join(" ")));
    results.append(...groups.map(groupCard));
    const more = button("", () => load(start + groups.length).then(() => more.remove()), t("Show more"));
    if (start + groups.length < found) results.append(more);
  });

  search.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(load, TYPING_PAUSE);
  };
  load();
  return {
    narrow: true,
    view: [
      heading(t("Discover"), t("Incidents are single matters. Themes are the size of a class. Open one to turn it into a class."),
        switcher(LEVELS, level, (chosen) => {
          level = chosen;
          load();
        })),
      search, faults, results,
    ],
  };
}
