"""From held-out novelty scores to chances.

Only rows of known classes get labels. So if a row's chance of being novel is `q(score)`, labels fall on the corpus's
rows in proportion to `1 - q`. That likelihood weighs a grid of sigmoids for `q`, and `q = 0`, which are then averaged.
"""

import numpy as np
from scipy.special import expit, softmax

from textgraph.models.review import log_odds

_KNOTS = 60
_SLOPES = np.geomspace(1.4, 18, 11)  # for each standard deviation of the scores
_SHARPEN = 1.4  # averaging over slopes flattens the curve
_NOTHING_NOVEL = 0.3  # the prior chance that the labels name every class
# Among many classes a missing one is small, and has a near neighbour, so more are missed: a factor on the odds.
_MANY_CLASSES, _UNDERCOUNT = (20, 50), (1.0, 4.0)


def novelty_curve(
    scores: np.ndarray, weights: np.ndarray, label_weights: np.ndarray, classes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return rising scores, and the chance of being novel at each.

    A row stands for `weights` corpus rows. A label weighs the inverse of its class's labelling rate, and no label 0.
    """
    knots = np.linspace(np.quantile(scores, 0.001), np.quantile(scores, 0.999), _KNOTS)
    places = np.interp(scores, knots, np.arange(_KNOTS)).round().astype(int)
    rows, labels = (np.bincount(places, some, _KNOTS) for some in (weights, label_weights))
    labels *= label_weights.sum() / (label_weights @ label_weights)  # to their effective number

    logits = _SLOPES[:, None, None] * (knots - knots[:, None]) / max(scores.std(), 1e-9)  # each knot is a midpoint
    known = np.vstack([np.ones(_KNOTS), expit(-logits).reshape(-1, _KNOTS) + 1e-12])
    prior = np.append(_NOTHING_NOVEL, np.full(len(known) - 1, (1 - _NOTHING_NOVEL) / (len(known) - 1)))
    likelihood = np.log(known) @ labels - np.log(known @ rows) * labels.sum()
    chances = 1 - softmax(np.log(prior) + likelihood) @ known

    share = np.asarray(np.average(chances, weights=rows))
    unlabelled = 1 - min(1, weights[label_weights > 0].sum() / ((1 - share) * weights.sum()))  # of the known rows
    undercount = unlabelled * np.log(np.interp(classes, _MANY_CLASSES, _UNDERCOUNT))
    return knots, expit(log_odds(share) + _SHARPEN * (log_odds(chances) - log_odds(share)) + undercount)
