"""Folds of the labelled rows."""

import numpy as np

from textgraph.nodes import Labels


def folds(labels: Labels, count: int, seed: int) -> np.ndarray:
    """Return a fold for each of `labels.known`, or -1 for a row that is never held out.

    Classes spread evenly over the folds and repeats of a text share one. A class's only example is never
    held out, since nothing could then teach it.
    """
    _, first, group = np.unique(labels.groups[labels.known], return_index=True, return_inverse=True)
    targets = labels.targets[labels.known[first]]
    sizes = targets.sum(0)
    rarest = np.where(targets, sizes, len(targets) + 1).argmin(1)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), rarest))
    fold = np.empty(len(first), np.int64)
    fold[order] = np.arange(len(first)) % count
    fold[sizes[rarest] < 2] = -1
    return fold[group]
