"""Set the review threshold from rows whose answers are known to be right or wrong.

1. Fit a logistic curve from the model's probability to being right (Platt scaling). A few hundred rows leave the curve
   uncertain, so keep a posterior over a grid of curves, with a prior that the model is calibrated already.
2. Rank the rows that arrive by confidence, and pass the longest run from the top that probably keeps the promise.

This passes more rows than a binomial bound would, since every measured row informs the curve, wherever it ranks.
"""

from dataclasses import dataclass, replace

import numpy as np

from textgraph.core.checks import FEWEST_CHECKS
from textgraph.core.linalg import softmax
from textgraph.models.metrics import effective_rows
from textgraph.models.review import PRECISION, ReviewPolicy, Signals, log_odds, platt

# The prior is Student's t, on the slope's log and on the curve's height at the pivot, in log odds. It is narrow, since
# the model is usually calibrated, and its tails are heavy, since in a new kind of text it may be far from that.
_SLOPE_SCALE, _HEIGHT_SCALE, _DEGREES_OF_FREEDOM, _PIVOT = 0.2, 0.4, 3, 1.5
_GRID = np.linspace(-8, 8, 81)  # in those scales
_CHANCE_STEP = 0.1  # in log odds; measured rows are pooled at this spacing
_EXTREME_CHANCE = 1e-4  # nearer to 0 or 1 than this, one mislabelled row would bend the whole curve
_RANKED_ROWS = 1_000  # that stand for all those which arrive
_WIDEST_SHORTFALL = 0.2  # no row passes whose own confidence is further below the promise, however sure the others are


@dataclass(frozen=True)
class Caution:
    certainty: float  # the posterior chance with which the promise must hold
    allowed_errors: float  # the share of the promise's errors that the measured rows may account for
    fewest_rows: int  # with fewer measured, nothing passes


def checked(singletons: float = 0.0, precision: float = PRECISION) -> Caution:
    """For random checks. Little certainty is needed, since they are scored by folds that are weaker than the model.

    `singletons` is the share of them that are their class's only label. About as many new rows are of classes that
    nobody has met (Good and Turing), and too few checks show where those rank, so half are presumed to pass.
    """
    return Caution(0.55, max(0.5, 1 - singletons / 2 / (1 - precision)), FEWEST_CHECKS)


def unchecked(uncovered: float = 0.0, has_encoder: bool = False) -> Caution:
    """For labels that may be no fair sample. The more of the corpus they leave uncovered, the more goes unnoticed.

    Without an encoder, few labels leave a model less sure of new rows than of held-out ones, which is a margin of
    safety. A model with an encoder has no such margin, so it needs more certainty.
    """
    return Caution(0.9 if has_encoder else 0.75, 0.9 * (1 - uncovered), 40)


@dataclass
class Outcomes:
    """Rows that were scored by a model which had not seen their labels."""

    chance: np.ndarray
    right: np.ndarray  # from 0 to 1
    weight: np.ndarray


@dataclass
class Arrivals:
    """Rows like those that the model will be asked about."""

    signals: Signals
    weight: np.ndarray


@dataclass
class Curves:
    """A posterior over Platt curves."""

    slopes: np.ndarray
    shifts: np.ndarray
    posterior: np.ndarray

    @classmethod
    def fit(cls, outcomes: Outcomes) -> "Curves":
        slope_z, height_z = (axis.ravel() for axis in np.meshgrid(_GRID, _GRID))
        slopes = np.exp(_SLOPE_SCALE * slope_z)
        shifts = _HEIGHT_SCALE * height_z + (1 - slopes) * _PIVOT
        odds = log_odds(outcomes.chance.clip(_EXTREME_CHANCE, 1 - _EXTREME_CHANCE))
        steps, pooled = np.unique((odds / _CHANCE_STEP).round(), return_inverse=True)
        right, wrong = (np.bincount(pooled, outcomes.weight * part) for part in (outcomes.right, 1 - outcomes.right))
        curves = np.outer(slopes, steps * _CHANCE_STEP) + shifts[:, None]
        log_likelihood = -np.logaddexp(0, -curves) @ right - np.logaddexp(0, curves) @ wrong
        log_prior = -(_DEGREES_OF_FREEDOM + 2) / 2 * np.log1p((slope_z**2 + height_z**2) / _DEGREES_OF_FREEDOM)
        scores = log_likelihood + log_prior
        posterior = softmax((scores - scores.max())[None])[0]
        likely = posterior > 1e-3 * posterior.max()
        return cls(slopes[likely], shifts[likely], posterior[likely] / posterior[likely].sum())

    def precisions(self, policy: ReviewPolicy, ranked: Signals) -> np.ndarray:
        """Curves x rows: the share right among the rows down to each one."""
        right = platt(ranked.chance, self.slopes[:, None], self.shifts[:, None])
        right *= 1 - ranked.novelty * policy.novel_is_wrong
        return np.asarray(right.cumsum(1) / np.arange(1, right.shape[1] + 1))


def fit_policy(base: ReviewPolicy, outcomes: Outcomes, arrivals: Arrivals, caution: Caution) -> ReviewPolicy:
    """Give `base` its curve and its threshold. With too few outcomes it passes nothing."""
    if len(outcomes.right) < caution.fewest_rows:
        return replace(base, threshold=np.inf)
    curves = Curves.fit(outcomes)
    slope, shift = (float(curves.posterior @ values) for values in (curves.slopes, curves.shifts))
    policy = replace(base, threshold=np.inf, slope=slope, shift=shift)
    ranked, least = _ranked(policy, arrivals), policy.precision - _WIDEST_SHORTFALL
    confidence, needed = policy.confidence(ranked), 1 - (1 - policy.precision) * caution.allowed_errors
    holds = curves.posterior @ (curves.precisions(policy, ranked) >= needed) >= caution.certainty
    passing = np.flatnonzero(holds & (confidence >= least))
    if not len(passing):
        return policy
    # If every row above the least confidence passes, a new row may too, though none here fell so low.
    is_every_row = passing[-1] + 1 == (confidence >= least).sum()
    return replace(policy, threshold=least if is_every_row else float(confidence[passing[-1]]))


def precision_range(policy: ReviewPolicy, outcomes: Outcomes, arrivals: Arrivals) -> tuple[float, float]:
    """A 90% credible interval for the share right among the rows that pass, of which there must be some."""
    curves, ranked = Curves.fit(outcomes), _ranked(policy, arrivals)
    shares = curves.precisions(policy, ranked)[
        :, max(1, int((policy.confidence(ranked) >= policy.threshold).sum())) - 1
    ]
    low, high = np.quantile(shares, [0.05, 0.95], weights=curves.posterior, method="inverted_cdf")
    return float(low), float(high)


def equalised(weight: np.ndarray) -> np.ndarray:
    """Scale unequal weights to sum to the number of equal rows that would measure as well."""
    return weight * effective_rows(weight) / weight.sum() if weight.any() else weight


def _ranked(policy: ReviewPolicy, arrivals: Arrivals) -> Signals:
    """Equally weighted rows that stand for the eligible arrivals, the most confident first."""
    eligible = np.flatnonzero(policy.is_eligible(arrivals.signals) & (arrivals.weight > 0))
    order = eligible[np.argsort(-policy.confidence(arrivals.signals)[eligible], kind="stable")]
    totals = np.cumsum(arrivals.weight[order])
    places = (np.arange(_RANKED_ROWS) + 0.5) / _RANKED_ROWS
    return arrivals.signals.take(order[np.searchsorted(totals, places * totals[-1])] if len(order) else order)
