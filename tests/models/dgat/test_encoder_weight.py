import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.toy_corpora import built, topical
from textgraph.core.linalg import unit_rows
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.models import fit_model
from textgraph.pipeline.train import prepare, supervision

CLASSES, KNOWN, FAST = np.arange(1500) % 10, 200, load_recipe("fast")


def fitted(own_words, vectors):
    """Return the model's accuracy on the unlabelled rows, and the notes on its training."""
    build = built(topical(CLASSES, own=own_words), [*map(str, CLASSES[:KNOWN]), *[""] * (len(CLASSES) - KNOWN)])
    prepared = prepare(build, FAST, Run())
    labels = supervision(build, prepared)
    labels.class_names = None
    if vectors is not None:
        prepared.nodes.features["encoder"] = vectors
    found = fit_model(FAST, prepared.nodes, labels, Run())
    return np.mean(found.corpus_logits.argmax(1)[KNOWN:] == CLASSES[KNOWN:]), found.notes[-1]


def embeddings(signal):
    random = np.random.default_rng(0)
    return unit_rows(signal * random.standard_normal((10, 64))[CLASSES] + random.standard_normal((len(CLASSES), 64)))


def test_where_only_the_encoder_knows_it_keeps_up_with_logistic_regression():
    vectors = embeddings(0.45)
    peer = LogisticRegression(C=10).fit(vectors[:KNOWN], CLASSES[:KNOWN]).score(vectors[KNOWN:], CLASSES[KNOWN:])
    accuracy, note = fitted(0, vectors)
    assert accuracy >= peer and ("1.6" in note or "2.4" in note)


def test_an_encoder_that_knows_nothing_is_weighed_down():
    accuracy, note = fitted(2, embeddings(0))
    assert accuracy == pytest.approx(fitted(2, None)[0], abs=0.02) and "0.4" in note
