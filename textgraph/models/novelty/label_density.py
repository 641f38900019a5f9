"""How densely labels lie round each row, on an anchor graph: rows are joined through the k-means centres near them."""

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.linalg import softmax, unit_rows

_MOST_ANCHORS, _ROWS_AN_ANCHOR, _K_MEANS_STEPS = 400, 8, 6
_SHARPNESS = 12  # of a row's edges to the anchors, on their cosines
_RESTART = 0.35
_RIDGE, _BIAS = 0.007, 0.3  # the penalty is for each row
_EVEN_RATES = 0.17, 0.35  # the spread of the classes' log labelling rates: all noise, and plainly real


class LabelDensity:
    """Whatever needs no labels is worked out once, for all folds."""

    def __init__(self, vectors: np.ndarray, random: np.random.Generator) -> None:
        anchors = _k_means(vectors, int(np.clip(len(vectors) // _ROWS_AN_ANCHOR, 2, _MOST_ANCHORS)), random)
        self.edges = softmax(_SHARPNESS * vectors @ anchors.T)
        sizes = self.edges.sum(0)
        walk = self.edges.T @ self.edges / sizes[:, None]
        self.diffusion = (np.linalg.inv(np.eye(len(walk)) - (1 - _RESTART) * walk) / sizes).astype(np.float32)
        self.design = np.column_stack([vectors, np.full(len(vectors), _BIAS, np.float32)])
        penalty = _RIDGE * len(vectors) * np.eye(self.design.shape[1])
        self.whitening = np.linalg.inv(self.design.T @ self.design + penalty).astype(np.float32)

    def __call__(self, rows: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Given the labels of some rows, return every row's coverage, standardised, and its nearest class."""
        present = np.flatnonzero(targets.any(0))
        targets = targets[:, present].astype(np.float32)

        def class_means(values: np.ndarray) -> np.ndarray:
            return np.maximum((values[rows] * targets).sum(0) / targets.sum(0), 1e-9)

        # Each class against the whole corpus by ridge regression, scaled so that its own rows score 1 (Elkan and Noto).
        likeness = self.design @ (self.whitening @ (self.design[rows].T @ targets))
        likeness /= class_means(likeness)
        nearest = likeness.argmax(1)
        sizes = np.bincount(nearest, minlength=len(present)) + 1
        density = self.edges @ (self.diffusion @ (self.edges[rows].T @ targets)) + np.float32(1e-12)
        total = density.sum(1, keepdims=True)
        # Where classes get labels at different rates, a large class's labels lie thinly, and only its own rate is fair.
        log_rates = np.log(class_means(total))
        spread = np.sqrt(np.average((log_rates - np.average(log_rates, weights=sizes)) ** 2, weights=sizes))
        uneven = np.interp(spread, _EVEN_RATES, (0, 1))
        by_class = standardised(np.log(np.linalg.norm(density / density.mean(0) * sizes, axis=1)))
        diffused = uneven * by_class + (1 - uneven) * standardised(np.log(total[:, 0]))
        return standardised(standardised(likeness.max(1)) + diffused), present[nearest]


def standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / max(float(values.std()), 1e-9)


def _k_means(vectors: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """A few spherical steps are enough for anchors, and take less time than importing scikit-learn."""
    centres, rows = vectors[random.permutation(len(vectors))[:count]], np.arange(len(vectors))
    for _ in range(_K_MEANS_STEPS):
        homes = (vectors @ centres.T).argmax(1)
        centres = unit_rows(csr_array((np.ones(len(rows), np.float32), (homes, rows)), (count, len(rows))) @ vectors)
    return centres
