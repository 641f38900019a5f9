"""The classes' shares of the corpus, which need not be their shares of the labels."""

import numpy as np

from textgraph.linalg import softmax

_DRIFTS = np.array([0.03, 0.3, 0.6, 1.2])  # how far the log shares may be from the labels', each as likely
_NOISE_FLOOR = 0.1


def estimate_shares(
    corpus: np.ndarray,
    held_out: np.ndarray,
    targets: np.ndarray,
    counts: np.ndarray,
    power: float = 1.3,
    noise_scale: float = 1.0,
) -> np.ndarray:
    """Compare the corpus's mean probabilities with those of held-out rows, whose classes are known.

    The model's own leanings cancel in that ratio. A ratio no larger than its sampling noise is ignored.
    """
    labelled = (counts + 0.5) / (counts + 0.5).sum()
    count = len(held_out)
    if not count:
        return labelled
    drift = power * np.log((corpus * count + 1) / (held_out.sum(0) + 1))
    drift -= labelled @ drift
    class_means = targets.T @ held_out / np.maximum(targets.sum(0), 1)[:, None]
    scatter = ((held_out - targets @ class_means) ** 2).sum(0)
    noise = noise_scale * power**2 * (scatter + 0.5) / (held_out.sum(0) + 1) ** 2 + _NOISE_FLOOR**2
    variances = _DRIFTS[:, None] ** 2 + noise
    belief = softmax(-0.5 * (drift**2 / variances + np.log(variances)).sum(1)[None])[0]
    shares = labelled * np.exp(drift * (belief @ (1 - noise / variances)))
    return shares / shares.sum()


def balanced(logits: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Probabilities whose means are `shares`, found by shifting each class's logits (Sinkhorn's iteration)."""
    chances = softmax(logits) + np.float32(1e-9)
    factors = np.ones(len(shares), np.float32)
    for _ in range(30):
        factors = (shares * len(chances) / ((1 / (chances @ factors)) @ chances)).astype(np.float32)
    chances *= factors
    return chances / chances.sum(1, keepdims=True)


def class_weights(targets: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Weights, with mean 1, under which these rows' classes have the given shares."""
    weights = targets @ (shares / np.maximum(targets.sum(0), 1))
    return weights * len(weights) / max(weights.sum(), 1e-12)
