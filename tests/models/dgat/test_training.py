import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from tests.toy_corpora import built, relabelled, topical, trained
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.corpus import read_corpus
from textgraph.models.review import NO_EVIDENCE, UNCERTAIN, UNLIKE_CORPUS
from textgraph.pipeline.train import train


def accuracy(said, truth):
    return 100 * np.mean(np.array(said) == np.array(truth))


def svm(texts, labels, **options):
    kept = [row for row, label in enumerate(labels) if label]
    peer = make_pipeline(TfidfVectorizer(sublinear_tf=True, **options), LinearSVC())
    return peer.fit([texts[row] for row in kept], [labels[row] for row in kept])


def names(classes, first=None):
    return [str(number) if first is None or row < first else "" for row, number in enumerate(classes)]


def test_it_keeps_up_with_a_linear_classifier_on_the_sample(samples):
    corpus = read_corpus(samples / "qingdao")
    texts, labels = np.array(
        [(text, *label) for text, label in zip(corpus.texts, corpus.labels, strict=True) if label]
    ).T
    ours, theirs = [], []
    for fold in range(3):
        new = np.arange(len(texts)) % 3 == fold
        ours += list(
            np.array(trained(texts[~new].tolist(), labels[~new].tolist()).predict(texts[new].tolist()).labels)
            == labels[new]
        )
        theirs += list(
            svm(texts[~new], labels[~new], analyzer="char", ngram_range=(1, 2)).predict(texts[new]) == labels[new]
        )
    assert np.mean(ours) >= np.mean(theirs) - 0.01


def test_unlabelled_rows_help_and_skewed_shares_are_found():
    shares = [0.7, 0.2, 0.07, 0.03]
    classes = [*[0, 1, 2, 3] * 6, *np.random.default_rng(0).choice(4, 1500, p=shares)]
    texts, labels = topical(classes, words=80), names(classes, 24)
    truth = np.random.default_rng(1).choice(4, 400, p=shares)
    model, new = trained(texts, labels), topical(truth, 1, words=80)
    said = model.predict(new)
    assert accuracy(said.labels, names(truth)) > max(accuracy(svm(texts, labels).predict(new), names(truth)) + 15, 90)
    np.testing.assert_allclose(said.chosen.mean(0), shares, atol=0.07)


def test_one_row_with_two_labels_costs_the_rest_nothing():
    classes = np.arange(1200) % 4
    build, new = built(topical(classes, words=150, own=3), names(classes, 24)), topical(classes[:400], 1, 150, own=3)
    double = relabelled(build, ["0|1", *build.labels.cells()[1:]])
    single, several = (train(one, load_recipe("dgat"), Run()).predict(new).labels for one in (build, double))
    assert accuracy(several, names(classes[:400])) > accuracy(single, names(classes[:400])) - 3


@pytest.mark.parametrize("useful", [True, False])
def test_links_are_trusted_only_as_far_as_they_predict_labels(useful):
    random, classes = np.random.default_rng(0), np.arange(900) % 3
    others = random.integers(300, size=(3, 900)) * 3 + (classes if useful else random.integers(3, size=(3, 900)))
    links = np.column_stack([np.tile(np.arange(900), 3), others.ravel()])
    model = trained(topical(classes, words=900, own=1), names(classes), links)
    gates = model.scorer.fusion.gates
    assert (gates["links"][0] > np.log(0.8)) == useful  # the prior's trust
    held_out = accuracy(model.record.held_out_logits.argmax(1), classes[model.record.held_out])
    baseline = accuracy(model.record.baseline_logits.argmax(1), classes[model.record.held_out])
    assert held_out > baseline + (20 if useful else -3)


def test_held_out_scores_see_neither_their_own_labels_nor_their_repeats():
    """The labels are noise, so any accuracy above chance is a leak."""
    random = np.random.default_rng(0)
    texts, labels = topical([0] * 300, words=400), names(random.integers(3, size=300))
    repeats = [text.upper() + "!" for text in texts]
    model = trained(
        texts + repeats + topical([0] * 100, 1, words=400),
        labels * 2 + [""] * 100,
        random.integers(700, size=(1500, 2)),
    )
    truth = list(map(int, model.record.labels.take(model.record.held_out).cells()))
    assert len(truth) == 600 and accuracy(model.record.held_out_logits.argmax(1), truth) < 42
    assert model.predict(topical([0] * 50, 2, words=400)).confidence.mean() < 0.45


def test_confidence_is_the_chance_of_being_right():
    random = np.random.default_rng(0)
    classes = random.integers(3, size=4000)
    noisy = np.where(random.random(4000) < 0.3, random.integers(3, size=4000), classes)
    texts = topical(classes)
    said = trained(texts[:2000], names(noisy[:2000])).predict(texts[2000:])
    assert abs(100 * said.confidence.mean() - accuracy(said.labels, names(noisy[2000:]))) < 3


def test_a_class_name_is_a_hint():
    build = built(["alpha one", "beta two", "cats three", "dogs four"], ["cats", "dogs", "", ""])
    assert train(build, load_recipe("dgat"), Run()).predict(["cats", "dogs"]).labels == ["cats", "dogs"]
    swapped = relabelled(build, ["dogs", "cats", "", ""])
    assert train(swapped, load_recipe("dgat"), Run()).predict(["cats", "dogs"]).labels == ["cats", "dogs"]


def test_reasons_for_review():
    classes = np.arange(300) % 3
    model = trained(topical(classes), names(classes))
    first, second = topical([0, 1], 5, shared=0)
    said = model.predict([first, f"{first} {second}", f"{first.split()[0]} 完全 陌生 内容 很多", "完全陌生"])
    assert said.review[0] == "" and said.review[2:] == [UNLIKE_CORPUS, NO_EVIDENCE]
    assert said.confidence[1] < said.confidence[0] and said.review[1] in (UNCERTAIN, "")
    assert said.runners_up(1)[1] in ([0], [1]) and said.runners_up(5)[3] == []


def test_a_word_in_every_post_makes_no_clique():
    texts = [f"物业 {text}" for text in topical(np.arange(5000) % 5, words=5000, own=1, shared=0)]
    for edges in built(texts).analysis.edges.values():
        assert 0 < np.diff(edges.indptr).max() <= 30


def test_the_tail_of_a_very_long_text_counts():
    model = trained(
        ["电梯故障停运", "电梯维修", "垃圾清运", "垃圾分类", "今天天气不错"], ["维修", "维修", "卫生", "卫生", ""]
    )
    filler = "的了是在。" * 60_000
    said = model.predict([filler + "电梯故障停运", filler + "垃圾分类清运"])
    assert said.labels == ["维修", "卫生"] and "电梯" in said.keywords[0] and "垃圾" in said.keywords[1]
