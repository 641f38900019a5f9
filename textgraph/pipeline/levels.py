"""`safe_label`: where a whole path can't pass unchecked, the longest start of it that can."""

import numpy as np

from textgraph.core.labels import LabelSpace
from textgraph.core.linalg import row_dots
from textgraph.models.calibration import Decisions
from textgraph.models.review import ReviewPolicy, Trial, fit_review
from textgraph.models.tree import levels_of


def at_level(decisions: Decisions, under: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's chosen node, and its chance: that of all the classes under it."""
    nodes = under.argmax(1)[decisions.chosen.argmax(1)]
    return nodes, row_dots(decisions.probabilities, under.T)[np.arange(len(nodes)), nodes].clip(0, 1)


def fit_levels(
    space: LabelSpace,
    decisions: Decisions,
    truth: np.ndarray,
    trial: Trial,
    whole: ReviewPolicy,
    familiarity: np.ndarray,
) -> dict[str, ReviewPolicy]:
    """A policy for each depth, deepest first. Each keeps the promise on the rows that the ones before have left."""
    left = whole.confidence(trial.among_classes, trial.novelty, trial.familiarity) < whole.threshold
    policies = {}
    for depth, (_, under) in reversed(list(enumerate(levels_of(space), 1))):
        nodes, chances = at_level(decisions, under)
        right = nodes == (truth @ under).argmax(1)
        rest = Trial(
            *(values[left] for values in (chances, right, trial.novelty, trial.familiarity, trial.sample_weight))
        )
        policies[str(depth)] = policy = fit_review(rest, familiarity, 0, whole.precision)
        left &= policy.confidence(chances, trial.novelty, trial.familiarity) < policy.threshold
    return policies


def backed_off(
    levels: list[tuple[list[str], np.ndarray]],
    policies: dict[str, ReviewPolicy],
    decisions: Decisions,
    novelty: np.ndarray,
    familiarity: np.ndarray,
) -> np.ndarray:
    """Each row's deepest ancestor that is sure enough, or "". `levels` is from `levels_of`."""
    safe = np.full(len(novelty), "", object)
    for depth, (names, under) in enumerate(levels, 1):
        if policy := policies.get(str(depth)):
            nodes, chances = at_level(decisions, under)
            sure = (policy.confidence(chances, novelty, familiarity) >= policy.threshold) & (
                familiarity >= policy.least_familiar
            )
            safe[sure] = np.array(names, object)[nodes[sure]]
    return safe
