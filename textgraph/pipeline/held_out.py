"""The rows that training held out, and what the model said of them."""

from dataclasses import dataclass, replace

import numpy as np

from textgraph.models.calibration import Decisions
from textgraph.models.metrics import Scores, decide, effective_rows, margin_of_error, score
from textgraph.models.review import Signals
from textgraph.models.tree import cut_to_labels
from textgraph.pipeline.model import Model


@dataclass
class HeldOut:
    """A prediction that lies under a label which stops early in a tree is cut to that label, and so is right."""

    rows: np.ndarray
    truth: np.ndarray  # bool, rows x classes
    decisions: Decisions
    baseline_logits: np.ndarray
    baseline: np.ndarray  # bool, rows x classes: the linear model's choices
    weight: np.ndarray

    @classmethod
    def of(cls, model: Model, as_measured: bool = False) -> "HeldOut":
        """With `as_measured`, only the random checks, if the review threshold rests on those."""
        record, space, multi = model.record, model.space, model.calibration.multi
        kept, weight = np.arange(len(record.held_out)), record.sample_weight
        if as_measured and record.check.rows:
            kept = np.flatnonzero(np.isin(record.held_out, record.check_rows))
            weight = np.ones(len(kept))
        rows, baseline_logits = record.held_out[kept], record.baseline_logits[kept]
        truth, decisions = record.labels.take(rows).indicator(), model.calibration(record.held_out_logits[kept])
        signals = Signals(
            decisions.confidence, record.novelty[rows], record.familiarity[rows], np.ones(len(rows), bool)
        )
        chosen, baseline = (
            some if multi else cut_to_labels(space, some, truth)
            for some in (decisions.chosen, decide(baseline_logits, multi))
        )
        decisions = replace(decisions, chosen=chosen, confidence=model.review.confidence(signals))
        return cls(rows, truth, decisions, baseline_logits, baseline, weight)

    def scores(self, under: np.ndarray | None = None) -> tuple[Scores, Scores]:
        """The model's scores and the linear baseline's. `under` is classes x the nodes of a level to score instead."""
        truth, ours, baseline = (
            some if under is None else some @ under for some in (self.truth, self.decisions.chosen, self.baseline)
        )
        known = truth.any(1)
        return score(truth[known], ours[known], self.weight[known]), score(
            truth[known], baseline[known], self.weight[known]
        )

    def margin(self, accuracy: float) -> float:
        return margin_of_error(accuracy, effective_rows(self.weight))
