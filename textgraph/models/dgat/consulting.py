"""Slow predictors, which are asked only about the rows that the quick ones are unsure of."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from textgraph.core.linalg import probabilities
from textgraph.core.nodes import Nodes
from textgraph.models.blend import Blend
from textgraph.models.dgat.constants import BLEND_SPREAD


class Consultant:
    """The predictor of a consulted channel."""

    blend: Blend  # of the logits so far and its own
    multi: bool
    sureness: tuple[float, float]  # it counts in full below the first, and is not asked past the second

    def __call__(self, nodes: Nodes, device: str = "auto") -> np.ndarray:
        """Its own logits."""
        raise NotImplementedError

    def join(self, earlier: np.ndarray, nodes: Nodes, device: str) -> np.ndarray:
        """The logits of these rows, given what they were before it was asked."""
        share, own = self.share(earlier, nodes), np.zeros_like(earlier)
        if len(asked := np.flatnonzero(share)):
            own[asked] = self(nodes.take(asked), device)
        return self.blend(earlier, own, share)

    def share(self, earlier: np.ndarray, nodes: Nodes) -> np.ndarray:
        """Rows x 1: how far it counts. That fades out, so that no rounding error can switch it on or off."""
        return np.interp(sureness_of(earlier, self.multi), self.sureness, (1, 0)).astype(np.float32)[:, None]

    def limited_by(self, earlier: np.ndarray) -> Self:
        """It may choose its `sureness`, given the logits of some rows that stand for new ones."""
        return self


@dataclass
class HeldOut:
    """The held-out rows of all the folds, in the folds' order."""

    views: list[Nodes]  # the rows as if they were new and, if the corpus has links, the same without those
    logits: list[np.ndarray]  # of each view
    targets: np.ndarray
    sample_weight: np.ndarray
    folds: list[np.ndarray]  # each fold's positions among these rows


def sureness_of(logits: np.ndarray, multi: bool) -> np.ndarray:
    """The probability of each row's likeliest answer."""
    chances = probabilities(logits, multi)
    return np.asarray(np.maximum(chances, 1 - chances).prod(1) if multi else chances.max(1))


def weighed(
    consultants: Iterable[Consultant], held_out: HeldOut, corpus_logits: np.ndarray, device: str
) -> tuple[Consultant, list[np.ndarray]]:
    """Given each fold's consultant, return the last with its blend fitted, and each view's logits after asking."""
    by_fold = []
    for consultant, rows in zip(consultants, held_out.folds, strict=True):
        by_fold += [[consultant(view.take(rows), device) for view in held_out.views]] if len(rows) else []
    consultant = consultant.limited_by(held_out.logits[0] if by_fold else corpus_logits)
    if not by_fold:
        return consultant, held_out.logits
    parts = [
        (logits, np.vstack(own), consultant.share(logits, view))
        for view, logits, *own in zip(held_out.views, held_out.logits, *by_fold, strict=True)
    ]
    consultant.blend = consultant.blend.fitted(
        BLEND_SPREAD, parts[0], held_out.targets, consultant.multi, held_out.sample_weight
    )
    return consultant, [consultant.blend(*view) for view in parts]
