"""The rows that training held out, and what the model said of them."""

from dataclasses import dataclass

import numpy as np

from textgraph.models.calibration import Decisions
from textgraph.pipeline.labels import label_matrix
from textgraph.pipeline.model import Model


@dataclass
class HeldOut:
    rows: np.ndarray
    truth: np.ndarray  # bool, rows x classes
    said: Decisions

    @classmethod
    def of(cls, model: Model) -> "HeldOut":
        record = model.record
        truth = label_matrix([record.labels[row] for row in record.held_out], model.classes)
        return cls(record.held_out, truth, model.calibration(record.held_out_logits))
