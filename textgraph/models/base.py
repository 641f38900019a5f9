"""What every architecture is given, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from textgraph.nodes import Nodes

Progress = Callable[[str, float], None]  # a step's name, and the share of it that is done


def silent(step: str, done: float) -> None:
    """Show no progress."""


@dataclass(frozen=True)
class Run:
    seed: int = 0
    device: str = "auto"
    epochs: int | None = None  # exactly this many, with a validation pass in each and no early stop
    progress: Progress = silent
    hold_out_all: bool = False  # in turn, where the model works by folds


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
