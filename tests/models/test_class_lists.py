"""Learning from a list of classes, and from a tree."""

from dataclasses import replace

import numpy as np
import pytest

from tests.toy_corpora import built, topical
from textgraph import TextGraphError
from textgraph.core.labels import LabelSpace, RowLabels
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.pipeline.summary import describe_training
from textgraph.pipeline.train import train
from textgraph.storage import files

CLASSES = np.arange(600) % 4
NAMES = ["plumbing", "rubbish", "parking", "noise"]


def trained(build, labels, classes=None, model="fast"):
    rows = [(label,) if label else () for label in labels]
    return train(replace(build, labels=RowLabels.of(rows, classes)), load_recipe(model), Run())


@pytest.fixture(scope="module")
def build():
    """One text in five has its class's name."""
    texts = topical(CLASSES, words=15)
    return built(
        [
            f"{text} {NAMES[number] * (row % 5 == 0)}"
            for row, (text, number) in enumerate(zip(texts, CLASSES, strict=True))
        ]
    )


@pytest.mark.parametrize("model", ["fast", "linear"])
def test_names_alone_teach_texts_that_never_use_them_and_promise_nothing(build, model):
    fitted = trained(build, [""] * 600, LabelSpace(sorted([*NAMES, "weddings"]), listed=True), model)
    found = fitted.predict(topical(CLASSES[:200], 1, words=15))
    assert (
        np.mean(np.array(found.labels) == np.array(NAMES)[CLASSES[:200]]) > 0.9 and found.labels.count("weddings") < 5
    )
    assert all(found.review) and "no way to measure itself" in " ".join(describe_training(fitted))


def test_a_description_teaches_a_class_whose_name_is_a_code(build):
    classes = LabelSpace(list("ABCD"), descriptions=dict(zip("ABCD", NAMES, strict=True)), listed=True)
    assert trained(build, [""] * 600, classes).predict(topical(range(4), 1, words=15)).labels == list("ABCD")
    with pytest.raises(TextGraphError, match="Describe the classes"):
        trained(build, [""] * 600, replace(classes, descriptions={}))


def test_only_real_labels_are_held_out_and_names_fill_in_for_the_other_classes(build):
    labels = [NAMES[number] if number < 2 and row < 100 else "" for row, number in enumerate(CLASSES)]
    fitted = trained(build, labels, LabelSpace(sorted(NAMES), listed=True))
    assert sorted(fitted.record.held_out) == list(np.flatnonzero(labels))
    found = fitted.predict(topical(range(4), 1, words=15))
    assert found.labels == NAMES and all(found.review[2:])


def test_a_taxonomy_under_top_level_labels_is_measured_and_passes_rows_at_the_top(build):
    paths = ["house > plumbing", "house > rubbish", "street > parking", "street > noise"]
    labels = [paths[number].split()[0] * (row < 120) for row, number in enumerate(CLASSES)]
    fitted = trained(build, labels, LabelSpace(sorted([*paths, "trade > weddings"]), listed=True))
    printed, found = " ".join(describe_training(fitted)), fitted.predict(topical(CLASSES[:200], 1, words=15))
    assert "Held out 120" in printed and "accuracy 100.0" in printed and "down to level 1" in printed
    assert np.mean(np.array(found.safe) == np.array(labels[:4] * 50)) > 0.9 and all(found.review)
    assert np.mean(np.array(found.labels) == np.array(paths * 50)) > 0.9


def test_a_tree_backs_off_to_the_parent_that_is_sure(tmp_path):
    """Nothing in a text tells a's two children apart. A third of the labels stop at the top."""
    paths, topics = np.array(["a > x", "a > y", "b > x", "b > y"], object), np.array([0, 0, 1, 2])
    labels = [path[0] if row % 3 == 0 else path for row, path in enumerate(paths[CLASSES])]
    fitted = trained(built(topical(topics[CLASSES])), labels)
    files.save(fitted, tmp_path / "model")
    found = files.load(tmp_path / "model", type(fitted)).predict(topical(topics[CLASSES[:200]], 1))
    assert set(found.labels) <= set(paths) and list(found)[-1] == "safe_label"
    assert np.mean(np.array(found.safe) == np.array(["a", "a", "b > x", "b > y"])[CLASSES[:200]]) > 0.85
    assert any("level 1 alone" in line for line in describe_training(fitted))
