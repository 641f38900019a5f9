"""One contract for every shipped model, on text with and without links."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from tests.toy_corpora import built, topical
from textgraph.core.recipe import load_recipe, shipped
from textgraph.core.run import Run
from textgraph.models import fit_model
from textgraph.pipeline.model import Model
from textgraph.pipeline.train import prepare, supervision, train
from textgraph.storage import files

CLASSES, ROWS, RUN = np.arange(120) % 3, 120, Run(device="cpu", epochs=40)
NEW = [*topical(CLASSES[:30], seed=1, words=12), "", "zzqx"]
LINKS = csr_array((np.ones(20, np.float32), (np.arange(20), np.arange(20) + 3)), (len(NEW), ROWS))


@pytest.fixture(scope="module", params=[False, True], ids=["no-links", "links"])
def build(request):
    labels = [f"c{number}" if row < 75 else "" for row, number in enumerate(CLASSES)]
    links = [(row, row + step) for row in range(ROWS - 10) for step in (3, 6)] if request.param else []
    return built(topical(CLASSES, words=12), labels, links)


@pytest.fixture(scope="module", params=shipped())
def recipe(request):
    return load_recipe(request.param)


@pytest.fixture(scope="module")
def model(build, recipe):
    return train(build, recipe, RUN)


def test_it_learns(model):
    said = model.predict(NEW, LINKS)
    assert np.mean(np.array(said.labels[:30]) == [f"c{number}" for number in CLASSES[:30]]) >= 0.8
    assert said.labels[30:] == ["", ""] and np.isfinite(said.probabilities).all()


def test_a_saved_model_gives_the_same_results(model, tmp_path):
    files.save(model, tmp_path / "model")
    ours, theirs = model.predict(NEW, LINKS), files.load(tmp_path / "model", Model).predict(NEW, LINKS)
    assert (ours.labels, ours.keywords, ours.review) == (theirs.labels, theirs.keywords, theirs.review)
    np.testing.assert_array_equal(ours.probabilities, theirs.probabilities)


@pytest.mark.parametrize("rows", [[4], [31, 2, 25, 2], list(range(31, -1, -1))], ids=["one", "some", "reversed"])
def test_a_row_does_not_depend_on_the_others(model, rows):
    whole, part = model.predict(NEW, LINKS), model.predict([NEW[row] for row in rows], LINKS[rows])
    np.testing.assert_allclose(part.probabilities, whole.probabilities[rows], atol=2e-5)
    assert part.keywords == [whole.keywords[row] for row in rows]


def test_a_hidden_label_changes_nothing_and_training_repeats(build, recipe, model):
    prepared = prepare(build, recipe, RUN)
    labels = supervision(build, prepared)
    targets = labels.targets.copy()
    targets[75:, 0] = True
    again = fit_model(recipe, prepared.nodes, replace(labels, targets=targets), RUN)
    np.testing.assert_array_equal(again.corpus_logits, model.record.logits)


def test_several_labels_a_row(recipe):
    pairs = [(first, (first + step) % 3) for first in range(3) for step in (0, 1)] * 20
    texts = [" ".join(topical(pair, seed, words=6, shared=0)) for seed, pair in enumerate(pairs)]
    labels = ["|".join(sorted({f"c{number}" for number in pair})) for pair in pairs]
    said = train(built(texts[:102], labels[:102]), recipe, replace(RUN, epochs=120)).predict(texts[102:]).labels
    assert any("|" in label for label in said)
    assert np.mean(np.array(said) == labels[102:]) >= 0.6


def test_three_posts_with_no_edges(recipe):
    model = train(built(["电梯", "垃圾", "口罩"], ["甲", "乙", ""]), recipe, replace(RUN, epochs=5))
    said = model.predict(["电梯", "垃圾"])
    assert np.isfinite(said.probabilities).all() and set(said.labels) <= {"甲", "乙"}
