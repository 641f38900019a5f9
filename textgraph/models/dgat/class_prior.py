"""The class prior: the classes' shares of the corpus, which need not be their shares of the labels."""

import numpy as np

from textgraph.core.linalg import softmax
from textgraph.models.dgat.constants import PRIOR_DRIFTS, PRIOR_GAIN, PRIOR_NOISE_FLOOR, PRIOR_SHARPEN


def estimate_prior(corpus: np.ndarray, held_out: np.ndarray, targets: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Estimate the shares from the logits of unlabelled rows, and of held-out rows whose `targets` are known.

    Two estimates are averaged: the unlabelled rows' mean probabilities, and those divided by the held-out rows',
    in which the model's own leanings cancel. A drift from the labels' shares no larger than noise is ignored.
    """
    labelled = (counts + 0.5) / (counts + 0.5).sum()
    if not len(held_out):
        return labelled
    mean, chances = softmax(PRIOR_SHARPEN * corpus).mean(0) + 1e-6, softmax(PRIOR_SHARPEN * held_out)
    totals = chances.sum(0) + 1
    drift = (PRIOR_GAIN * np.log((mean * len(chances) + 1) / totals) + np.log(mean / labelled)) / 2
    drift -= labelled @ drift
    class_means = targets.T @ chances / np.maximum(targets.sum(0), 1)[:, None]
    noise = (((chances - targets @ class_means) ** 2).sum(0) + 0.5) / totals**2 + PRIOR_NOISE_FLOOR**2
    variances = np.array(PRIOR_DRIFTS)[:, None] ** 2 + noise
    belief = softmax(-0.5 * (drift**2 / variances + np.log(variances)).sum(1)[None])[0]
    shares = labelled * np.exp(drift * (belief @ (1 - noise / variances)))
    return shares / shares.sum()
