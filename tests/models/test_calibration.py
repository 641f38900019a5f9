import numpy as np
import pytest
from scipy.special import expit, softmax

from textgraph.models.calibration import calibrate
from textgraph.models.dgat.class_prior import estimate_prior
from textgraph.models.dgat.self_training import aligned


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


def test_the_accepted_share_has_the_stated_precision():
    calibration = calibrate(*drawn(5000, 0, False), np.ones(5000), False)
    logits, truth = drawn(20_000, 1, False)
    said = calibration(logits)
    accepted = said.confidence >= calibration.threshold
    assert (said.chosen == truth).all(1)[accepted].mean() == pytest.approx(0.95, abs=0.015)
    assert accepted.mean() == pytest.approx(calibration.accepted, abs=0.03)
    assert calibrate(*drawn(50, 0, False), np.ones(50), False).accepted is None


@pytest.mark.parametrize("shares", [[0.25] * 4, [0.6, 0.25, 0.1, 0.05]])
def test_class_shares_are_recovered_from_balanced_labels(shares):
    random = np.random.default_rng(0)
    held_out, corpus = np.eye(4)[np.arange(80) % 4], np.eye(4)[random.choice(4, 5000, p=shares)]
    logits = [2 * (2 * rows + random.normal(size=rows.shape)) for rows in (corpus, held_out)]
    np.testing.assert_allclose(estimate_prior(*logits, held_out, held_out.sum(0)), shares, atol=0.06)
    np.testing.assert_allclose(aligned(logits[0], np.array(shares)).mean(0), shares, atol=0.002)
