"""Turn logits into a decision and the chance that it is right, as measured on held-out rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from textgraph.core.linalg import probabilities
from textgraph.models.metrics import decide

PRECISION = 0.95
_USUAL_THRESHOLD = 0.8  # where too few held-out rows say otherwise
_FEWEST_HELD_OUT, _FEWEST_ACCEPTED = 200, 60


@dataclass
class Decisions:
    probabilities: np.ndarray  # rows x classes
    chosen: np.ndarray  # bool, rows x classes
    confidence: np.ndarray  # the chance that a row's whole choice is right


@dataclass
class Calibration:
    multi: bool
    scale: float = 1.0  # of the logits
    shift: float = 0.0
    whole: tuple[float, ...] = (1.0, 1.0, 0.0)  # a beta calibration of a label set, whose labels aren't independent
    threshold: float = _USUAL_THRESHOLD  # a less confident row goes to review
    accepted: float | None = None  # the share of rows that pass unchecked at PRECISION, if there are labels to say

    def __call__(self, logits: np.ndarray) -> Decisions:
        logits = logits.astype(np.float64) * self.scale + self.shift
        chances, chosen = probabilities(logits, self.multi), decide(logits, self.multi)
        if not self.multi:
            return Decisions(chances, chosen, chances.max(1))
        whole = np.where(chosen, chances, 1 - chances).prod(1).clip(1e-9, 1 - 1e-9)
        odds = self.whole[0] * np.log(whole) - self.whole[1] * np.log(1 - whole) + self.whole[2]
        return Decisions(chances, chosen, probabilities(odds, True))


def calibrate(logits: np.ndarray, truth: np.ndarray, weights: np.ndarray, multi: bool) -> Calibration:
    if not len(logits):
        return Calibration(multi)

    def of_classes(calibration: Calibration) -> float:
        chances = calibration(logits).probabilities
        return _surprise(chances, truth, weights[:, None]) if multi else _surprise(chances[truth], True, weights)

    def of_choices(calibration: Calibration) -> float:
        decisions = calibration(logits)
        return _surprise(decisions.confidence, (decisions.chosen == truth).all(1), weights)

    if multi:
        labelwise = _tuned(lambda x: Calibration(multi, np.exp(x[0]), x[1]), 2, of_classes)
        fitted = _tuned(lambda x: replace(labelwise, whole=(np.exp(x[0]), np.exp(x[1]), x[2])), 3, of_choices)
    else:
        fitted = _tuned(
            lambda x: Calibration(multi, np.exp(x[0])), 1, lambda tried: 0.2 * of_classes(tried) + of_choices(tried)
        )
    decisions = fitted(logits)
    return _with_threshold(fitted, decisions.confidence, (decisions.chosen == truth).all(1), weights)


def _surprise(chances: np.ndarray, happened: np.ndarray | bool, weights: np.ndarray) -> float:
    return -float((weights * np.log(np.where(happened, chances, 1 - chances) + 1e-12)).sum())


def _tuned(at: Callable[[np.ndarray], Calibration], size: int, loss: Callable[[Calibration], float]) -> Calibration:
    """Fit a few numbers, under a weak pull towards zeros, which change nothing."""
    from scipy.optimize import minimize

    found = minimize(lambda x: loss(at(x)) + 2 * x @ x, np.zeros(size), method="L-BFGS-B", bounds=[(-4, 4)] * size)
    return at(found.x)


def _with_threshold(fitted: Calibration, confidence: np.ndarray, right: np.ndarray, weights: np.ndarray) -> Calibration:
    if len(right) < _FEWEST_HELD_OUT:
        return fitted
    order = np.argsort(-confidence, kind="stable")
    passed = np.cumsum(weights[order])
    precise = np.cumsum((weights * right)[order]) >= PRECISION * passed
    reachable = np.flatnonzero(precise & (confidence[order] >= 0.5))
    if not len(reachable) or reachable[-1] + 1 < _FEWEST_ACCEPTED:
        return replace(fitted, threshold=PRECISION)
    last = reachable[-1]
    threshold = 0.5 if last + 1 == (confidence >= 0.5).sum() else float(confidence[order[last]])
    return replace(fitted, threshold=threshold, accepted=float(passed[last] / passed[-1]))
