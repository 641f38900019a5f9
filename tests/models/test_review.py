import numpy as np
import pytest

from textgraph.models.metrics import margin_of_error
from textgraph.models.review import Trial, fit_review

FAMILIAR = np.full(100, 0.9)


def arriving(count, seed, novel=0.0):
    """Rows whose chances are true: of being right among the classes, and of being in none."""
    random = np.random.default_rng(seed)
    among, novelty = random.beta(4, 0.7, count), novel * random.beta(0.3, 1, count)
    known = random.random(count) > novelty
    return among, novelty, known, known & (random.random(count) < among)


def policy_from(count, seed, novel=0.0, precision=0.95):
    among, novelty, known, right = arriving(count, seed, novel)
    trial = Trial(among[known], right[known], novelty[known], np.full(known.sum(), 0.9), np.ones(known.sum()))
    return fit_review(trial, FAMILIAR, novelty.mean(), precision, unlabelled=0)


@pytest.mark.parametrize(("novel", "precision"), [(0, 0.95), (0.9, 0.95), (0, 0.98), (0.9, 0.85)])
def test_rows_that_pass_keep_the_promise_though_only_known_rows_were_held_out(novel, precision):
    policy, (among, novelty, _, right) = policy_from(5_000, 0, novel, precision), arriving(50_000, 1, novel)
    passed = policy.confidence(among, novelty, np.full(len(among), 0.9)) >= policy.threshold
    assert precision - 0.003 < right[passed].mean() < precision + 0.025
    assert passed.mean() == pytest.approx(policy.accepted, abs=0.03)


def test_the_threshold_is_steady_and_higher_with_fewer_labels():
    few, many = (np.array([policy_from(count, seed).threshold for seed in range(30)]) for count in (60, 3_000))
    assert few.std() < 0.06 and few.mean() > many.mean() and policy_from(15, 0).threshold > 1


def test_the_margin_covers_the_true_accuracy():
    for truth in 0.6, 0.9, 0.99:
        measured = np.random.default_rng(0).binomial(60, truth, 500) / 0.6
        assert np.mean([abs(value - 100 * truth) <= margin_of_error(value, 60) for value in measured]) > 0.92
