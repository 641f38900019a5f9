"""What every architecture is given, and what it returns."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from textgraph.core.nodes import Nodes


class Scorer(Protocol):
    """A trained model, as a stored dataclass. It holds the corpus's frozen states."""

    def logits(self, new: Nodes, device: str = "auto") -> np.ndarray:
        """Rows x classes, for a softmax or, with several labels a row, sigmoids. Rows don't affect each other."""


@dataclass
class Fitted:
    scorer: Scorer  # has learnt from every known label
    corpus_logits: np.ndarray  # the scorer's view of the corpus's own rows
    held_out: np.ndarray  # labelled rows that a model of the same kind scored without having seen their labels
    held_out_logits: np.ndarray
    shares: np.ndarray | None = None  # the classes' estimated shares of the corpus, if the model estimates them
    notes: list[str] = field(default_factory=list)  # short facts for `train` to show
    baseline_logits: np.ndarray | None = None  # the linear model's for the same held-out rows, if training made them
