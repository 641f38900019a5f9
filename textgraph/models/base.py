"""What every architecture is given, and what it returns."""

from dataclasses import dataclass, field

import numpy as np

from textgraph.core.nodes import Nodes

TEXT = "text"  # the channel that reads a text with no graph


@dataclass
class Attribution:
    neighbours: dict[int, float]  # each corpus row's effect
    channels: dict[str, float]  # each graph's weight, and TEXT's


class Scorer:
    """A trained model, as a dataclass in the storage schema. It holds the corpus's frozen states."""

    def logits(self, new: Nodes, device: str = "auto") -> np.ndarray:
        """Rows x classes, for a softmax or, with several labels a row, sigmoids. Rows don't affect each other."""
        raise NotImplementedError

    def attribute(self, node: Nodes, slope: np.ndarray) -> Attribution | None:
        """What `slope @ logits` owes to each part, for one row. None leaves that to be found by occlusion."""
        return None


@dataclass
class Fitted:
    scorer: Scorer  # has learnt from every known label
    corpus_logits: np.ndarray  # the scorer's view of the corpus's own rows
    held_out: np.ndarray  # labelled rows that a model of the same kind scored without having seen their labels
    held_out_logits: np.ndarray
    class_prior: np.ndarray | None = None  # the classes' shares of the corpus, if the model estimates them
    notes: list[str] = field(default_factory=list)  # short facts for `train` to show
    baseline_logits: np.ndarray | None = None  # the linear model's for the same held-out rows, if training made them
    unlinked_logits: np.ndarray | None = None  # for the same rows without their links, if the corpus has links
