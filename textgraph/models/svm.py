"""One linear model for each class, fitted together by dual coordinate descent.

For each class it minimises `sum_t w_t^2 / emphasis_t + sum_i cost_i (score_i - target_i)^2`. A labelled row pays
nothing for overshooting its 0 or 1, which makes this a squared-hinge SVM; a guessed target is fitted both ways.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from textgraph.core.jit import kernel
from textgraph.core.linalg import floats, product, row_dots, squared_lengths, with_data
from textgraph.core.nodes import Nodes
from textgraph.core.simd import add_scaled, dot
from textgraph.store import stored


@stored("linear-scores")
@dataclass
class LinearScores:
    """Scores near 1 for a row's classes and near 0 for the others."""

    sparse_source: str
    term_weights: np.ndarray  # terms x classes
    dense_weights: dict[str, np.ndarray]  # classes x width, for each dense source
    bias: np.ndarray

    def __call__(self, nodes: Nodes) -> np.ndarray:
        scores = product(nodes.features[self.sparse_source], self.term_weights) + self.bias
        for source, weights in self.dense_weights.items():
            scores += row_dots(nodes.features[source], weights)
        return scores


@dataclass
class Lessons:
    rows: np.ndarray  # positions in the design
    targets: np.ndarray  # rows x classes, from 0 to 1
    costs: np.ndarray | float  # anything that broadcasts to the targets
    certain: np.ndarray | bool  # whether a row's targets are labels

    @classmethod
    def joined(cls, parts: list["Lessons"]) -> "Lessons":
        return cls(
            np.concatenate([part.rows for part in parts]),
            np.vstack([part.targets for part in parts], dtype=np.float32),
            np.vstack([np.broadcast_to(part.costs, part.targets.shape) for part in parts], dtype=np.float32),
            np.concatenate([np.full(len(part.rows), part.certain) for part in parts]),
        )


class Design:
    """The rows that may be learnt from: one sparse source, and dense ones at given scales."""

    def __init__(
        self, parts: list[tuple[Nodes, np.ndarray]], sparse_source: str, scales: dict[str, float], bias: float
    ) -> None:
        self.sparse_source, self.scales, self.bias = sparse_source, scales, bias
        self.sparse = csr_array(vstack([nodes.features[sparse_source][rows] for nodes, rows in parts], format="csr"))
        self.bounds = np.cumsum([0, *(parts[0][0].features[source].shape[1] for source in scales)])
        self.dense = np.full((self.sparse.shape[0], self.bounds[-1] + 1), bias, np.float32)
        for (source, scale), start, end in zip(scales.items(), self.bounds, self.bounds[1:], strict=False):
            np.concatenate([nodes.features[source][rows] for nodes, rows in parts], out=self.dense[:, start:end])
            self.dense[:, start:end] *= scale

    def fit(
        self, lessons: Lessons, origin: float, passes: int, seed: int, emphasis: np.ndarray | None = None
    ) -> LinearScores:
        """`origin` is the score that the penalty pulls towards. `emphasis` is terms x 1, or terms x classes."""
        sparse, classes = self.sparse, lessons.targets.shape[1]
        emphasis = np.ones((sparse.shape[1], 1), np.float32) if emphasis is None else floats(emphasis)
        lengths = product(with_data(sparse, sparse.data**2), emphasis) + squared_lengths(self.dense)[:, None]
        costs = floats(np.broadcast_to(lessons.costs, lessons.targets.shape))
        terms = np.zeros((sparse.shape[1], classes), np.float32)
        dense = np.zeros((classes, self.dense.shape[1]), np.float32)
        design = sparse.indptr, sparse.indices, sparse.data, self.dense, emphasis, lengths
        taught = (
            lessons.rows.astype(np.int64),
            floats(lessons.targets - origin),
            costs,
            np.full(len(costs), lessons.certain),
        )
        duals, random = np.zeros(costs.shape, np.float32), np.random.default_rng(seed)
        for _ in range(passes):
            _descend(design, taught, random.permutation(len(duals)), duals, terms, dense)
        blocks = zip(self.scales.items(), np.split(dense, self.bounds[1:], axis=1), strict=False)
        by_source = {source: floats(scale * block) for (source, scale), block in blocks}
        return LinearScores(self.sparse_source, terms, by_source, floats(origin + self.bias * dense[:, -1]))


@kernel
def _descend(
    design: tuple, taught: tuple, order: np.ndarray, duals: np.ndarray, terms: np.ndarray, dense: np.ndarray
) -> None:
    indptr, indices, data, vectors, emphasis, lengths = design
    rows, targets, costs, certain = taught
    (classes, width), shared = dense.shape, emphasis.shape[1] == 1
    scores, steps = np.zeros(classes, np.float32), np.zeros(classes, np.float32)
    for lesson in order:
        row, moved = rows[lesson], False
        scores[:] = 0
        for at in range(indptr[row], indptr[row + 1]):
            add_scaled(scores, 0, terms, indices[at] * classes, data[at], classes)
        for label in range(classes):
            target, cost, dual = targets[lesson, label], costs[lesson, label], duals[lesson, label]
            error = target - scores[label] - dot(vectors, row * width, dense, label * width, width)
            updated = dual + (error * cost - dual) / (lengths[row, 0 if shared else label] * cost + 1)
            if certain[lesson] and updated * target < 0:
                updated = 0
            steps[label], duals[lesson, label] = updated - dual, updated
            if steps[label]:
                add_scaled(dense, label * width, vectors, row * width, steps[label], width)
                moved = True
        if moved:
            for at in range(indptr[row], indptr[row + 1]):
                term, value = indices[at], data[at]
                if shared:
                    add_scaled(terms, term * classes, steps, 0, value * emphasis[term, 0], classes)
                else:
                    for label in range(classes):
                        terms[term, label] += value * emphasis[term, label] * steps[label]
