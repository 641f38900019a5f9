"""Folds of the labelled rows."""

from dataclasses import dataclass

import numpy as np

from textgraph.core.nodes import Supervision

_FOLDS = 5
_ENOUGH_HELD_OUT = 2_500
_MAX_HELD_OUT = 10_000


@dataclass
class Fold:
    train: np.ndarray  # positions in `labels.known`
    held_out: np.ndarray  # corpus rows


def cross_validation_folds(labels: Supervision, every_row: bool = False) -> list[Fold]:
    """Return as many folds as it takes to hold out enough rows, then one that trains on every label.

    A benchmark has held-out rows of its own, so one fold serves for both.
    """
    if labels.validation is not None:
        return [Fold(np.arange(len(labels.known)), labels.validation)]
    every_row |= bool(len(labels.checked))  # checks are few, and each is needed
    count = _FOLDS if every_row else max(_FOLDS, len(labels.known) // _MAX_HELD_OUT)
    fold = assign_folds(labels, count)
    sizes = np.bincount(fold[fold >= 0], minlength=count)
    used = np.flatnonzero(
        (sizes > 0) & (sizes < len(fold)) & (every_row | (np.cumsum(sizes) - sizes < _ENOUGH_HELD_OUT))
    )
    return [Fold(np.flatnonzero(fold != number), labels.known[fold == number]) for number in [*used, count]]


def assign_folds(labels: Supervision, count: int) -> np.ndarray:
    """Return a fold for each of `labels.known`, or -1 for a row that is never held out.

    Classes spread evenly over the folds, and repeats of a text share one. A row that no person labelled is never held
    out. Nor is a class's only example, since nothing could then teach it, unless a random check drew it: such rows show
    how often a class comes up that the model has never met. The run's seed plays no part, or the review threshold
    would swing with it.
    """
    _, first, group = np.unique(labels.groups[labels.known], return_index=True, return_inverse=True)
    targets = labels.targets[labels.known[first]]
    by_machine = ~np.isin(labels.known[first], labels.by_people)
    sizes = targets.sum(0)
    rarest = np.where(targets, sizes, len(targets) + 1).argmin(1)
    checked = np.isin(labels.groups[labels.known[first]], labels.groups[labels.checked])
    order = np.lexsort((np.random.default_rng(0).random(len(first)), checked, rarest, by_machine))
    fold = np.empty(len(first), np.int64)
    fold[order] = np.arange(len(first)) % count
    fold[by_machine | ((sizes[rarest] < 2) & ~checked)] = -1
    return fold[group]
