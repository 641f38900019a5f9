// How good the model is, and what that was measured on.

import { element, note, percent } from "../../../pages/assets/dom.js";
import { t } from "../../../pages/assets/language.js";
import { plain } from "./widgets.js";

// On the Check screen the details are open, and nothing needs to lead there.
export function qualityCard({ corpus: { quality, rows, labelled }, untrained, busy }, isChecking = false) {
  const measured = quality && quality.accuracy !== null;
  const figure = (value, detail) => element("div", {}, element("p.figure", {}, value), element("p.meta", {}, detail));
  const noModel = busy ? t("The model is learning. You can label meanwhile.") : t("Label texts of at least two classes, and the model starts to guess.");
  const caveats = measured && [...quality.caveats.map((line) => plain(line)), !quality.checked && t("Suggested texts are the hard ones, so the accuracy tends to read low.")];
  return element("section.card.stack", {},
    element("h2", {}, t("How good is the model?")),
    measured && element("div.pair", {},
      figure(percent(quality.accuracy, 0), t("right, to ±{} points", Math.round(quality.margin))),
      figure(percent(quality.accepted, 0), t("need no review"))),
    measured && note(quality.checked ? t("Measured on {} [text|texts] checked at random.", quality.checked) : t("Measured on the labelled texts, which may be unlike the others.")),
    !measured && note(quality ? t("It can guess, but is not measured yet. That takes 30 labels in classes that have at least two.") : noModel),
    quality && !quality.checked && !isChecking && labelled < rows && element("p", {}, element("a", { href: "#check" }, t("Next: measure it with a random check"))),
    !quality && untrained && element("p.notice", {}, plain(untrained)),
    measured && element("details.meta", { open: isChecking }, element("summary", {}, t("What these figures leave out")),
      element("ul", {}, caveats.filter(Boolean).map((line) => element("li", {}, line)))));
}
