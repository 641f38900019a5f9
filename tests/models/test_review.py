"""The threshold, on rows whose true chances are known."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from textgraph.models.calibration import calibrate
from textgraph.models.metrics import margin_of_error
from textgraph.models.review import ReviewPolicy, Signals
from textgraph.models.threshold import Arrivals, Outcomes, checked, fit_policy, precision_range, unchecked


def arriving(count, seed, novel=0.0, slope=1.0, shift=0.0):
    """Some rows' signals, whether each is of a known class, and whether its answer is right."""
    random = np.random.default_rng(seed)
    chance, novelty = random.beta(4, 0.7, count).clip(0, 0.9999), novel * random.beta(0.3, 1, count)
    known = random.random(count) > novelty
    right = known & (random.random(count) < expit(slope * logit(chance) + shift))
    return Signals(chance, novelty, np.ones(count), np.zeros(count, bool)), known, right


def measured(count, seed, **truth):
    signals, known, right = arriving(count, seed, **truth)
    outcomes = Outcomes(signals.chance[known], 1.0 * right[known], np.ones(known.sum()))
    return outcomes, Arrivals(arriving(2_000, 99, **truth)[0], np.ones(2_000))


def policy_from(count, seed, caution=None, precision=0.95, **truth):
    return fit_policy(ReviewPolicy(np.inf, 0.25, precision), *measured(count, seed, **truth), caution or checked())


def share_right(policy, **truth):
    signals, _, right = arriving(50_000, 1_000, **truth)
    return right[passed].mean() if (passed := policy.passes(signals)).any() else 1


@pytest.mark.parametrize(("novel", "precision"), [(0, 0.95), (0.9, 0.95), (0, 0.98), (0.9, 0.85)])
def test_rows_that_pass_keep_the_promise_though_only_known_rows_were_held_out(novel, precision):
    policy = policy_from(5_000, 0, unchecked(), precision, novel=novel)
    assert precision - 0.003 < share_right(policy, novel=novel) < precision + 0.06


def test_with_many_rows_the_curve_is_logistic_regressions():
    outcomes, arrivals = measured(20_000, 0, slope=0.6, shift=-0.3)
    policy = fit_policy(ReviewPolicy(np.inf, 0.25), outcomes, arrivals, checked())
    oracle = LogisticRegression(C=1e6).fit(logit(outcomes.chance)[:, None], outcomes.right)
    assert (policy.slope, policy.shift) == pytest.approx((oracle.coef_[0, 0], oracle.intercept_[0]), abs=0.05)


@pytest.mark.parametrize(
    "truth", [{}, {"slope": 0.7, "shift": -0.2}, {"shift": 1.0}], ids=["true", "too sure", "modest"]
)
def test_two_hundred_checks_keep_the_promise_and_their_interval_covers_it(truth):
    shares, ranges = np.zeros(30), np.zeros((30, 2))
    for seed in range(30):
        outcomes, arrivals = measured(200, seed, **truth)
        # As in training, the model's temperature is fitted to the checks first.
        logits = np.column_stack([logit(outcomes.chance), 0 * outcomes.chance])
        scale = calibrate(
            logits, np.column_stack([outcomes.right, 1 - outcomes.right]) > 0, outcomes.weight, False
        ).scale
        later, _, right = arriving(50_000, 1_000, **truth)
        for rows in outcomes, arrivals.signals, later:
            rows.chance = expit(scale * logit(rows.chance))
        policy = fit_policy(ReviewPolicy(np.inf, 0.25), outcomes, arrivals, checked())
        shares[seed], ranges[seed] = right[policy.passes(later)].mean(), precision_range(policy, outcomes, arrivals)
    assert 0.94 < shares.mean() < 0.98 and (shares < 0.93).mean() <= 0.2  # real folds add a margin that these lack
    assert ((ranges[:, 0] < shares) & (shares < ranges[:, 1])).mean() > 0.7


def test_fewer_labels_or_unfair_ones_raise_the_threshold():
    few, many, fair = (
        np.mean([policy_from(count, seed, caution).threshold for seed in range(10)])
        for count, caution in [(60, unchecked()), (3_000, unchecked()), (3_000, checked())]
    )
    assert few > many > fair and policy_from(15, 0).threshold > 1


def test_checks_that_meet_many_classes_only_once_raise_the_threshold():
    assert policy_from(200, 0, checked(singletons=0.03)).threshold > policy_from(200, 0).threshold


def test_a_doubtful_row_does_not_pass_on_the_strength_of_sure_ones():
    chance = np.repeat([0.9999, 0.5], [980, 20])
    signals = Signals(chance, 0 * chance, 1 + 0 * chance, chance < 0)
    outcomes, weight = Outcomes(chance, chance, np.ones(1_000)), np.ones(1_000)
    policy = fit_policy(ReviewPolicy(np.inf, 0.25), outcomes, Arrivals(signals, weight), checked())
    assert policy.passes(signals).tolist() == (chance > 0.5).tolist()
    assert policy.passes(replace(signals, chance=chance * 0 + 0.9)).all()


def test_the_margin_covers_the_true_accuracy():
    for truth in 0.6, 0.9, 0.99:
        measured = np.random.default_rng(0).binomial(60, truth, 500) / 0.6
        assert np.mean([abs(value - 100 * truth) <= margin_of_error(value, 60) for value in measured]) > 0.92
