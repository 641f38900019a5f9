"""From held-out novelty scores to chances.

Only rows of known classes get labels. So if a row's chance of being novel is `q(score)`, labels fall on the corpus's
rows in proportion to `1 - q`. That likelihood weighs a grid of sigmoids for `q`, and `q = 0`, which are then averaged.
"""

import numpy as np
from scipy.special import expit, logit, softmax

_KNOTS = 60
_NOVEL_SHARES = np.array([0.01, 0.02, 0.035, *np.linspace(0.05, 0.95, 37), 0.97, 0.99])  # above a sigmoid's midpoint
_SLOPES = np.geomspace(1.4, 5, 6)  # for each standard deviation of the scores
_SHARPEN = 1.4  # averaging over slopes flattens the curve
_NOTHING_NOVEL = 0.3  # the prior chance that the labels name every class
# No fit can show novel rows that score just like known ones. They are likelier the more rows are novel, and the more
# the labelled rows' scores overlap theirs.
_HIDDEN = 0.4


def novelty_curve(scores: np.ndarray, weights: np.ndarray, label_weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return rising scores, and the chance of being novel at each.

    A row stands for `weights` corpus rows. A label weighs the inverse of its class's labelling rate, and no label 0.
    """
    knots = np.linspace(*np.quantile(scores, [0.001, 0.999]), _KNOTS)
    places = np.interp(scores, knots, np.arange(_KNOTS)).round().astype(int)
    rows, labels = (np.bincount(places, some, _KNOTS) for some in (weights, label_weights))
    labels *= label_weights.sum() / (label_weights @ label_weights)  # to their effective number

    midpoints = np.quantile(scores, 1 - _NOVEL_SHARES, weights=weights, method="inverted_cdf")
    logits = _SLOPES[:, None, None] * (knots - midpoints[:, None]) / max(scores.std(), 1e-9)
    known = np.vstack([np.ones(_KNOTS), expit(-logits).reshape(-1, _KNOTS) + 1e-12])
    widths = np.tile(np.gradient(_NOVEL_SHARES), len(_SLOPES))
    prior = np.append(_NOTHING_NOVEL, (1 - _NOTHING_NOVEL) * widths / widths.sum())
    likelihood = np.log(known) @ labels - np.log(known @ rows) * labels.sum()
    chances = 1 - softmax(np.log(prior) + likelihood) @ known

    share, overlap = np.average(chances, weights=rows), np.average(chances, weights=labels)
    chances = expit(_log_odds(share) + _SHARPEN * (_log_odds(chances) - _log_odds(share)))
    unlabelled = 1 - min(1, weights[label_weights > 0].sum() / ((1 - share) * weights.sum()))  # of the known rows
    return knots, chances.clip(_HIDDEN * share * overlap * unlabelled, 1)


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return np.asarray(logit(np.clip(chances, 1e-9, 1 - 1e-9)))
