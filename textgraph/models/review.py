"""Which rows a person should look at, so that the others are as often right as was promised."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textgraph.models.metrics import effective_rows

PRECISION = 0.95
NO_EVIDENCE = "no evidence: none of its words is known"
UNLIKE = "unlike the corpus"
NEW_CLASS = "may be of a class that has no labels"
UNCERTAIN = "uncertain"
_UNFAMILIAR_SHARE, _LEAST_FAMILIAR = 0.01, 0.25  # of the corpus's own rows; of a text's words
# Some texts are of classes that the corpus lacks altogether. They add to the odds of a wrong answer, and by more the
# less of a text is known: a factor at the usual familiarity, and its growth for each standard deviation below that.
_UNSEEN_ODDS, _UNSEEN_GROWTH, _UNSEEN_RANGE = 0.15, 1.3, (-1, 3)
_LEAST_SPREAD = 0.03
# The threshold is never further below the promise than this. Uncovered rows gather among the middling answers, so it
# narrows as their share grows.
_SLACKS, _SLACK_SHARES = (0.25, 0.08), (0.02, 0.1)
_FEWEST_PASSING = 10  # held-out rows; fewer show nothing
_TRUSTED_ROWS = 500  # with this many held out, how often they were right counts as much as their calibrated chances
_FEWEST_HELD_OUT, _CAUTION_DECAY = 30, 1.5  # at this many no error is allowed; the allowance returns with this power


@dataclass
class ReviewPolicy:
    threshold: float  # a less confident row goes to review
    least_familiar: float  # a text below this is unlike the corpus
    precision: float = PRECISION
    accepted: float | None = None  # the share of rows that pass unchecked, if there are labels enough to say
    usual_familiarity: tuple[float, float] = (1.0, 1.0)  # the corpus's mean and standard deviation
    unseen_odds: float = _UNSEEN_ODDS

    def confidence(self, among_classes: np.ndarray, novelty: np.ndarray, familiarity: np.ndarray) -> np.ndarray:
        """The chance that a row is of a known class, and that its label is the right one among those."""
        mean, spread = self.usual_familiarity
        unseen = self.unseen_odds * np.exp(_UNSEEN_GROWTH * ((mean - familiarity) / spread).clip(*_UNSEEN_RANGE))
        return (1 - novelty) * among_classes / (1 + (1 - among_classes) * unseen)

    def reasons(
        self, evidence: np.ndarray, confidence: np.ndarray, novelty: np.ndarray, familiarity: np.ndarray
    ) -> list[str]:
        doubted = confidence < self.threshold
        faults = [~evidence, familiarity < self.least_familiar, doubted & (novelty >= 0.5), doubted]
        return list(np.array(["", NO_EVIDENCE, UNLIKE, NEW_CLASS, UNCERTAIN], object)[np.select(faults, [1, 2, 3, 4])])


@dataclass
class Trial:
    """The held-out rows. All are of known classes, so a row with novelty q stands for 1 / (1 - q) that arrive."""

    among_classes: np.ndarray
    right: np.ndarray
    novelty: np.ndarray
    familiarity: np.ndarray
    sample_weight: np.ndarray


def familiarity_norms(corpus: np.ndarray) -> dict[str, Any]:
    """The fields of a policy that come from how familiar the corpus's own rows are."""
    return {
        "least_familiar": max(float(np.quantile(corpus, _UNFAMILIAR_SHARE)), _LEAST_FAMILIAR),
        "usual_familiarity": (float(corpus.mean()), max(float(corpus.std()), _LEAST_SPREAD)),
    }


def fit_review(trial: Trial, familiarity: np.ndarray, uncovered: float, precision: float) -> ReviewPolicy:
    """Set the lowest threshold that keeps the promise. `familiarity` and the `uncovered` share are the corpus's."""
    policy = ReviewPolicy(np.inf, precision=precision, **familiarity_norms(familiarity))  # which passes nothing
    if len(trial.right) <= _FEWEST_HELD_OUT:  # nothing shows that any confidence can be trusted
        return policy
    rows = effective_rows(trial.sample_weight)
    needed = precision + (1 - precision) * (_FEWEST_HELD_OUT / len(trial.right)) ** _CAUTION_DECAY
    confidence = policy.confidence(trial.among_classes, trial.novelty, trial.familiarity)
    order = np.argsort(-confidence, kind="stable")
    # A few rows' luck would make the threshold swing, so with few their calibrated chances stand in for it.
    luck = rows / (rows + _TRUSTED_ROWS) * (trial.right - trial.among_classes) * (1 - trial.novelty)
    arriving = (trial.sample_weight / np.maximum(1 - trial.novelty, 1e-3))[order]
    kept = np.cumsum(arriving * (confidence + luck)[order]) >= needed * np.cumsum(arriving)
    least = precision - float(np.interp(uncovered, _SLACK_SHARES, _SLACKS))
    count = np.flatnonzero(kept & (confidence[order] >= least)).max(initial=-1) + 1
    if count < _FEWEST_PASSING:
        return policy
    threshold = least if count == (confidence >= least).sum() else confidence[order[count - 1]]
    accepted = (1 - uncovered) * arriving[:count].sum() / trial.sample_weight.sum()
    return replace(policy, threshold=float(threshold), accepted=min(float(accepted), 1 - _UNFAMILIAR_SHARE))
