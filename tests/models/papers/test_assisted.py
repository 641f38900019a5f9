import numpy as np

from tests.toy_corpora import built, topical
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.pipeline.train import train

CLASSES = np.arange(400) % 4
NEW = topical(CLASSES, 1, words=120)


def accuracy(build, *recipe):
    said = train(build, load_recipe(*recipe), Run(device="cpu", epochs=30)).predict(NEW)
    return np.mean(np.array(said.labels) == CLASSES.astype(str))


def test_a_network_that_learns_nothing_still_matches_the_linear_model():
    build, stuck = built(topical(CLASSES, words=120), list(map(str, CLASSES))), "training.learning_rate=1e-9"
    assert accuracy(build, "gcn", [stuck, "training.assisted=false"]) < 0.5
    assert accuracy(build, "gcn", [stuck]) >= accuracy(build, "linear") - 0.01


def test_with_few_labels_it_learns_from_the_unlabelled_rows_topics():
    build = built(topical(CLASSES, words=120), [*map(str, CLASSES[:24]), *[""] * 376])
    assert accuracy(build, "gat") > accuracy(build, "linear") + 0.1
