"""The classes' shares of the corpus, which need not be their shares of the labels."""

import numpy as np

from textgraph.core.linalg import softmax

_DRIFTS = np.array([0.03, 0.3, 0.6, 1.2])  # how far the log shares may be from the labels', each as likely
_NOISE_FLOOR = 0.1
_SHARPEN = 1.75
_GAIN = 1.4  # confusion between classes mutes any change in their mean probabilities


def estimate_shares(corpus: np.ndarray, held_out: np.ndarray, targets: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Estimate the shares from the logits of unlabelled rows, and of held-out rows whose `targets` are known.

    Two estimates are averaged: the unlabelled rows' mean probabilities, and those divided by the held-out rows',
    in which the model's own leanings cancel. A drift from the labels' shares no larger than noise is ignored.
    """
    labelled = (counts + 0.5) / (counts + 0.5).sum()
    if not len(held_out):
        return labelled
    mean, chances = softmax(_SHARPEN * corpus).mean(0) + 1e-6, softmax(_SHARPEN * held_out)
    totals = chances.sum(0) + 1
    drift = (_GAIN * np.log((mean * len(chances) + 1) / totals) + np.log(mean / labelled)) / 2
    drift -= labelled @ drift
    class_means = targets.T @ chances / np.maximum(targets.sum(0), 1)[:, None]
    noise = (((chances - targets @ class_means) ** 2).sum(0) + 0.5) / totals**2 + _NOISE_FLOOR**2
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
