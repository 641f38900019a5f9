"""What a model makes of its own corpus's rows, and how far it can be trusted."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from textgraph.core.jit import spans
from textgraph.models.review import NO_EVIDENCE
from textgraph.pipeline.model import Model
from textgraph.pipeline.summary import describe_caveats, held_out_margin, held_out_scores

_BATCH_ROWS = 10_000
_TOO_FEW_HELD_OUT = 30  # their accuracy is luck


@dataclass
class Verdicts:
    """One for each row. Those of labelled rows mean little, since the model saw their labels."""

    chosen: csr_array  # bool, rows x classes; empty where a row has no evidence
    confidence: np.ndarray
    review: np.ndarray  # "", or why a person should look

    @classmethod
    def of(cls, model: Model) -> "Verdicts":
        record, chosen, among_classes = model.record, [], []
        evidence = record.familiarity > 0
        for rows in spans(len(evidence), _BATCH_ROWS):
            decisions = model.calibration(record.logits[rows])
            chosen.append(csr_array(decisions.chosen & evidence[rows, None]))
            among_classes.append(decisions.confidence)
        doubts = record.novelty, record.familiarity
        confidence = model.review.confidence(np.concatenate(among_classes), *doubts) * evidence
        reasons = model.review.reasons(evidence, confidence, *doubts)
        return cls(csr_array(vstack(chosen)), confidence, np.array(reasons, object))

    def flagged(self, among: np.ndarray) -> np.ndarray:
        """The rows of a mask that need review, the least confident first, and last those with nothing to go on."""
        rows = np.flatnonzero(among & (self.review != ""))
        return rows[np.lexsort((self.confidence[rows], self.review[rows] == NO_EVIDENCE))]


@dataclass
class Quality:
    """What `train` prints, in percent. None where too few rows could be held out to say."""

    accuracy: float | None
    margin: float | None
    accepted: float | None  # the rows that could pass unchecked
    caveats: list[str]

    @classmethod
    def of(cls, model: Model) -> "Quality":
        caveats = list(describe_caveats(model))
        if len(model.record.held_out) <= _TOO_FEW_HELD_OUT:
            return cls(None, None, None, caveats)
        accuracy = held_out_scores(model)[0].accuracy
        return cls(accuracy, held_out_margin(model, accuracy), 100 * (model.review.accepted or 0), caveats)


def likeliest(model: Model, row: int, count: int) -> list[tuple[str, float]]:
    """A corpus row's likeliest classes and their chances: by a model that never saw its label, if there was one."""
    record = model.record
    held_out = np.flatnonzero(record.held_out == row)
    decisions = model.calibration(record.held_out_logits[held_out] if len(held_out) else record.logits[[row]])
    order = np.lexsort((-decisions.probabilities[0], ~decisions.chosen[0]))[:count]
    return [(model.space.names[at], float(decisions.probabilities[0, at])) for at in order]
