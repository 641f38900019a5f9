"""Past 200 classes, small steps are skipped, weights are pruned, and each row's unlikely classes share one value."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, random_array
from scipy.special import expit, softmax
from scipy.stats import entropy
from sklearn.svm import LinearSVC

from tests.toy_corpora import topical
from textgraph import Project
from textgraph.core.nodes import Nodes
from textgraph.core.tails import flat_chances, flat_logits
from textgraph.models.dgat.constants import LEAST_SHARED_VARIANCE, TERM_SMOOTHING
from textgraph.models.dgat.term_variances import shared_variances
from textgraph.models.svm import DesignMatrix, Samples

COUNT = 240
CLASSES = np.arange(4 * COUNT) % COUNT
NEW = topical(np.arange(COUNT), 1, words=6)
LOGITS = np.random.default_rng(0).normal(0, 2, (50, 300)).astype(np.float32)


def test_the_likeliest_classes_keep_their_chances_and_the_rest_their_total():
    chances, top = softmax(0.7 * LOGITS, 1), np.argsort(-LOGITS)[:, :32]
    for flat in flat_chances(chances), softmax(0.7 * flat_logits(LOGITS, False, 0.7), 1):
        np.testing.assert_allclose(*(np.take_along_axis(some, top, 1) for some in (flat, chances)), rtol=1e-4)
        np.testing.assert_allclose(flat.sum(1), 1, rtol=1e-5)
        assert {len(set(row)) for row in flat} == {33}


def test_no_likely_label_is_lost_however_many_a_row_has():
    likely = expit(LOGITS - 3) > 0.021
    assert likely.sum(1).min() > 100
    np.testing.assert_array_equal(flat_logits(LOGITS, True, shift=-3)[likely], LOGITS[likely])
    np.testing.assert_array_equal(flat_chances(expit(LOGITS - 3))[likely], expit(LOGITS - 3)[likely])
    np.testing.assert_array_equal(flat_logits(LOGITS * 0, True), LOGITS * 0)


def test_a_terms_variance_follows_the_divergence_of_its_classes():
    rows, targets = csr_array(random_array((50, 40), density=0.2, rng=0), dtype=np.float32), softmax(LOGITS, 1)
    shares = targets.sum(0) + 1e-3
    mixes = rows.T @ targets + TERM_SMOOTHING * shares / shares.sum()
    expected, found = entropy(mixes, shares, axis=1) + LEAST_SHARED_VARIANCE, shared_variances(rows, targets)[:, 0]
    np.testing.assert_allclose(found / found.sum(), expected / expected.sum(), rtol=1e-3)


def test_a_pruned_reader_chooses_as_scikit_learns_svm_does():
    from sklearn.feature_extraction.text import TfidfVectorizer

    words = TfidfVectorizer(dtype=np.float32).fit(texts := topical(CLASSES, words=6))
    known, new = (Nodes({"tfidf": csr_array(words.transform(some))}) for some in (texts, NEW))
    design = DesignMatrix([(known, rows := np.arange(len(CLASSES)))], "tfidf", {}, bias=1)
    whole = design.fit(Samples(rows, np.eye(COUNT)[CLASSES], 2.0, hinge=True), 0.5, 30, 0)
    pruned = design.pruned(whole)
    kept = pruned.term_weights.toarray()
    assert 0 < pruned.term_weights.nnz < kept.size / 8 and (kept == whole.term_weights)[kept != 0].all()
    np.testing.assert_allclose(pruned(new), new.features["tfidf"] @ kept + pruned.bias, atol=1e-5)
    peer = LinearSVC().fit(known.features["tfidf"], CLASSES)
    assert np.mean(pruned(new).argmax(1) == peer.predict(new.features["tfidf"])) > 0.98


@pytest.mark.parametrize("path", ["c{0}", "part {1} > c{0}"], ids=["flat", "tree"])
def test_such_a_model_is_saved_explained_and_exported(tmp_path, monkeypatch, path):
    monkeypatch.setattr("textgraph.pipeline.distil._EXAMPLES", 4_000)
    names, project = np.array([path.format(number, number % 4) for number in range(COUNT)]), Project(tmp_path)
    labels = np.where(np.arange(len(CLASSES)) < 3 * COUNT, names[CLASSES], "")
    project.build(pd.DataFrame({"text": topical(CLASSES, words=6), "label": labels}))
    project.train("fast")
    found, opened = project.predict(NEW), Project(tmp_path)
    assert np.mean(found.labels == names) > 0.95
    np.testing.assert_array_equal(opened.predict(NEW).probabilities, found.probabilities)
    np.testing.assert_array_equal(opened.predict(NEW[5:6]).probabilities[0], found.probabilities[5])
    assert max(len(set(row)) for row in opened.model.record.logits) < 60
    opened.export(small := tmp_path / "small.safetensors")
    assert np.mean(Project(None, small).predict(NEW).labels == names) > 0.9
    for explanation in opened.explain(NEW[0]), Project(None, small).explain(NEW[0]):
        assert explanation.words[0].word in topical([0, COUNT - 1] * 20, words=6, own=40, shared=0)[0]
