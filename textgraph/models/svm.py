"""One linear model for each class, fitted together by dual coordinate descent.

For each class it minimises `sum_t w_t^2 / variance_t + sum_i sample_weight_i (score_i - target_i)^2`. A labelled row
pays nothing for overshooting its 0 or 1, which makes this a squared-hinge SVM; a pseudo-label is fitted both ways.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from textgraph.core.jit import kernel
from textgraph.core.linalg import add_scaled, dot, floats, product, row_dots, squared_lengths, with_data
from textgraph.core.nodes import Nodes


@dataclass
class LinearScores:
    """Scores near 1 for a row's classes and near 0 for the others."""

    sparse_source: str
    term_weights: np.ndarray  # terms x classes
    dense_weights: dict[str, np.ndarray]  # classes x width, for each dense source
    bias: np.ndarray

    @classmethod
    def mean(cls, parts: list["LinearScores"]) -> "LinearScores":
        first = parts[0]
        dense = {source: np.mean([part.dense_weights[source] for part in parts], 0) for source in first.dense_weights}
        terms, bias = np.mean([part.term_weights for part in parts], 0), np.mean([part.bias for part in parts], 0)
        return cls(first.sparse_source, terms, dense, bias)

    def __call__(self, nodes: Nodes) -> np.ndarray:
        scores = product(nodes.features[self.sparse_source], self.term_weights) + self.bias
        for source, weights in self.dense_weights.items():
            scores += row_dots(nodes.features[source], weights)
        return scores


@dataclass
class Samples:
    rows: np.ndarray  # positions in the design
    targets: np.ndarray  # rows x classes, from 0 to 1
    sample_weight: np.ndarray | float  # anything that broadcasts to the targets
    hinge: np.ndarray | bool  # whether a row's targets are labels, which may be overshot

    @classmethod
    def joined(cls, parts: list["Samples"]) -> "Samples":
        return cls(
            np.concatenate([part.rows for part in parts]),
            np.vstack([part.targets for part in parts], dtype=np.float32),
            np.vstack([np.broadcast_to(part.sample_weight, part.targets.shape) for part in parts], dtype=np.float32),
            np.concatenate([np.full(len(part.rows), part.hinge) for part in parts]),
        )


class DesignMatrix:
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
        self, samples: Samples, origin: float, passes: int, seed: int, variances: np.ndarray | None = None
    ) -> LinearScores:
        """`origin` is the score that the penalty pulls towards.

        `variances` are the terms' prior variances: terms x 1, or terms x classes.
        """
        sparse, classes = self.sparse, samples.targets.shape[1]
        variances = np.ones((sparse.shape[1], 1), np.float32) if variances is None else floats(variances)
        lengths = product(with_data(sparse, sparse.data**2), variances) + squared_lengths(self.dense)[:, None]
        sample_weight = floats(np.broadcast_to(samples.sample_weight, samples.targets.shape))
        terms = np.zeros((sparse.shape[1], classes), np.float32)
        dense = np.zeros((classes, self.dense.shape[1]), np.float32)
        design = sparse.indptr, sparse.indices, sparse.data, self.dense, variances, lengths
        training = (
            samples.rows.astype(np.int64),
            floats(samples.targets - origin),
            sample_weight,
            np.full(len(sample_weight), samples.hinge),
        )
        duals, random = np.zeros(sample_weight.shape, np.float32), np.random.default_rng(seed)
        for _ in range(passes):
            _descend(design, training, random.permutation(len(duals)), duals, terms, dense)
        blocks = zip(self.scales.items(), np.split(dense, self.bounds[1:], axis=1), strict=False)
        by_source = {source: floats(scale * block) for (source, scale), block in blocks}
        return LinearScores(self.sparse_source, terms, by_source, floats(origin + self.bias * dense[:, -1]))


@kernel
def _descend(
    design: tuple, training: tuple, order: np.ndarray, duals: np.ndarray, terms: np.ndarray, dense: np.ndarray
) -> None:
    indptr, indices, data, vectors, variances, lengths = design
    rows, targets, sample_weight, hinge = training
    (classes, width), shared = dense.shape, variances.shape[1] == 1
    scores, steps = np.zeros(classes, np.float32), np.zeros(classes, np.float32)
    for sample in order:
        row, moved = rows[sample], False
        scores[:] = 0
        for at in range(indptr[row], indptr[row + 1]):
            add_scaled(scores, 0, terms, indices[at] * classes, data[at], classes)
        for label in range(classes):
            target, weight, dual = targets[sample, label], sample_weight[sample, label], duals[sample, label]
            error = target - scores[label] - dot(vectors, row * width, dense, label * width, width)
            updated = dual + (error * weight - dual) / (lengths[row, 0 if shared else label] * weight + 1)
            if hinge[sample] and updated * target < 0:
                updated = 0
            steps[label], duals[sample, label] = updated - dual, updated
            if steps[label]:
                add_scaled(dense, label * width, vectors, row * width, steps[label], width)
                moved = True
        if moved:
            for at in range(indptr[row], indptr[row + 1]):
                term, value = indices[at], data[at]
                if shared:
                    add_scaled(terms, term * classes, steps, 0, value * variances[term, 0], classes)
                else:
                    for label in range(classes):
                        terms[term, label] += value * variances[term, label] * steps[label]
