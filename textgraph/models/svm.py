"""One linear model for each class, fitted together by dual coordinate descent.

For each class it minimises `sum_t w_t^2 / variance_t + sum_i sample_weight_i (score_i - target_i)^2`. A labelled row
pays nothing for overshooting its 0 or 1, which makes this a squared-hinge SVM; a pseudo-label is fitted both ways.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from textgraph.core.jit import kernel
from textgraph.core.linalg import add_scaled, dot, floats, product, row_dots, squared_lengths, with_data
from textgraph.core.nodes import Matrix, Nodes
from textgraph.core.tails import MANY_CLASSES

_LEAST_CHANGE = 0.015  # in a row's score, that is worth a step when there are many classes
_WEIGHTS_A_TERM = 24  # on average, that are then kept
_MOST_WEIGHTS = 10_000_000  # this many are pruned even with half as many classes
_USAGE_POWER, _SAMPLED_TERMS = 0.25, 2_000
_LANES = 12  # classes that a vectorised loop steps in the time of one picked out


@dataclass
class LinearScores:
    """Scores near 1 for a row's classes and near 0 for the others."""

    sparse_source: str
    term_weights: Matrix  # terms x classes; sparse if pruned
    dense_weights: dict[str, np.ndarray]  # classes x width, for each dense source
    bias: np.ndarray

    @classmethod
    def mean(cls, parts: list["LinearScores"]) -> "LinearScores":
        first = parts[0]
        dense = {source: np.mean([part.dense_weights[source] for part in parts], 0) for source in first.dense_weights}
        terms, bias = np.mean([part.term_weights for part in parts], 0), np.mean([part.bias for part in parts], 0)
        return cls(first.sparse_source, terms, dense, bias)

    def __call__(self, nodes: Nodes) -> np.ndarray:
        rows, weights = nodes.features[self.sparse_source], self.term_weights
        scores = (_sparse_product if isinstance(weights, csr_array) else product)(rows, weights) + self.bias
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
        self,
        samples: Samples,
        origin: float,
        passes: int,
        seed: int,
        variances: np.ndarray | None = None,
        tolerance: float = 3e-3,
    ) -> LinearScores:
        """`origin` is the score that the penalty pulls towards.

        `variances` are the terms' prior variances: terms x 1, or terms x classes. A pass is the last if it gains less
        than `tolerance` of what the first did.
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
        least_change, gains = _LEAST_CHANGE * (classes > MANY_CLASSES), list[float]()
        while len(gains) < passes and (not gains or gains[-1] > tolerance * gains[0]):
            gains.append(_descend(design, training, random.permutation(len(duals)), least_change, duals, terms, dense))
        blocks = zip(self.scales.items(), np.split(dense, self.bounds[1:], axis=1), strict=False)
        by_source = {source: floats(scale * block) for (source, scale), block in blocks}
        return LinearScores(self.sparse_source, terms, by_source, floats(origin + self.bias * dense[:, -1]))

    def pruned(self, reader: LinearScores, a_term: float = _WEIGHTS_A_TERM) -> LinearScores:
        """With many classes, a term says something of only a few. Keep the weights that move the scores most."""
        weights = reader.term_weights
        many = MANY_CLASSES if weights.size < _MOST_WEIGHTS else MANY_CLASSES // 2
        if weights.shape[1] <= many or not len(weights):
            return reader
        usage = floats(np.bincount(self.sparse.indices, self.sparse.data**2, len(weights)) ** _USAGE_POWER)[:, None]
        sample = slice(None, None, 1 + len(weights) // _SAMPLED_TERMS)
        least = np.quantile(np.abs(weights[sample]) * usage[sample], 1 - a_term / weights.shape[1])
        kept = _beyond(floats(weights), floats(least / np.maximum(usage[:, 0], 1e-6)))
        return replace(reader, term_weights=csr_array(kept, weights.shape))


@kernel
def _beyond(weights: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The CSR arrays of the weights that are larger than their rows' bounds."""
    indptr = np.zeros(len(weights) + 1, np.int32)
    for term in range(len(weights)):
        count = 0
        for label in range(weights.shape[1]):
            count += abs(weights[term, label]) > bounds[term]
        indptr[term + 1] = indptr[term] + count
    data, classes, at = np.empty(indptr[-1], np.float32), np.empty(indptr[-1], np.int32), 0
    for term in range(len(weights)):
        for label in range(weights.shape[1]):
            if abs(weights[term, label]) > bounds[term]:
                data[at], classes[at], at = weights[term, label], label, at + 1
    return data, classes, indptr


def _sparse_product(rows: csr_array, weights: csr_array) -> np.ndarray:
    if rows.shape[1] != weights.shape[0]:
        raise ValueError(f"cannot multiply {rows.shape} by {weights.shape}")
    out = np.zeros((rows.shape[0], weights.shape[1]), np.float32)
    _add_products(*((matrix.indptr, matrix.indices, floats(matrix.data)) for matrix in (rows, weights)), out)
    return out


@kernel
def _add_products(rows: tuple, weights: tuple, out: np.ndarray) -> None:
    (indptr, terms, values), (starts, classes, data) = rows, weights
    for row in range(len(out)):
        for at in range(indptr[row], indptr[row + 1]):
            for entry in range(np.uint64(starts[terms[at]]), np.uint64(starts[terms[at] + 1])):
                out[row, np.uint32(classes[entry])] += values[at] * data[entry]


@kernel
def _descend(
    design: tuple,
    training: tuple,
    order: np.ndarray,
    least_change: float,
    duals: np.ndarray,
    terms: np.ndarray,
    dense: np.ndarray,
) -> float:
    """One pass. Return about how much the objective gained."""
    indptr, indices, data, vectors, variances, lengths = design
    rows, targets, sample_weight, hinge = training
    (classes, width), shared = dense.shape, variances.shape[1] == 1
    scores, steps = np.zeros(classes, np.float32), np.zeros(classes, np.float32)
    moved, gain = np.zeros(classes, np.uint32), 0.0
    for sample in order:
        row, count = rows[sample], 0
        scores[:] = 0
        for at in range(indptr[row], indptr[row + 1]):
            add_scaled(scores, 0, terms, indices[at] * classes, data[at], classes)
        for label in range(classes):
            target, weight, dual = targets[sample, label], sample_weight[sample, label], duals[sample, label]
            error = target - scores[label] - dot(vectors, row * width, dense, label * width, width)
            length = lengths[row, 0 if shared else label]
            step = (error * weight - dual) / (length * weight + 1)
            if hinge[sample] and (dual + step) * target < 0:
                step = -dual
            steps[label] = step if abs(step) * length > least_change else 0
            if steps[label]:
                add_scaled(dense, label * width, vectors, row * width, step, width)
                duals[sample, label] += step
                moved[count], count, gain = label, count + 1, gain + step * step * length
        for at in range(indptr[row], indptr[row + 1] if count else 0):
            term, value = indices[at], data[at]
            if shared and _LANES * count > classes:
                add_scaled(terms, term * classes, steps, 0, value * variances[term, 0], classes)
            else:
                for label in moved[:count]:
                    terms[term, label] += value * variances[term, 0 if shared else label] * steps[label]
    return gain
