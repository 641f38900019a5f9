// The headline figures, and the warnings that `train` gives with them.

import { count, data, element, note, percent, tile } from "../../pages/assets/dom.js";
import { say, sentences, t } from "../../pages/assets/language.js";
import { NOTHING_HELD_OUT } from "./common.js";

function comparedTile(title, [ours, baseline]) {
  const lead = ours.toFixed(1) - baseline.toFixed(1);
  const detail = Math.abs(lead) <= data.summary.margin
    ? t("a tie with the linear baseline's {}", percent(baseline))
    : t("{} on the linear baseline's {}", `${lead < 0 ? "−" : "+"}${Math.abs(lead).toFixed(1)}`, percent(baseline));
  return tile(title, percent(ours), detail);
}

function reviewTile(review) {
  if (!review) return tile(t("Sent for review"), percent(100, 0), t("no answer can be trusted yet"));
  return tile(t("Sent for review"), percent(100 - review.accepted, 0), t("so that the rest are {} right", `${review.target}%`));
}

export function showScores(section) {
  const { summary } = data;
  const warnings = element("div.notice", {}, element("ul", {}, data.caveats.map((line) => element("li", {}, say(line)))));
  if (!summary) return section.append(element("p.card", {}, NOTHING_HELD_OUT), warnings);
  section.append(
    element("div.tiles", {},
      comparedTile(data.multi ? t("Accuracy (whole label set)") : t("Accuracy"), summary.accuracy),
      comparedTile(t("Macro-F1"), summary.macro_f1),
      data.multi
        ? comparedTile(t("Micro-F1"), summary.micro_f1)
        : tile(summary.is_check ? t("Texts checked at random") : t("Held-out texts"), count(summary.held_out), t("of {} labelled", data.labelled)),
      reviewTile(data.review)),
    note(sentences(
      t("Each of {} [text|texts] was scored by a model that had not seen its label, which measures accuracy to about ±{} points. A smaller lead is a tie.",
        summary.held_out, Math.max(1, Math.round(summary.margin))),
      summary.is_check && t("They were drawn at random from the unlabelled texts."),
      summary.weighted && t("Classes are weighted by their estimated shares of the corpus."),
      t("Baseline: an SVM on TF-IDF."))),
    warnings);
}
