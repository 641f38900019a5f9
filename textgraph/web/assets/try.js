// The server's front page: type a text, and see its label and the reasons.

import { data, element, field, fill, note, percent } from "../../pages/assets/dom.js";
import { languageSwitch, say, t } from "../../pages/assets/language.js";
import { request } from "../../pages/assets/requests.js";

const text = element("textarea", { rows: 4, required: true });
const result = element("div.stack", { ariaLive: "polite" });

function explanation(found) {
  const tags = (title, some) => some.length > 0 && element("p.row", {}, element("span.meta", {}, title), some.map((each) => element("span.tag", {}, each)));
  return element("section.card.stack", {},
    element("div.row", {},
      element("h2", {}, found.predicted || t("No label")),
      found.predicted && element("span.tag.blue", {}, t("confidence {}", percent(100 * found.confidence, 0))),
      found.review && element("span.tag.warn", {}, say(found.review))),
    tags(t("Deciding words"), found.words.map(({ word }) => word)),
    tags(t("Runners-up"), found.runners_up.map(({ label, probability }) => `${label} ${percent(100 * probability, 0)}`)),
    found.neighbours.length > 0 && element("div", {}, element("h3", {}, t("Similar texts")), found.neighbours.map((row) =>
      element("div.quote", {}, element("p", {}, row.text), element("p.meta", {}, `${row.id} · ${row.label || t("predicted {}", row.predicted)}`)))));
}

async function onsubmit(event) {
  event.preventDefault();
  try {
    fill(result, explanation(await (await request("explain", { body: { text: text.value } })).json()));
  } catch (error) {
    fill(result, element("p.notice.bad", { role: "alert" }, say(error.message)));
  }
}

document.body.append(element("main.page.narrow.stack", {},
  element("header.spread", {},
    element("div", {}, element("h1", {}, "textgraph"), note(t("Model {} · {} [class|classes]", data.model, data.classes))),
    element("nav.row", {}, element("a", { href: "docs" }, t("API reference")), languageSwitch())),
  element("form.card.stack", { onsubmit }, field(t("Try a text"), text), element("div", {}, element("button.primary", {}, t("Classify")))),
  result));
text.focus();
