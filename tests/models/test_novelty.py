"""The promise about unflagged rows, on corpora that are not tidy."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from tests.toy_corpora import built, topical, trained
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.models.novelty.posterior import novelty_curve
from textgraph.models.review import UNLIKE_CORPUS, UNLIKE_LABELLED
from textgraph.pipeline.held_out import HeldOut
from textgraph.pipeline.summary import describe_build, describe_training
from textgraph.pipeline.train import train

CLASSES = np.arange(1_200) % 6
TEXTS, NEW = topical(CLASSES, words=30), topical(CLASSES[:300], 1, words=30)


def names(classes, known=99, first=10**6):
    return [f"c{number}" if number < known and row < first else "" for row, number in enumerate(classes)]


@pytest.mark.parametrize("share", [0, 0.2, 0.6])
def test_the_novel_share_is_recovered_from_scores(share):
    random = np.random.default_rng(0)
    novel = random.random(20_000) < share
    scores, labelled = 4 * novel + random.normal(size=20_000), ~novel & (random.random(20_000) < 0.03)
    chances = np.interp(scores, *novelty_curve(scores, np.ones(20_000), 1.0 * labelled, classes=4))
    assert chances.mean() == pytest.approx(share, abs=0.06)


@pytest.mark.parametrize("model", ["fast", "linear", "gcn"])
def test_classes_with_no_labels_go_to_review(model):
    fitted = trained(TEXTS, names(CLASSES, known=4, first=600), model=model)
    review, novel = np.array(fitted.predict(NEW).review), CLASSES[:300] >= 4
    assert (review[novel] == UNLIKE_LABELLED).mean() > 0.9 and (review[~novel] == "").mean() > 0.7
    assert fitted.record.novelty.mean() == pytest.approx(1 / 3, abs=0.08)
    assert any("unlike the labelled ones" in line for line in describe_training(fitted))


def test_with_every_class_labelled_nothing_is_novel():
    fitted = trained(TEXTS, names(CLASSES, first=120))
    assert fitted.predict(NEW).novelty.max() < 0.1 and "seem to cover" in " ".join(describe_training(fitted))


def test_labels_on_another_kind_of_text_promise_nothing():
    other = topical([7, 8] * 400, shared=0)
    fitted = trained(TEXTS[:120] + other, names(CLASSES[:120]) + [""] * 800)
    assert "says nothing of them" in " ".join(describe_training(fitted))
    assert "" not in fitted.predict(topical([7, 8] * 50, 1, shared=0)).review


def test_labels_on_every_row_of_some_classes_still_single_out_the_others():
    """All the unlabelled rows are unlike the labelled ones, as from a new district. But no known class fits them."""
    fitted = trained(TEXTS, names(CLASSES, known=4))
    confidence, novel = fitted.predict(NEW).confidence, CLASSES[:300] >= 4
    assert not fitted.novelty.is_shift and confidence[novel].mean() < 0.1 < 0.8 < confidence[~novel].mean()


def test_a_large_class_with_few_labels_is_not_taken_for_an_unlabelled_one():
    classes = np.repeat(np.arange(4), [1_500, 100, 100, 100])
    places = np.arange(len(classes)) - np.searchsorted(classes, classes)
    labels = np.where(places < 25, names(classes), "").tolist()
    assert trained(topical(classes, words=30), labels).record.novelty.mean() < 0.1


def test_among_many_classes_more_rows_are_presumed_novel_than_are_seen():
    random = np.random.default_rng(0)
    novel = random.random(5_000) < 0.2
    scores, labelled = 2 * novel + random.normal(size=5_000), 1.0 * (~novel & (random.random(5_000) < 0.1))
    few, many = (np.interp(scores, *novelty_curve(scores, np.ones(5_000), labelled, count)) for count in (5, 80))
    assert many.mean() > few.mean() + 0.05


def test_near_repeats_do_not_flatter_the_held_out_score():
    """The labels are noise, so any accuracy above chance is a leak."""
    texts, labels = topical([0] * 300, words=400), names(np.random.default_rng(0).integers(3, size=300))
    again = [f"{text} {['谢谢', '请尽快处理', 'urgent'][row % 3]}" for row, text in enumerate(texts)]
    assert HeldOut.of(trained(texts + again, labels * 2)).scores()[0].accuracy < 42


@pytest.mark.parametrize("ending", ["", " 谢谢"])
def test_every_row_twice_makes_no_new_text_strange(ending):
    texts = topical(CLASSES[:300], words=600)
    fitted = trained(texts + [text + ending for text in texts], names(CLASSES[:300]) * 2)
    assert fitted.predict(topical(CLASSES[:300], 1, words=600)).review.count(UNLIKE_CORPUS) < 15


def test_a_class_that_is_mostly_missed_is_named():
    texts = topical([0] * 400)
    lines = describe_training(trained(texts, ["rare" if row % 50 == 0 else "usual" for row in range(400)]))
    assert any(line.startswith("Mostly missed") and "rare" in line for line in lines)


def test_a_row_that_everything_links_to_changes_nothing():
    labels, ring = names(CLASSES, first=60), [(row, row + 6) for row in range(1_194)]
    with_hub = built(TEXTS, labels, ring + [(0, row) for row in range(1_200)])
    assert any("r0" in line and "not used" in line for line in describe_build(with_hub))
    fitted = train(with_hub, load_recipe("fast"), Run())
    to_hub = csr_array((np.ones(300, np.float32), (np.arange(300), np.zeros(300, int))), (300, 1_200))
    found = fitted.predict(NEW, to_hub)
    np.testing.assert_array_equal(found.probabilities, fitted.predict(NEW).probabilities)
    assert np.mean(np.array(found.labels) == names(CLASSES[:300])) > 0.95
