"""What checking the least confident rows buys: the accuracy of the rest."""

from dataclasses import dataclass, replace

import numpy as np

from textgraph.models.calibration import Decisions, calibrate
from textgraph.models.metrics import score
from textgraph.pipeline.held_out import HeldOut
from textgraph.pipeline.model import Model

_REVIEWED_SHARES = np.arange(91) / 100
_FEWEST_LEFT = 30  # the accuracy of fewer rows is luck


@dataclass
class Point:
    """In percent."""

    reviewed: float
    accuracy: float  # of the rows that are not reviewed


@dataclass
class Review:
    model: list[Point]
    baseline: list[Point]
    threshold: float
    chosen: Point | None  # at the model's own threshold, if any row passes it
    target: float
    accepted: float  # the share of all rows that `train` says could pass unchecked


def review_curves(model: Model) -> Review | None:
    """None where `train` trusts no answer: a curve would show an accuracy that it declines to promise."""
    if model.review.accepted is None:
        return None
    held_out, threshold = HeldOut.of(model, as_measured=True), model.review.threshold
    truth, weight = held_out.truth, held_out.weight
    # The baseline gets a calibration of its own, or its confidences would be ranked at a disadvantage.
    baseline = calibrate(held_out.baseline_logits, truth, weight, model.calibration.multi)(held_out.baseline_logits)
    passes = held_out.decisions.confidence.max() >= threshold
    return Review(
        _curve(held_out.decisions, truth, weight),
        _curve(replace(baseline, chosen=held_out.baseline), truth, weight),
        min(threshold, 1),
        _point(held_out.decisions, truth, weight, threshold) if passes else None,
        100 * model.review.precision,
        100 * model.review.accepted,
    )


def _curve(decisions: Decisions, truth: np.ndarray, weights: np.ndarray) -> list[Point]:
    thresholds = np.quantile(decisions.confidence, _REVIEWED_SHARES, weights=weights, method="inverted_cdf")
    measurable = (each for each in np.unique(thresholds) if (decisions.confidence >= each).sum() >= _FEWEST_LEFT)
    return [_point(decisions, truth, weights, threshold) for threshold in measurable]


def _point(decisions: Decisions, truth: np.ndarray, weights: np.ndarray, threshold: float) -> Point:
    passed = decisions.confidence >= threshold
    reviewed = 100 * float(weights[~passed].sum() / weights.sum())
    return Point(reviewed, score(truth[passed], decisions.chosen[passed], weights[passed]).accuracy)
