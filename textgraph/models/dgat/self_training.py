"""Pseudo-labels: the model's own predictions, as soft targets for the rows that have no label."""

import numpy as np

from textgraph.models.dgat.constants import LEAST_PRIOR_LEFT
from textgraph.models.metrics import aligned


def pseudo_labels(logits: np.ndarray, expected: np.ndarray, labelled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return soft targets, and sample weights with mean 1 that favour the sure ones.

    `expected` is each class's size in the corpus, and `labelled` how much of that the labelled rows already take.
    """
    left = np.maximum(expected - labelled, LEAST_PRIOR_LEFT * expected / expected.sum() * len(logits))
    return soft_targets(logits, left / left.sum())


def soft_targets(logits: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same, given each class's share of these very rows."""
    targets = aligned(logits, shares)
    sureness = targets.max(1, keepdims=True) ** 2
    return targets, sureness / sureness.mean()
