"""What a model makes of its own corpus's rows, and how far it can be trusted."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from textgraph.core.checks import FEWEST_CHECKS
from textgraph.core.jit import spans
from textgraph.models.metrics import sampling_margin
from textgraph.models.review import NO_EVIDENCE
from textgraph.pipeline.build import Build
from textgraph.pipeline.caveats import describe_caveats, measured_policy
from textgraph.pipeline.classify import BATCH_ROWS
from textgraph.pipeline.held_out import HeldOut
from textgraph.pipeline.model import Model


@dataclass
class Verdicts:
    """What `classify` says of each unlabelled row. A labelled row has no class here, and needs no review."""

    chosen: csr_array  # bool, rows x classes; empty where a row has no evidence
    confidence: np.ndarray
    review: np.ndarray  # "", or why a person should look
    is_safe: np.ndarray  # whether at least its top class can pass unchecked

    @classmethod
    def of(cls, build: Build, model: Model, device: str = "auto") -> "Verdicts":
        """`model` must have been trained on this build."""
        count, rows = len(build.ids), np.flatnonzero(~build.labels.labelled)
        confidence, review, is_safe = np.zeros(count), np.full(count, "", object), np.zeros(count, bool)
        chosen, links, embeddings = [], build.analysis.edges.get("links"), build.analysis.embeddings
        for some in (rows[span] for span in spans(len(rows), BATCH_ROWS)):
            texts = [build.texts[row] for row in some]
            edges, vectors = None if links is None else links[some], None if embeddings is None else embeddings[some]
            found = model.predict(texts, edges, device, keywords=False, embeddings=vectors)
            confidence[some], review[some] = found.confidence, found.review
            is_safe[some] = list(map(bool, found.safe)) if found.safe else review[some] == ""
            chosen.append(csr_array(found.chosen))
        said = vstack(chosen).tocoo()
        spread = csr_array((said.data, (rows[said.row], said.col)), (count, len(model.space)))
        return cls(spread, confidence, review, is_safe)

    def flagged(self) -> np.ndarray:
        """The rows that need review, the least confident first, and last those with nothing to go on."""
        rows = np.flatnonzero(self.review != "")
        return rows[np.lexsort((self.confidence[rows], self.review[rows] == NO_EVIDENCE))]


@dataclass
class Quality:
    """What `train` prints, in percent. None where too few rows could be held out to say."""

    accuracy: float | None
    margin: float | None
    accepted: float | None  # the rows that could pass unchecked
    caveats: list[str]
    checked: int = 0  # the randomly checked rows that the figures come from, if they do

    @classmethod
    def of(cls, model: Model) -> "Quality":
        caveats, check = list(describe_caveats(model)), model.record.check
        accepted = 100 * (measured_policy(model).accepted or 0)
        if check.rows:
            accuracy = 100 * check.accuracy
            return cls(accuracy, sampling_margin(accuracy, check.rows), accepted, caveats, check.rows)
        if len(model.record.held_out) < FEWEST_CHECKS:
            return cls(None, None, None, caveats)
        held_out = HeldOut.of(model)
        accuracy = held_out.scores()[0].accuracy
        return cls(accuracy, held_out.margin(accuracy), accepted, caveats)


def likeliest(model: Model, row: int, count: int) -> list[tuple[str, float]]:
    """A corpus row's likeliest classes and their chances: by a model that never saw its label, if there was one."""
    record = model.record
    held_out = np.flatnonzero(record.held_out == row)
    decisions = model.calibration(record.held_out_logits[held_out] if len(held_out) else record.logits[[row]])
    order = np.lexsort((-decisions.probabilities[0], ~decisions.chosen[0]))[:count]
    return [(model.space.names[at], float(decisions.probabilities[0, at])) for at in order]
