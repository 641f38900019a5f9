"""Scores of predicted label sets against true ones. Both are bool arrays, rows x classes."""

from dataclasses import dataclass

import numpy as np

from textgraph.core.linalg import softmax

_SINKHORN_STEPS = 30
_UNFAIR_SAMPLE = 0.09  # of the error rate: a standard deviation that more held-out rows would not shrink


@dataclass
class Scores:
    """In percent. `macro_f1` is the mean over the classes that some row has."""

    accuracy: float  # of the whole label set
    micro_f1: float
    macro_f1: float
    precision: np.ndarray  # for each class
    recall: np.ndarray
    f1: np.ndarray
    support: np.ndarray


def score(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None = None) -> Scores:
    weights = np.ones(len(truth)) if weights is None else weights
    hits, true, claimed = (weights @ rows for rows in (truth & predicted, truth, predicted))
    f1 = _percent(2 * hits, true + claimed)
    return Scores(
        float(_percent(weights @ (truth == predicted).all(1), weights.sum())),
        float(_percent(2 * hits.sum(), true.sum() + claimed.sum())),
        float(f1[true > 0].mean()) if true.any() else 0.0,
        _percent(hits, claimed),
        _percent(hits, true),
        f1,
        truth.sum(0),
    )


def effective_rows(sample_weight: np.ndarray) -> float:
    """Kish's: the number of equal rows that would measure as well."""
    return float(sample_weight.sum() ** 2 / (sample_weight @ sample_weight))


def sampling_margin(accuracy: float, rows: float) -> float:
    """Half of a 95% interval for a random sample (Agresti and Coull). It and the accuracy are in points."""
    error = _smoothed_error(accuracy, rows)
    return 196 * float(np.sqrt(error * (1 - error) / (rows + 4)))


def margin_of_error(accuracy: float, rows: float) -> float:
    """The same, widened: folds learn from fewer labels than the model, and labelled rows are seldom a fair sample."""
    return float(np.hypot(sampling_margin(accuracy, rows), 196 * _UNFAIR_SAMPLE * _smoothed_error(accuracy, rows)))


def _smoothed_error(accuracy: float, rows: float) -> float:
    return 1 - (rows * accuracy / 100 + 2) / (rows + 4)


def decide(logits: np.ndarray, multi: bool) -> np.ndarray:
    """Each row's best class and, with several labels a row, every other that is more likely than not."""
    best = np.arange(logits.shape[1]) == logits.argmax(1)[:, None]
    return best | (logits > 0) if multi else best


def _percent(part: np.ndarray, whole: np.ndarray | float) -> np.ndarray:
    return 100 * part / np.maximum(whole, 1e-12)


def class_weights(targets: np.ndarray, class_prior: np.ndarray) -> np.ndarray:
    """Weights, with mean 1, under which these rows' classes follow a class prior."""
    weights = targets @ (class_prior / np.maximum(targets.sum(0), 1))
    return weights * len(weights) / max(weights.sum(), 1e-12)


def aligned(logits: np.ndarray, class_prior: np.ndarray) -> np.ndarray:
    """Distribution alignment: shift each class's logits until the mean probabilities are the prior (Sinkhorn)."""
    chances = softmax(logits) + np.float32(1e-9)
    factors = np.ones(len(class_prior), np.float32)
    for _ in range(_SINKHORN_STEPS):
        factors = (class_prior * len(chances) / ((1 / (chances @ factors)) @ chances)).astype(np.float32)
    chances *= factors
    return chances / chances.sum(1, keepdims=True)
