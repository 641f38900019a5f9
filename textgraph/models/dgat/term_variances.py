"""Each term's prior variance: those that tell classes apart are penalised less. The rows keep their mean length."""

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import spans
from textgraph.core.linalg import floats, transposed_product, with_data
from textgraph.models.dgat.constants import LEAST_LABEL_VARIANCE, LEAST_SHARED_VARIANCE, TERM_SMOOTHING

_BLOCK_CLASSES = 32


def shared_variances(rows: csr_array, targets: np.ndarray) -> np.ndarray:
    """Terms x 1: how far each term's classes stray from the corpus's, as a KL divergence."""
    shares = floats((targets.sum(0) + 1e-3) / (targets.sum(0) + 1e-3).sum())
    totals, sums = np.zeros((2, rows.shape[1]), np.float32)
    for block in spans(len(shares), _BLOCK_CLASSES):
        counts = transposed_product(rows, targets[:, block])
        counts += TERM_SMOOTHING * shares[block]
        ratios = counts / shares[block]
        totals += counts.sum(1)
        sums += np.einsum("tc,tc->t", counts, np.log(ratios, out=ratios))
    return _scaled(np.maximum(sums / totals - np.log(totals), 0)[:, None] + LEAST_SHARED_VARIANCE, rows)


def label_variances(rows: csr_array, targets: np.ndarray) -> np.ndarray:
    """Terms x classes: the size of naive Bayes' log ratio between the rows with a label and those without."""
    present, sizes = with_data(rows, np.ones(rows.nnz, np.float32)), targets.sum(0)
    inside = transposed_product(present, targets)
    outside = present.sum(0)[:, None] - inside + floats(TERM_SMOOTHING * (len(targets) - sizes + 1) / (sizes + 1))
    inside += TERM_SMOOTHING
    return _scaled(np.abs(np.log(inside / outside * (outside.sum(0) / inside.sum(0)))) + LEAST_LABEL_VARIANCE, rows)


def _scaled(variances: np.ndarray, rows: csr_array) -> np.ndarray:
    usage = floats(np.bincount(rows.indices, rows.data**2, rows.shape[1]))
    return variances * (
        rows.shape[0] / np.maximum(np.einsum("t,tc->c", usage, variances, dtype=np.float64), 1e-9)
    ).astype(np.float32)
