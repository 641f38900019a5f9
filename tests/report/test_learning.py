import random
from itertools import pairwise

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from textgraph.core.nodes import Supervision
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.pipeline.train import prepare, supervision, train
from textgraph.report.learning import learning_curves, nested_subsets, sampled_rows
from textgraph.report.subcorpus import subcorpus


def test_subsets_nest_and_keep_repeats_together():
    groups = np.arange(600) // 3
    labels = Supervision(np.eye(4, dtype=bool)[groups % 4], np.arange(600), False, groups)
    held_out, subsets = nested_subsets(labels, 6, seed=0)
    assert len(subsets) == 6 and all(set(small) < set(large) for small, large in pairwise(subsets))
    assert sorted([*held_out, *subsets[-1]]) == list(range(600))
    for rows in (held_out, *subsets):
        assert set(np.bincount(groups[rows])) == {0, 3}


def test_the_baseline_curve_follows_sklearn(qingdao):
    built, model, contents = qingdao
    prepared = prepare(built, load_recipe("linear"), Run())
    labels, tfidf = supervision(built, prepared), prepared.nodes.features["tfidf"]
    held_out, subsets = nested_subsets(labels, len(contents.learning.labels), seed=0)
    truth = labels.targets.argmax(1)
    expected = [LinearSVC().fit(tfidf[rows], truth[rows]).score(tfidf[held_out], truth[held_out]) for rows in subsets]
    assert contents.learning.labels == [len(rows) for rows in subsets]
    assert contents.learning.baseline == pytest.approx(100 * np.array(expected), abs=4)
    assert contents.learning.model[-1] > contents.learning.model[0]


def test_held_out_labels_do_not_leak(trained, about):
    chance = random.Random(0)
    texts = [(about([row], row), chance.choice("ABCD")) for row in range(120)]
    built, model = trained([(row, *text) for row, text in enumerate(texts * 2)])
    curves = learning_curves(built, model, Run())
    assert max(curves.model + curves.baseline) < 55


def test_a_sample_keeps_its_rows_features_and_links(papers):
    built, _ = papers
    rows, recipe = sampled_rows(built, 50, seed=0), load_recipe("dgat")
    whole, part = (prepare(corpus, recipe, Run()).nodes for corpus in (built, subcorpus(built, rows)))
    assert len(set(rows)) == 50 and sum(bool(built.labels.cells()[row]) for row in rows) == 30
    np.testing.assert_allclose(part.features["topics"], whole.features["topics"][rows], atol=1e-5)
    np.testing.assert_array_equal(part.edges["links"].toarray(), whole.edges["links"].toarray()[np.ix_(rows, rows)])
    assert part.edges["knn"].shape == (50, 50)


def test_a_torch_model_gets_fewer_and_shorter_fits(papers):
    built, _ = papers
    curves = learning_curves(built, train(built, load_recipe("gcn"), Run(epochs=2)), Run())
    assert (len(curves.labels), curves.epochs) == (3, 100) and curves.model[-1] > 50
