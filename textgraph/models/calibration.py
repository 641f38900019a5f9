"""Turn logits into a decision and the chance that it is right, as measured on held-out rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from textgraph.core.linalg import probabilities, row_dots
from textgraph.models.metrics import decide

_UNMEASURED_SCALE = 0.5  # with nothing held out, better too modest than too sure
_RARE = 0.2  # of an even share
_MOSTLY_MISSED = 0.5


@dataclass
class Decisions:
    probabilities: np.ndarray  # rows x classes
    chosen: np.ndarray  # bool, rows x classes
    confidence: np.ndarray  # the chance that a row's whole choice is right

    def at_level(self, under: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's chosen node, given classes x a level's nodes, and its chance: that of all the classes under it."""
        nodes = under.argmax(1)[self.chosen.argmax(1)]
        return nodes, row_dots(self.probabilities, under.T)[np.arange(len(nodes)), nodes].clip(0, 1)


@dataclass
class Calibration:
    multi: bool
    scale: float = 1.0  # of the logits
    shift: float = 0.0
    whole: tuple[float, ...] = (1.0, 1.0, 0.0)  # a beta calibration of a label set, whose labels aren't independent
    offsets: np.ndarray | None = None  # added to the logits for the choice alone, in favour of rare classes
    branches: np.ndarray | None = None  # in a tree, classes x top classes; the likeliest of those is chosen first

    def __call__(self, logits: np.ndarray) -> Decisions:
        logits = logits.astype(np.float64) * self.scale + self.shift
        chances = probabilities(logits, self.multi)
        logits = logits if self.offsets is None else logits + self.offsets
        if self.branches is not None:
            best = row_dots(probabilities(logits, False), self.branches.T).argmax(1)
            logits = np.where(self.branches.T[best], logits, -np.inf)
        chosen = decide(logits, self.multi)
        if not self.multi:
            return Decisions(chances, chosen, chances[chosen])
        whole = np.where(chosen, chances, 1 - chances).prod(1).clip(1e-9, 1 - 1e-9)
        odds = self.whole[0] * np.log(whole) - self.whole[1] * np.log(1 - whole) + self.whole[2]
        return Decisions(chances, chosen, probabilities(odds, True))


def calibrate(logits: np.ndarray, truth: np.ndarray, weights: np.ndarray, multi: bool) -> Calibration:
    """Unless `multi`, a row of `truth` marks every class that would be right: all those under a label in a tree."""
    if not len(logits):
        return Calibration(multi, _UNMEASURED_SCALE)

    is_exact = truth.sum(1) == 1

    def of_classes(calibration: Calibration) -> float:
        chances = calibration(logits).probabilities
        return (
            _log_loss(chances, truth, weights[:, None]) if multi else _log_loss((chances * truth).sum(1), True, weights)
        )

    def of_choices(calibration: Calibration) -> float:
        decisions = calibration(logits)
        if multi:
            return _log_loss(decisions.confidence, (decisions.chosen == truth).all(1), weights)
        return _log_loss(decisions.confidence, (decisions.chosen & truth).any(1), weights * is_exact)

    if multi:
        labelwise = _tuned(lambda x: Calibration(multi, np.exp(x[0]), x[1]), 2, of_classes)
        return _tuned(lambda x: replace(labelwise, whole=(np.exp(x[0]), np.exp(x[1]), x[2])), 3, of_choices)
    fitted = _tuned(lambda x: Calibration(multi, np.exp(x[0])), 1, lambda at: 0.2 * of_classes(at) + of_choices(at))
    if not (weights * is_exact).any():
        return fitted
    return replace(fitted, offsets=_rare_offsets(fitted.scale * logits, truth, weights * is_exact))


def _rare_offsets(logits: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A rare class is seldom the likeliest, even of its own rows. Raise it until it is chosen as often as it occurs."""
    shares, chosen = (np.average(rows, 0, weights) for rows in (truth, decide(logits, multi=False)))
    offsets = np.zeros(len(shares))
    for rare in np.flatnonzero((shares > 0) & (shares < _RARE / len(shares)) & (chosen < _MOSTLY_MISSED * shares)):
        offsets[rare] = np.quantile(
            logits.max(1) - logits[:, rare], shares[rare], weights=weights, method="inverted_cdf"
        )
    return offsets


def _log_loss(chances: np.ndarray, happened: np.ndarray | bool, weights: np.ndarray) -> float:
    return -float((weights * np.log(np.where(happened, chances, 1 - chances) + 1e-12)).sum())


def _tuned(at: Callable[[np.ndarray], Calibration], size: int, loss: Callable[[Calibration], float]) -> Calibration:
    """Fit a few numbers, under a weak pull towards zeros, which change nothing."""
    from scipy.optimize import minimize

    found = minimize(lambda x: loss(at(x)) + 2 * x @ x, np.zeros(size), method="L-BFGS-B", bounds=[(-4, 4)] * size)
    return at(found.x)
