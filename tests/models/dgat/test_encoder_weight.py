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
    """Return the model's accuracy on the unlabelled rows, without and with asking the encoder."""
    build = built(topical(CLASSES, own=own_words), [*map(str, CLASSES[:KNOWN]), *[""] * (len(CLASSES) - KNOWN)])
    prepared = prepare(build, FAST, Run())
    labels = supervision(build, prepared)
    labels.class_names = None
    if vectors is not None:
        prepared.nodes.features["encoder"] = vectors
    found = fit_model(FAST, prepared.nodes, labels, Run())
    new = prepared.nodes.take(np.arange(KNOWN, len(CLASSES)))
    return [
        np.mean(logits.argmax(1) == CLASSES[KNOWN:])
        for logits in (found.scorer.fuse(new).logits, found.scorer.logits(new))
    ]


def embeddings(signal):
    random = np.random.default_rng(0)
    return unit_rows(signal * random.standard_normal((10, 64))[CLASSES] + random.standard_normal((len(CLASSES), 64)))


def test_where_only_the_encoder_knows_it_keeps_up_with_logistic_regression():
    vectors = embeddings(0.45)
    peer = LogisticRegression(alpha=5e-4).fit(vectors[:KNOWN], CLASSES[:KNOWN]).score(vectors[KNOWN:], CLASSES[KNOWN:])
    assert fitted(0, vectors)[1] >= peer


def test_an_encoder_that_knows_nothing_does_no_harm():
    assert fitted(2, embeddings(0))[1] == pytest.approx(fitted(2, None)[1], abs=0.02)


def test_it_teaches_the_quick_model_and_adds_more_where_it_is_asked():
    taught, asked = fitted(1, embeddings(0.6))
    assert fitted(1, None)[0] + 0.05 < taught < asked
