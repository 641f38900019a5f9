"""The papers' own ways to split a benchmark."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from textgraph.core.errors import TextGraphError


class Split(NamedTuple):
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def by_counts(rows: np.ndarray, targets: np.ndarray, train: int, validation: int, test: int | None = None) -> Split:
    """Cut shuffled rows in order. With no count for the test rows, they are all the rest."""
    return Split(rows[:train], rows[train : train + validation], rows[train + validation :][:test])


def by_shares(rows: np.ndarray, targets: np.ndarray, train: float, validation: float) -> Split:
    return by_counts(rows, targets, round(train * len(rows)), round(validation * len(rows)))


def by_class(rows: np.ndarray, targets: np.ndarray, each: int, validation: int) -> Split:
    early = (targets[rows] & (targets[rows].cumsum(0) <= each)).any(1)
    return by_counts(np.concatenate([rows[early], rows[~early]]), targets, int(early.sum()), validation)


Splitter = Callable[[np.ndarray, np.ndarray], Split]
PAPER_SPLITS: dict[str, Splitter] = {
    "dgat-paper": partial(by_shares, train=0.8, validation=0.1),
    "d2gcn": partial(by_shares, train=0.1, validation=0.1),  # random, but our copy of the paper lacks the ratio
    "enode-gat": partial(by_counts, train=200, validation=300, test=1000),
    "mdgat": partial(by_class, each=20, validation=500),
}
_SAME_PAPER = {"dgat": "dgat-paper", "hdgcn": "d2gcn"}


def split_name(choice: str, architecture: str) -> str:
    """Resolve "paper" to the split in an architecture's paper. GCN's, GAT's and TCC_GAT's is the public one."""
    if choice == "paper":
        paper = _SAME_PAPER.get(architecture, architecture)
        return paper if paper in PAPER_SPLITS else "public"
    if choice != "public" and choice not in PAPER_SPLITS:
        raise TextGraphError(f"There is no split {choice!r}. Choose public, paper, {', '.join(PAPER_SPLITS)}.")
    return choice


def draw_split(splitter: Splitter, targets: np.ndarray, seed: int) -> Split:
    split = splitter(np.random.default_rng(seed).permutation(np.flatnonzero(targets.any(1))), targets)
    if not all(map(len, split)):
        raise TextGraphError(f"{targets.any(1).sum():,} labelled nodes are too few for this split. Use the public one.")
    return split
