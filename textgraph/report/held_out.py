"""The rows that training held out, and what the model said of them."""

from dataclasses import dataclass, replace

import numpy as np

from textgraph.models.calibration import Decisions
from textgraph.pipeline.model import Model


@dataclass
class HeldOut:
    rows: np.ndarray
    truth: np.ndarray  # bool, rows x classes
    decisions: Decisions

    @classmethod
    def of(cls, model: Model) -> "HeldOut":
        record = model.record
        truth = record.labels.take(record.held_out).indicator()
        rows, decisions = record.held_out, model.calibration(record.held_out_logits)
        confidence = model.review.confidence(decisions.confidence, record.novelty[rows], record.familiarity[rows])
        return cls(rows, truth, replace(decisions, confidence=confidence))
