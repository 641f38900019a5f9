// A group of texts about one thing, as the summary and the app both describe it.

import { count, element } from "../../pages/assets/dom.js";
import { t } from "../../pages/assets/language.js";

export function groupTitle(group) {
  return element("h3", {}, group.name, " ",
    group.rising && element("span.tag.bad", {}, t("rising")), " ",
    group.uncovered && element("span.tag.warn", {}, t("no known class")));
}

// Its commonest class is mostly a prediction, so that is named only where the model has been measured.
export function groupFacts(group, quality) {
  return element("p.meta", {}, [
    t("{} [text|texts]", group.count),
    group.first_date && [...new Set([group.first_date, group.last_date])].join(" – "),
    ...Object.entries(group.votes).map(([column, votes]) => votes && `${column} ${count(votes)}`),
    quality?.accuracy && Object.entries(group.classes).sort((a, b) => b[1] - a[1])[0]?.[0],
  ].filter(Boolean).join(" · "));
}
