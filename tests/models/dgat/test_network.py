from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array

from tests.toy_corpora import built, topical, trained
from textgraph.analysis.explain import Explainer
from textgraph.core.linalg import product, unit_rows
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.models import fit_model
from textgraph.models.dgat import constants
from textgraph.models.dgat.fold_state import FoldState
from textgraph.models.dgat.network_scorer import NetworkScorer
from textgraph.models.dgat.training_set import TrainingSet
from textgraph.models.dgat.word_vectors import term_vectors
from textgraph.models.folds import cross_validation_folds
from textgraph.pipeline.train import prepare, supervision, train

DGAT = load_recipe("dgat")


def chases(count, seed):
    """Who chases whom is told by order alone. Words between them hide it from pairs of words."""
    random, fillers = np.random.default_rng(seed), [text.split() for text in topical([0] * count, seed, words=6)]
    pairs = [random.permutation(["hound", "rabbit"]) for _ in range(count)]
    texts = [
        " ".join([a, first, b, c, second, d]) for (a, b, c, d, *_), (first, second) in zip(fillers, pairs, strict=True)
    ]
    return texts, ["A" if first == "hound" else "B" for first, _ in pairs]


@pytest.fixture(scope="module")
def ordered():
    return built(*chases(800, 0))


@pytest.fixture(scope="module")
def model(ordered):
    return train(ordered, DGAT, Run(device="cpu"))


def test_it_reads_the_order_that_fast_cannot(ordered, model):
    texts, truth = chases(200, 1)
    assert np.mean(np.array(train(ordered, load_recipe("fast"), Run()).predict(texts).labels) == truth) < 0.65
    said = model.predict(texts)
    assert np.mean(np.array(said.labels) == truth) > 0.9 and said.confidence.mean() > 0.8
    assert model.scorer.consultants["network"].blend.network_share > 0.5


def test_every_held_out_row_is_scored_with_the_network(model):
    record = model.record
    right = record.held_out_logits.argmax(1) == record.labels.take(record.held_out).indicator().argmax(1)
    assert len(right) == 800 and all(fold.mean() > 0.9 for fold in np.split(right, 5))


def test_an_explanation_credits_the_network_and_its_words(model):
    found = Explainer(model)(chases(1, 2)[0][0], top=2)
    assert found.channels[0].name == "network" and {word.word for word in found.words} & {"hound", "rabbit"}


def test_where_it_is_asked_a_row_depends_on_no_other(model):
    texts = [*chases(6, 3)[0], "", "hound", " ".join(chases(80, 4)[0])]
    nodes, network = model.featurise(texts).nodes, model.scorer.consultants["network"]
    together = network.logits(network.read(nodes, np.arange(len(texts))), "cpu")
    for text, expected in zip(texts, together, strict=True):
        alone = network.logits(network.read(model.featurise([text]).nodes, np.arange(1)), "cpu")
        np.testing.assert_allclose(alone[0], expected, atol=1e-4)


def test_it_is_not_asked_where_the_readers_are_sure(model):
    nodes, readers = model.featurise(chases(2, 5)[0]).nodes, np.array([[9, 0], [0.1, 0]], np.float32)
    joined = model.scorer.consultants["network"].join(readers, nodes, "cpu")
    assert (joined[0] == readers[0]).all() and (joined[1] != readers[1]).all()
    unusable = replace(model.scorer.consultants["network"], weights={})
    np.testing.assert_array_equal(unusable.join(readers[:1], nodes.take(np.arange(1)), "cpu"), readers[:1])


def test_a_long_text_or_a_link_lessens_its_say(model):
    short, network = chases(1, 6)[0][0], model.scorer.consultants["network"]
    nodes = model.featurise([short, " ".join([short] * 16), short]).nodes
    nodes.edges["links"] = csr_array(([1.0], ([2], [0])), (3, len(model.record.ids)))
    shares = network.share(np.zeros((3, 2), np.float32), nodes)[:, 0]
    np.testing.assert_allclose(shares, [1, constants.USUAL_WORDS / 96, constants.LINKED_SHARE])


def test_it_scores_no_held_out_row_whose_label_it_saw(monkeypatch):
    """The labels are noise, which the network learns by heart. Its weight is raised so that a leak would show."""
    monkeypatch.setattr(constants, "BLEND_MEANS", (0.01, 3))
    classes = np.random.default_rng(0).integers(3, size=600)
    texts = topical([0] * 900, words=600)
    record = trained(texts, [*map(str, classes), *[""] * 300], model="dgat").record
    assert np.mean(record.logits[:600].argmax(1) == classes) > 0.8
    right = record.held_out_logits.argmax(1) == classes[record.held_out]
    assert right[:120].mean() < 0.45 and right.mean() < 0.42


def test_uncovered_and_held_out_rows_get_no_pseudo_label():
    classes = np.arange(90) % 3
    build = built(topical(classes), [str(number) if row < 30 else "" for row, number in enumerate(classes)])
    prepared = prepare(build, DGAT, Run())
    labels = replace(supervision(build, prepared), uncovered=(np.arange(90) >= 70) * 0.9)
    state = FoldState(cross_validation_folds(labels)[0])
    state.believe(np.eye(3, dtype=np.float32)[classes], labels)
    data = TrainingSet(prepared.nodes, labels, "tfidf", [], constants.Settings(), Run())
    taught = data.samples(state, np.full(3, 1 / 3)).rows
    assert sorted(taught) == sorted(set(range(70)) - set(state.fold.held_out))


def test_a_corpus_past_the_limit_is_sampled(ordered, monkeypatch):
    sizes, read = [], NetworkScorer.read
    monkeypatch.setattr(constants, "NETWORK_ROWS", 200)
    monkeypatch.setattr(NetworkScorer, "read", lambda *given: sizes.append(len(given[2])) or read(*given))
    prepared = prepare(ordered, DGAT, Run())
    fitted = fit_model(DGAT, prepared.nodes, supervision(ordered, prepared), Run())
    assert max(sizes[:-1]) == 200 and np.isfinite(fitted.corpus_logits).all()  # the last scores the corpus


def test_words_that_fill_one_slot_get_like_vectors():
    colours, beasts = ["red", "blue", "pink"], ["cow", "hen", "pig"]
    texts = [f"paint it {colour} now" for colour in colours] + [f"feed the {beast} today" for beast in beasts]
    build = built(texts * 3)
    nodes, words = prepare(build, DGAT, Run()).nodes, build.analysis.tokens.words
    table = term_vectors(nodes.sequences, nodes.features["tfidf"], np.zeros((18, 4), np.float32), 0)
    vectors = unit_rows(product(nodes.sequences.vectors[[words.index(word) for word in colours + beasts]], table))
    alike = vectors @ vectors.T
    assert min(alike[:3, :3].min(), alike[3:, 3:].min()) > alike[:3, 3:].max() + 0.5


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_trained_on_a_gpu_it_scores_alike_on_both(ordered):
    model, (texts, truth) = train(ordered, DGAT, Run(device="cuda")), chases(100, 1)
    on_gpu, on_cpu = (model.predict(texts, device=device) for device in ("cuda", "cpu"))
    assert np.mean(np.array(on_gpu.labels) == truth) > 0.9
    np.testing.assert_allclose(on_gpu.probabilities, on_cpu.probabilities, atol=1e-2)
