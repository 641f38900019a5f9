// The summary, saved as a page of its own.

import { button, contents, data, element, note } from "../../pages/assets/dom.js";
import { languageSwitch, t } from "../../pages/assets/language.js";
import { summaryView } from "./summary.js";

document.title = `${data.name} · ${t("Summary")}`;
document.body.append(element("main.page.narrow.stack", {},
  summaryView(data, [languageSwitch(), button("", () => print(), t("Print"))]),
  note(t("Made by textgraph {}. This file holds texts from the corpus.", contents.version))));
