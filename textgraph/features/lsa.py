"""Latent semantic analysis: the directions along which the corpus's TF-IDF rows differ most."""

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.linalg import floats, product, transposed_product, unit_rows, with_data

_DIMENSIONS = 96
_OVERSAMPLING = 16
_POWER_STEPS = 5
MAX_ROWS = 100_000
_DAMPING = 0.25  # without it, the commonest terms take the first directions


def latent_table(rows: csr_array, seed: int) -> np.ndarray:
    """Return terms x dimensions: the top right singular vectors, by randomised subspace iteration.

    scikit-learn's `randomized_svd` does the same in twice the time, after an import that takes as long again.
    """
    rows = rows[:: 1 + rows.shape[0] // MAX_ROWS]
    damping = floats(np.maximum(rows.sum(0), 1e-3) ** -_DAMPING)
    rows = unit_rows(with_data(rows, rows.data * damping[rows.indices]))
    dimensions = min(_DIMENSIONS, max(rows.shape[0] // 4, 1))
    left = np.random.default_rng(seed).standard_normal((rows.shape[0], dimensions + _OVERSAMPLING), np.float32)
    for _ in range(_POWER_STEPS):
        left = _principal_axes(product(rows, transposed_product(rows, left)))
    return _principal_axes(transposed_product(rows, left))[:, :dimensions] * damping[:, None]


def _principal_axes(columns: np.ndarray) -> np.ndarray:
    """An orthonormal basis of the columns, strongest first, with zeros past their rank."""
    strengths, axes = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    real = strengths > max(1e-6 * strengths[-1], 1e-12)
    return columns @ floats(axes * real / np.sqrt(np.where(real, strengths, 1)))[:, ::-1]
