// The report. Every section takes its final height before any chart is drawn, so a link to one lands on it.

import { contents, data, element } from "../../pages/assets/dom.js";
import { languageSwitch, say, sentences, t } from "../../pages/assets/language.js";
import { showConfusion } from "./confusion.js";
import { showLearning, showReview } from "./curves.js";
import { showClasses } from "./keywords.js";
import { showMap, showNetwork } from "./maps.js";
import { showScores } from "./scores.js";

const SECTIONS = [
  ["scores", ".wide", t("Scores"), "", showScores],
  ["confusion", ".card.wide", t("Mistakes"), t("Which classes get confused?"), showConfusion],
  ["learning", ".card", t("More labels"), t("Would more labels help?"), showLearning],
  ["review", ".card", t("Checking"), t("How much needs checking?"), showReview],
  ["classes", ".card.wide", t("Classes"), t("Classes and their keywords"), showClasses],
  ["map", ".card.wide", t("Map"), t("Map of the texts"), showMap],
  ["network", ".card.wide", t("Network"), t("Keyword-topic network"), showNetwork],
];

document.title = `${data.model} · ${t("Classification report")}`;
document.body.append(element("div.page.stack", {},
  element("header.spread", {},
    element("div", {},
      element("h1", {}, t("Classification report")),
      element("p.meta", {}, t("Model {} · {} [text|texts] · {} labelled · {} [class|classes]", data.model, data.rows, data.labelled, data.classes.length))),
    element("nav.row", { ariaLabel: t("Sections") },
      SECTIONS.map(([id, , name]) => element("a", { href: `#${id}` }, name)), languageSwitch())),
  element("main", {}, SECTIONS.map(([id, classes, ariaLabel, title]) =>
    element(`section.stack${classes}`, { id, ariaLabel }, title && element("h2", {}, title)))),
  element("footer.meta", {},
    element("p", {}, sentences(...data.notes.map(say))),
    element("p", {}, t("Made by textgraph {}. This file holds texts from the corpus.", contents.version)))));
const drawings = SECTIONS.map(([id, , , , show]) => show(document.getElementById(id)));
document.getElementById(location.hash.slice(1))?.scrollIntoView();
Promise.all(drawings).then(() => { document.body.dataset.ready = "true"; });
