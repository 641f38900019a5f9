import numpy as np
import pytest
from scipy.special import expit, softmax

from textgraph.models.calibration import calibrate
from textgraph.models.dgat.class_prior import estimate_prior
from textgraph.models.metrics import aligned


def drawn(count, seed, multi):
    """Logits three times too sharp, and labels drawn from the true ones."""
    random = np.random.default_rng(seed)
    logits = 3 * random.normal(size=(count, 4))
    if multi:
        return 3 * logits, random.random((count, 4)) < expit(logits)
    return 3 * logits, random.multinomial(1, softmax(logits, 1)).astype(bool)


@pytest.mark.parametrize("multi", [False, True])
def test_confidence_matches_accuracy_on_new_rows(multi):
    calibration = calibrate(*drawn(4000, 0, multi), np.ones(4000), multi)
    logits, truth = drawn(20_000, 1, multi)
    said = calibration(logits)
    right = (said.chosen == truth).all(1)
    for rows in np.array_split(np.argsort(said.confidence), 5):
        assert said.confidence[rows].mean() == pytest.approx(right[rows].mean(), abs=0.035)


def test_a_rare_class_is_chosen_as_often_as_it_occurs():
    def rows(seed):
        random = np.random.default_rng(seed)
        rare = random.random(20_000) < 0.01
        log_odds = 2 * (2 * rare + random.normal(size=len(rare))) - 2 + np.log(1 / 99)  # Bayes' own
        return np.column_stack([0 * log_odds, log_odds]), np.column_stack([~rare, rare])

    logits, truth = rows(1)
    decisions = calibrate(*rows(0), np.ones(20_000), False)(logits)
    found = decisions.chosen[:, 1]
    assert (logits[truth[:, 1], 1] > 0).mean() < 0.15 < 0.25 < found[truth[:, 1]].mean()
    assert found.mean() == pytest.approx(0.01, abs=0.003)
    assert decisions.confidence[found].mean() == pytest.approx(truth[found, 1].mean(), abs=0.08)


@pytest.mark.parametrize("shares", [[0.25] * 4, [0.6, 0.25, 0.1, 0.05]])
def test_class_shares_are_recovered_from_balanced_labels(shares):
    random = np.random.default_rng(0)
    held_out, corpus = np.eye(4)[np.arange(80) % 4], np.eye(4)[random.choice(4, 5000, p=shares)]
    logits = [2 * (2 * rows + random.normal(size=rows.shape)) for rows in (corpus, held_out)]
    np.testing.assert_allclose(estimate_prior(*logits, held_out, held_out.sum(0)), shares, atol=0.06)
    np.testing.assert_allclose(aligned(logits[0], np.array(shares)).mean(0), shares, atol=0.002)
